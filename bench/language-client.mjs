import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { CLI } from './process.mjs';

const CAPABILITIES = {
  workspace: {
    applyEdit: true,
    codeLens: { refreshSupport: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ['create'] },
  },
  textDocument: { codeAction: { disabledSupport: true, dataSupport: true, resolveSupport: { properties: ['edit'] } } },
};

/** Starts the built server on a folder, as an editor would. Files are named by their paths. */
export async function startServer(folder, nodeFlags = []) {
  const server = spawn(process.execPath, [...nodeFlags, CLI, 'lsp', '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.onRequest(() => null);
  connection.listen();
  const uri = (path) => pathToFileURL(path).href;
  await connection.sendRequest('initialize', { processId: null, rootUri: uri(folder), capabilities: CAPABILITIES });
  await connection.sendNotification('initialized', {});

  let version = 0;
  const notify = (event, path, document, rest) =>
    connection.sendNotification(`textDocument/${event}`, { textDocument: { uri: uri(path), ...document }, ...rest });
  const ask = (what, path, rest) =>
    connection.sendRequest(`textDocument/${what}`, { textDocument: { uri: uri(path) }, ...rest });
  return {
    process: server,
    request: (...message) => connection.sendRequest(...message),
    open: (path, text) => notify('didOpen', path, { languageId: 'typescript', version: ++version, text }),
    edit: (path, text) => notify('didChange', path, { version: ++version }, { contentChanges: [{ text }] }),
    close: (path) => notify('didClose', path),
    lenses: (path) => ask('codeLens', path),
    actions: (path, range) => ask('codeAction', path, { range, context: { diagnostics: [] } }),
    stop() {
      connection.dispose();
      server.kill();
    },
  };
}

/** Up to `count` scripts that write, spread evenly over a scan's report. */
export function writingFiles({ writes }, count) {
  const all = [...new Set(writes.map(({ file }) => file))].filter((file) => /\.[jt]sx?$/.test(file));
  if (!all.length) throw new Error('The folder has no script that writes to Firestore.');
  return all.filter((_, index) => index % Math.max(1, Math.ceil(all.length / count)) === 0);
}
