/** Most lists stay short, and a push onto a full one reserves room for sixteen more. */
export function plus<T>(list: T[], item: T): T[] {
  if (list.length === 0) return [item];
  if (list.length === 1) return [list[0]!, item];
  list.push(item);
  return list;
}

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Keeps the order in which the keys first appear. */
export function indexedBy<K, T>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const index = new Map<K, T[]>();
  for (const item of items) append(index, keyOf(item), item);
  return index;
}

export function groupedBy<K, T>(items: T[], keyOf: (item: T) => K): T[][] {
  return [...indexedBy(items, keyOf).values()];
}

export function startsWith<T>(list: readonly T[], start: readonly T[]): boolean {
  return start.every((item, index) => item === list[index]);
}

export function haveSameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && startsWith(a, b);
}

/** How many items pass a test, in a list where those that do come first. */
export function countBefore<T>(sorted: readonly T[], isBefore: (item: T) => boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (isBefore(sorted[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}
