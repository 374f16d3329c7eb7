// npm run bench -- [folder...] [--peer <folder where ESLint and the plugin are installed>]
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { timeEditor } from './editor.mjs';
import { generatedProject } from './generate.mjs';
import { timePeer, timeScan } from './scan.mjs';

const { values, positionals } = parseArgs({ options: { peer: { type: 'string' } }, allowPositionals: true });
const folders = positionals.length ? positionals.map((folder) => resolve(folder)) : [20, 200].map(generatedProject);

const rows = {};
for (const folder of folders) {
  const scan = timeScan(folder);
  const peer = values.peer && timePeer(folder, resolve(values.peer));
  const editor = await timeEditor(folder, JSON.parse(scan.output).writes);
  rows[basename(folder)] = {
    'scan ms': scan.milliseconds,
    'scan MB': scan.megabytes,
    ...(peer && {
      'peer ms': peer.milliseconds,
      'peer MB': peer.megabytes,
      'times faster': Number((peer.milliseconds / scan.milliseconds).toFixed(1)),
    }),
    ...editor,
  };
}
console.table(rows);
