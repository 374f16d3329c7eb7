import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';

export const CLI = resolve('dist/cli.js');

const PEER_RULES = [
  'firestore-transaction-reads-before-writes',
  'no-mixed-firestore-transactions',
  'prefer-batch-operations',
  'no-try-catch-already-exists-in-transaction',
];
const REPORT_MEMORY = resolve('bench/report-memory.cjs');
const RUNS = 5;

/** In turns with the peer, if there is one, so that a slow spell of the machine falls on both. */
export function timeScan(folder, peer) {
  const turns = Array.from({ length: RUNS }, () => [
    run([CLI, 'scan', '--format', 'json'], folder),
    peer && runPeer(folder, peer),
  ]);
  return { ...medianOf(turns.map(([scan]) => scan)), peer: peer && medianOf(turns.map(([, other]) => other)) };
}

export function timeCommand(args, folder) {
  return medianOf(Array.from({ length: RUNS }, () => run([CLI, ...args], folder)));
}

function runPeer(folder, peer) {
  const installed = (path) => join(peer, 'node_modules', path);
  return run(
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
function run(args, cwd) {
  const start = performance.now();
  const { output, status } = spawnSync(process.execPath, ['--require', REPORT_MEMORY, ...args], {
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
}

function medianOf(runs) {
  return runs.sort((a, b) => a.milliseconds - b.milliseconds)[runs.length >> 1];
}
