// npm run bench -- [folder...] [--peer <folder where ESLint and the plugin are installed>]
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { timeEditor } from './editor.mjs';
import { generatedProject } from './generate.mjs';
import { timeCommand, timeScan } from './process.mjs';
import { timeGrowth } from './scale.mjs';

const { values, positionals } = parseArgs({ options: { peer: { type: 'string' } }, allowPositionals: true });
const folders = positionals.length ? positionals.map((folder) => resolve(folder)) : [1, 20, 200].map(generatedProject);

const [commands, editor, speedUps] = [{}, {}, []];
for (const folder of folders) {
  const { peer, ...scan } = timeScan(folder, values.peer && resolve(values.peer));
  const report = JSON.parse(scan.output);
  const times = await timeEditor(folder, report);
  const [{ file, line }] = report.writes;
  if (peer) speedUps.push(peer.milliseconds / scan.milliseconds);
  commands[basename(folder)] = {
    'scan ms': scan.milliseconds,
    'scan MB': scan.megabytes,
    ...(peer && {
      'peer ms': peer.milliseconds,
      'peer MB': peer.megabytes,
      'times faster': Number(speedUps.at(-1).toFixed(1)),
      '% of its memory': Math.round((100 * scan.megabytes) / peer.megabytes),
    }),
    'explain ms': timeCommand(['explain', `${file}:${line}`], folder).milliseconds,
    'HTML ms': timeCommand(['scan', '--format', 'html'], folder).milliseconds,
  };
  editor[basename(folder)] = { ...times, 'scan / p95': Math.round(scan.milliseconds / times['edit p95']) };
}

console.log('The command, as a whole process');
console.table(commands);
if (speedUps.length > 1) {
  const mean = speedUps.reduce((product, one) => product * one) ** (1 / speedUps.length);
  console.log(`Geometric mean: ${mean.toFixed(1)} times faster`);
}
console.log('The language server, in ms');
console.table(editor);
if (!positionals.length) {
  console.log('Ten times as much');
  console.table(timeGrowth());
}
