export const Exit = {
  done: 0,
  /** There are findings, a fix was refused, or the line has nothing to explain or fix. */
  negative: 1,
  couldNotRun: 2,
} as const;
