import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { CLI } from './scan.mjs';

const FILES = 10;
const EDITS_PER_FILE = 6;

/** Times lenses over the editor protocol, in files spread evenly over those that write. */
export async function timeEditor(folder, writes) {
  const all = [...new Set(writes.map((write) => write.file))].filter((file) => /\.[jt]sx?$/.test(file));
  const files = all.filter((_, index) => index % Math.ceil(all.length / FILES) === 0);

  const start = performance.now();
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: null,
    rootUri: pathToFileURL(folder).href,
    capabilities: {},
  });
  await connection.sendNotification('initialized', {});

  let firstLens;
  const edits = [];
  for (const file of files) {
    const uri = pathToFileURL(join(folder, file)).href;
    const text = readFileSync(join(folder, file), 'utf8');
    const firstLine = async () => {
      const lenses = await connection.sendRequest('textDocument/codeLens', { textDocument: { uri } });
      return lenses[0].range.start.line;
    };
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'typescript', version: 0, text },
    });
    const line = await firstLine();
    firstLens ??= performance.now() - start;

    for (let version = 1; version <= EDITS_PER_FILE; version++) {
      const edited = performance.now();
      await connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version },
        contentChanges: [{ text: `const typed = ${version};${'\n'.repeat(version)}${text}` }],
      });
      if ((await firstLine()) !== line + version) throw new Error(`The lenses of ${file} are stale.`);
      edits.push(performance.now() - edited);
    }
  }
  connection.dispose();
  server.kill();

  edits.sort((a, b) => a - b);
  const percentile = (share) => Math.round(edits[Math.floor(edits.length * share)]);
  return { 'first lens ms': Math.round(firstLens), 'edit p50 ms': percentile(0.5), 'edit p95 ms': percentile(0.95) };
}
