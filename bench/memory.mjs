// Prints the server's live heap over a long run of edits: node bench/memory.mjs [folder] [--edits 5000]
// It exits with 1 if the heap grows by more than a tenth after the first fifth of the run.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startServer, writingFiles } from './language-client.mjs';
import { timeScan } from './process.mjs';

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

const files = writingFiles(JSON.parse(timeScan(folder).output), FILES);
const client = await startServer(folder, ['--expose-gc', '--import', `data:text/javascript,${PROBE}`]);
await client.request('workspace/executeCommand', { command: 'firebreak.scan' });

const samples = [];
let version = 0;
for (let visit = 0; version < edits; visit++) {
  await workOn(join(folder, files[visit % files.length]));
  if (version >= ((samples.length + 1) * edits) / SAMPLES) samples.push(await sample());
}
client.stop();

console.table(samples);
const growth = samples.at(-1)['heap MB'] / samples[Math.min(1, samples.length - 1)]['heap MB'] - 1;
console.log(`After the first fifth, the heap changed by ${(100 * growth).toFixed(1)}%.`);
process.exitCode = growth > ALLOWED_GROWTH ? 1 : 0;

/** Opens a file, types in it, and closes it. No text comes twice, so a cache that only fills up would show. */
async function workOn(path) {
  const text = readFileSync(path, 'utf8');
  await client.open(path, text);
  for (let count = 0; count < EDITS_PER_VISIT; count++) {
    version++;
    await client.edit(path, edited(text));
    for (const { range } of (await client.lenses(path)).slice(0, 1)) await client.actions(path, range);
  }
  await client.close(path);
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
  client.process.send('sample');
  const [{ heapUsed, rss }] = await once(client.process, 'message');
  return {
    edits: version,
    'heap MB': Number((heapUsed / 2 ** 20).toFixed(1)),
    'process MB': Math.round(rss / 2 ** 20),
  };
}
