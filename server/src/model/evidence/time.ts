const TIME_WITH_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)$/i;

/** Whole seconds since the epoch. A time with no zone is ambiguous, and gives undefined. */
export function secondOf(time: string): number | undefined {
  const second = TIME_WITH_ZONE.test(time) ? Math.floor(Date.parse(time) / 1000) : NaN;
  return second >= 0 ? second : undefined;
}
