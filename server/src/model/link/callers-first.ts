/** The order only saves time, so a very long chain may be cut. */
const MAX_DEPTH = 200;

/** Puts each item after its callers, except in a cycle. */
export function callersFirst<T>(items: T[], callersOf: (item: T) => T[]): T[] {
  const waiting = new Set(items);
  const ordered: T[] = [];
  const place = (item: T, depth: number): void => {
    if (depth > MAX_DEPTH || !waiting.delete(item)) return;
    for (const caller of callersOf(item)) place(caller, depth + 1);
    ordered.push(item);
  };
  for (const item of items) place(item, 0);
  return ordered;
}
