import { haveSameItems } from './lists';

interface Cache<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

/** What a map holds for a key, after computing it if need be. */
export function cached<K, V>(cache: Cache<K, V>, key: K, compute: (key: K) => NoInfer<V>): V {
  let value = cache.get(key);
  if (value === undefined && !cache.has(key)) cache.set(key, (value = compute(key)));
  return value as V;
}

/** The map that a map of maps holds for a key. */
export function mapIn<K, InnerKey, V>(maps: Map<K, Map<InnerKey, V>>, key: K): Map<InnerKey, V> {
  let map = maps.get(key);
  if (!map) maps.set(key, (map = new Map<InnerKey, V>()));
  return map;
}

/** Computes once for each object, for as long as that object lives. */
export function memoized<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new WeakMap<K, V>();
  return (key) => cache.get(key) ?? cached(cache, key, compute);
}

/** Computes again only when a list that starts with the same object no longer holds the same ones. */
export function memoizedByItems<K extends object, V>(compute: (items: K[]) => V): (items: K[]) => V {
  const cache = new WeakMap<K, { items: K[]; value: V }>();
  return (items) => {
    const known = items[0] && cache.get(items[0]);
    if (known && haveSameItems(known.items, items)) return known.value;
    const value = compute(items);
    if (items[0]) cache.set(items[0], { items, value });
    return value;
  };
}

export function once<T extends object>(compute: () => T): () => T {
  let result: T | undefined;
  return () => (result ??= compute());
}
