import { isLoadCode, LOAD_CODES, type LoadCode } from './codes';
import type { Metrics, Point, Requests } from './metrics';

/** An error is a sign once there are this many, and it takes this part of the requests of some sample. */
export const MIN_ERRORS = 10;
export const MIN_SHARE = 0.01;
const TREND_FACTOR = 1.5;

export type Cause =
  | 'contention'
  | 'index range'
  | 'ramp or quota'
  | 'reads time out too'
  | 'only reads time out'
  | 'no reads to compare'
  | 'too few writes for a range';

/** One error, where it is frequent enough to mean something. */
export interface Sign {
  code: LoadCode;
  cause: Cause;
  count: number;
  worst: { share: number; end: number };
  /** Undefined with a single sample. The shares are those of the export's two halves. */
  trend: { direction: 'rising' | 'steady' | 'falling'; early: number; late: number } | undefined;
  /** The part of the reads that failed in the same way, in the samples where this error is frequent. */
  readShare: number | undefined;
}

export interface Diagnosis {
  start: number;
  end: number;
  requests: number;
  /** Those whose result is known. */
  labelled: number;
  /** Those whose result or method is not known. */
  unclear: number;
  loadErrors: number;
  /** The most frequent first. */
  signs: Sign[];
  /** Successful document writes per second, in the busiest sample. */
  peakWrites: number | undefined;
}

export function diagnose({ requests, documentWrites }: Metrics, rangeBudget: number): Diagnosis {
  const points: Point[] = [...requests, ...documentWrites];
  const peakWrites = documentWrites.length ? peakRate(documentWrites) : undefined;
  const mayFillRange = peakWrites === undefined || peakWrites >= rangeBudget / 2;
  return {
    start: points.reduce((first, { start }) => Math.min(first, start), Infinity),
    end: points.reduce((last, { end }) => Math.max(last, end), 0),
    requests: sum(requests),
    labelled: sum(requests.filter(({ code }) => code)),
    unclear: sum(requests.filter(({ code, side }) => !code || !side)),
    loadErrors: sum(requests.filter(({ code }) => code && isLoadCode(code))),
    signs: LOAD_CODES.flatMap((code) => signOf(code, requests, mayFillRange) ?? []).sort((a, b) => b.count - a.count),
    peakWrites,
  };
}

function signOf(code: LoadCode, all: Requests[], mayFillRange: boolean): Sign | undefined {
  // Reads usually outnumber writes, and would hide an error that only writes get.
  const sides = [(one: Requests): boolean => one.side === 'write', (one: Requests): boolean => one.side !== 'write'];
  const [onWrites, elsewhere] = sides.map((isOnSide) => frequencyOf(code, all.filter(isOnSide)));
  const frequency = onWrites ?? elsewhere;
  if (!frequency) return undefined;

  const { badSamples, ...figures } = frequency;
  const reads = all.filter(({ side, end }) => side === 'read' && badSamples.has(end));
  const readShare = sum(reads) ? shareOf(code, reads) : undefined;
  const cause =
    code === 'ABORTED'
      ? 'contention'
      : code === 'RESOURCE_EXHAUSTED'
        ? 'ramp or quota'
        : causeOfTimeouts(!!onWrites, readShare, mayFillRange);
  return { code, cause, readShare, ...figures };
}

function causeOfTimeouts(isOnWrites: boolean, readShare: number | undefined, mayFillRange: boolean): Cause {
  if (readShare === undefined) return 'no reads to compare';
  if (!isOnWrites) return 'only reads time out';
  if (readShare >= MIN_SHARE) return 'reads time out too';
  return mayFillRange ? 'index range' : 'too few writes for a range';
}

function frequencyOf(
  code: LoadCode,
  requests: Requests[],
): (Pick<Sign, 'count' | 'worst' | 'trend'> & { badSamples: Set<number> }) | undefined {
  const totals = sumsByEnd(requests);
  const failures = sumsByEnd(requests.filter((one) => one.code === code));
  const bad = [...failures]
    .map(([end, count]) => ({ end, count, share: count / totals.get(end)! }))
    .filter(({ share }) => share >= MIN_SHARE)
    .sort((a, b) => b.share - a.share || a.end - b.end);
  if (sum(bad) < MIN_ERRORS) return undefined;
  return {
    count: sum(requests.filter((one) => one.code === code)),
    worst: bad[0]!,
    trend: trendOf(
      code,
      requests,
      [...totals.keys()].sort((a, b) => a - b),
    ),
    badSamples: new Set(bad.map(({ end }) => end)),
  };
}

function trendOf(code: LoadCode, requests: Requests[], ends: number[]): Sign['trend'] {
  if (ends.length < 2) return undefined;
  const middle = ends[ends.length >> 1]!;
  const early = shareOf(
    code,
    requests.filter(({ end }) => end < middle),
  );
  const late = shareOf(
    code,
    requests.filter(({ end }) => end >= middle),
  );
  const direction = late > early * TREND_FACTOR ? 'rising' : early > late * TREND_FACTOR ? 'falling' : 'steady';
  return { direction, early, late };
}

function peakRate(points: Point[]): number {
  const rates = sumsByEnd(points.map((point) => ({ ...point, count: point.count / (point.end - point.start) })));
  return [...rates.values()].reduce((a, b) => Math.max(a, b));
}

function shareOf(code: LoadCode, requests: Requests[]): number {
  return sum(requests.filter((one) => one.code === code)) / (sum(requests) || 1);
}

function sumsByEnd(points: Point[]): Map<number, number> {
  const sums = new Map<number, number>();
  for (const { end, count } of points) sums.set(end, (sums.get(end) ?? 0) + count);
  return sums;
}

function sum(points: { count: number }[]): number {
  return points.reduce((total, { count }) => total + count, 0);
}
