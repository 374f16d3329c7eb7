import type { Config } from '../../workspace/config';
import { once } from '../../workspace/memo';
import { shardsNeeded } from './factors';

/** The traffic of one counter, per second. */
export interface CounterTraffic {
  increments: number;
  reads: number;
  budget: number;
  /** The SDK has `sum()`. Without it, a reader downloads every shard. */
  canSum: boolean;
  prices: Config['prices'];
}

export interface Remedy {
  /** On the busiest document. Undefined where every write makes a new one. */
  rate: number | undefined;
  staleSeconds: number;
  /** These three are for 30 days. Deletes count as writes. */
  reads: number;
  writes: number;
  dollars: number;
}

const ROLL_UP_SECONDS = 60;
export const EVENTS_PER_PAGE = 400;
const MONTH_SECONDS = 30 * 24 * 3600;
/** An aggregation costs one read for each thousand index entries. */
const ENTRIES_PER_READ = 1000;

/** What a counter costs as it is, and with each remedy, if its traffic holds day and night. */
export function remediesFor(traffic: CounterTraffic): Record<'now' | 'shards' | 'aggregation' | 'buffer', Remedy> {
  const { increments: rate, budget, canSum, prices } = traffic;
  const [increments, reads] = [rate * MONTH_SECONDS, traffic.reads * MONTH_SECONDS];
  const priced = (remedy: Omit<Remedy, 'dollars'>): Remedy => ({
    ...remedy,
    dollars: (remedy.reads * prices.reads + remedy.writes * prices.writes) / 100_000,
  });
  const shards = shardsNeeded(rate, budget);
  const folds = Math.ceil((rate * ROLL_UP_SECONDS) / EVENTS_PER_PAGE) * (MONTH_SECONDS / ROLL_UP_SECONDS);
  // The documents to count pile up from none, so the average count is half of the month's.
  const readsPerCount = Math.max(1, Math.ceil(increments / 2 / ENTRIES_PER_READ));
  return {
    now: priced({ rate, staleSeconds: 0, reads, writes: increments }),
    shards: priced({
      rate: rate / shards,
      staleSeconds: 0,
      reads: reads * (1 + readsPerSum(shards, canSum)),
      writes: increments,
    }),
    aggregation: priced({ rate: undefined, staleSeconds: 0, reads: reads * readsPerCount, writes: increments }),
    buffer: priced({
      rate: folds / MONTH_SECONDS,
      staleSeconds: ROLL_UP_SECONDS,
      reads: reads + increments + folds,
      writes: 2 * increments + folds,
    }),
  };
}

export function readsPerSum(shards: number, canSum: boolean): number {
  return canSum ? Math.ceil(shards / ENTRIES_PER_READ) : shards;
}

const withCents = dollarFormat(2);
const withoutCents = dollarFormat(0);

export function dollarText(dollars: number): string {
  return (dollars < 100 ? withCents() : withoutCents()).format(dollars);
}

/** Making a format loads locale data, and costs far more than using one. */
function dollarFormat(maximumFractionDigits: number): () => Intl.NumberFormat {
  return once(() => new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumFractionDigits }));
}
