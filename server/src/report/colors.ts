import picocolors from 'picocolors';

// Left to itself, the library also colours a file or a pipe on Windows and in CI.
export const colors = picocolors.createColors(
  picocolors.isColorSupported && (process.stdout.isTTY || 'FORCE_COLOR' in process.env),
);
