import { setFlagsFromString } from 'node:v8';

/** V8 is tuned for programs that run long. An analysis runs a lot of code, and ends within seconds. */
const FLAGS = [
  // These steps of the optimiser would not pay off in time.
  '--max-inlined-bytecode-size=60',
  '--max-inlined-bytecode-size-cumulative=120',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  '--no-turbo-escape',
  '--no-turbo-splitting',
  // Most values of the walk die young, though a few from the same code stay.
  '--no-allocation-site-pretenuring',
  // Node 20 optimises too eagerly. Later versions do not know this flag, and would say so.
  ...(process.versions.v8.startsWith('11.3.') ? ['--interrupt-budget=150000'] : []),
];

export function tuneV8(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
