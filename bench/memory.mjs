// Prints the server's live heap over a long run of edits: node bench/memory.mjs [folder] [--edits 5000]
// It exits with 1 if the heap grows by more than a tenth after the first fifth of the run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';

const CLI = resolve('dist/cli.js');
const FILES = 10;
const SAMPLES = 10;
const EDITS_PER_VISIT = 25;
const ALLOWED_GROWTH = 0.1;
const PROBE = `process.on('message', () => { gc(); gc(); process.send(process.memoryUsage()); });`;

const { values, positionals } = parseArgs({
  options: { edits: { type: 'string', default: '5000' } },
  allowPositionals: true,
});
const folder = resolve(positionals[0] ?? 'examples/recipe-club');
const edits = Number(values.edits);

const scan = [CLI, 'scan', folder, '--format', 'json', '--fail-on', 'never'];
const { writes } = JSON.parse(execFileSync(process.execPath, scan, { maxBuffer: Infinity }));
const writers = [...new Set(writes.map(({ file }) => file))].filter((file) => /\.[jt]sx?$/.test(file));
const files = writers.filter((_, index) => index % Math.ceil(writers.length / FILES) === 0);
if (!files.length) throw new Error(`${folder} has no script that writes to Firestore.`);

const flags = ['--expose-gc', '--import', `data:text/javascript,${PROBE}`];
const server = spawn(process.execPath, [...flags, CLI, 'lsp', '--stdio'], {
  stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
});
const connection = createMessageConnection(
  new StreamMessageReader(server.stdout),
  new StreamMessageWriter(server.stdin),
);
connection.listen();
const capabilities = { workspace: { applyEdit: true } };
await connection.sendRequest('initialize', { processId: null, rootUri: pathToFileURL(folder).href, capabilities });
await connection.sendNotification('initialized', {});
await connection.sendRequest('workspace/executeCommand', { command: 'firebreak.scan' });

const samples = [];
let version = 0;
for (let visit = 0; version < edits; visit++) {
  await workOn(join(folder, files[visit % files.length]));
  if (version >= ((samples.length + 1) * edits) / SAMPLES) samples.push(await sample());
}
connection.dispose();
server.kill();

console.table(samples);
const growth = samples.at(-1)['heap MB'] / samples[Math.min(1, samples.length - 1)]['heap MB'] - 1;
console.log(`After the first fifth, the heap changed by ${(100 * growth).toFixed(1)}%.`);
process.exitCode = growth > ALLOWED_GROWTH ? 1 : 0;

/** Opens a file, types in it, and closes it. No text comes twice, so a cache that only fills up would show. */
async function workOn(path) {
  const uri = pathToFileURL(path).href;
  const text = readFileSync(path, 'utf8');
  const notify = (event, params) => connection.sendNotification(`textDocument/${event}`, params);
  await notify('didOpen', { textDocument: { uri, languageId: 'typescript', version, text } });
  for (let count = 0; count < EDITS_PER_VISIT; count++) {
    await notify('didChange', { textDocument: { uri, version: ++version }, contentChanges: [{ text: edited(text) }] });
    const lenses = await connection.sendRequest('textDocument/codeLens', { textDocument: { uri } });
    for (const { range } of lenses.slice(0, 1))
      await connection.sendRequest('textDocument/codeAction', { textDocument: { uri }, range, context: {} });
  }
  await notify('didClose', { textDocument: { uri } });
}

function edited(text) {
  const forms = [
    () => `// Note ${version}\n${text}`,
    () => `import { name${version} } from './module${version}';\n${text}`,
    () => text.replace(/((?:doc|collection)\((?:\w+, )?['"`])/, `$1new${version}`),
    () => text.replace(/(\) (?:=> )?\{)$/m, `$1 const typed${version} = ${version};`),
    () => `${text}\nexport function half${version}(`,
  ];
  return forms[version % forms.length]();
}

async function sample() {
  server.send('sample');
  const [{ heapUsed, rss }] = await once(server, 'message');
  return {
    edits: version,
    'heap MB': Number((heapUsed / 2 ** 20).toFixed(1)),
    'process MB': Math.round(rss / 2 ** 20),
  };
}
