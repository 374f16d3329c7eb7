import { execFileSync } from 'node:child_process';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { generatedProject, oneLargeFile, WRITES } from './generate.mjs';
import { timeCommand, timeScan } from './process.mjs';

/** What ten times as much of one thing costs. */
export function timeGrowth() {
  const growth = (what, small, time) => {
    const [a, b] = [time(small), time(small * 10)];
    const ratio = (key) => Number((b[key] / a[key]).toFixed(1));
    const row = {
      ms: a.milliseconds,
      '10x ms': b.milliseconds,
      time: ratio('milliseconds'),
      memory: ratio('megabytes'),
    };
    return [`${small} ${what}`, row];
  };
  return Object.fromEntries([
    growth('apps of 4 files', 100, (apps) => timeScan(generatedProject(apps))),
    ...Object.entries(WRITES).map(([what, nth]) => growth(what, 200, (writes) => timeScan(oneLargeFile(writes, nth)))),
    growth('MB of audit log', 10, timeMeasure),
  ]);
}

function timeMeasure(megabytes) {
  const folder = generatedProject(1);
  const log = join(folder, 'audit.log');
  execFileSync(process.execPath, ['bench/audit-log.mjs', String(megabytes)], { stdio: [0, openSync(log, 'w'), 2] });
  return timeCommand(['measure', log], folder);
}
