import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';

export const CLI = resolve('dist/cli.js');

const PEER_RULES = [
  'firestore-transaction-reads-before-writes',
  'no-mixed-firestore-transactions',
  'prefer-batch-operations',
  'no-try-catch-already-exists-in-transaction',
];
const REPORT_MEMORY = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

export function timeScan(folder) {
  return timeCommand(['scan', '--format', 'json'], folder);
}

export function timeCommand(args, folder) {
  return medianRun([CLI, ...args], folder);
}

export function timePeer(folder, peer) {
  const installed = (path) => join(peer, 'node_modules', path);
  return medianRun(
    [
      installed('eslint/bin/eslint.js'),
      ...['.', '--no-eslintrc', '--no-inline-config', '--ext', '.js,.jsx,.ts,.tsx', '--format', 'json'],
      ...['--parser', installed('@typescript-eslint/parser/dist/index.js'), '--parser-options', 'sourceType:module'],
      ...['--resolve-plugins-relative-to', peer, '--plugin', '@blumintinc/blumint'],
      ...PEER_RULES.flatMap((rule) => ['--rule', `@blumintinc/blumint/${rule}: warn`]),
    ],
    folder,
  );
}

/** The whole process, from start to exit. */
function medianRun(args, cwd) {
  const runs = Array.from({ length: 3 }, () => {
    const start = performance.now();
    const { output, status } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, ...args], {
      cwd,
      encoding: 'utf8',
      maxBuffer: Infinity,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    });
    // Both exit with 1 for findings.
    if (status !== 0 && status !== 1) throw new Error(`${args[0]} failed in ${cwd}:\n${output[2]}`);
    return {
      milliseconds: Math.round(performance.now() - start),
      megabytes: Math.round(Number(output[3]) / 1024),
      output: output[1],
    };
  });
  return runs.sort((a, b) => a.milliseconds - b.milliseconds)[1];
}
