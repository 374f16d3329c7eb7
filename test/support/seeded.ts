/** 1 in CI. `FIREBREAK_RUNS=20` makes each seeded test twenty times as long. */
const SCALE = Number(process.env.FIREBREAK_RUNS ?? 1);

const SEED = Number(process.env.FIREBREAK_SEED ?? 20_270_102);

/** Options for fast-check. */
export const seeded = (runs: number) => ({ seed: SEED, numRuns: Math.ceil(runs * SCALE) });

/** Options for a seeded test. The timeout only ends a hang. */
export const LONG = { timeout: 300_000 * Math.max(1, SCALE) };
