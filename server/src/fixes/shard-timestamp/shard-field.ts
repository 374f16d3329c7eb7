import type { Field } from '../../model/trace/traces';

export const SHARD = 'shard';
/** An `in` filter, times the other lists of its query, may expand to this many alternatives. */
export const MAX_ALTERNATIVES = 30;

const RANDOM_SHARD = /^Math\.floor\(\s*Math\.random\(\)\s*\*\s*[\w$.]+\s*\)$/;

export function randomShard(count: number | string): string {
  return `Math.floor(Math.random() * ${count})`;
}

/** The number of values of a field that is written as this fix writes it, which makes them 0 and upward. */
export function ownShardCount({ path, traits: { spread }, source }: Field): number | undefined {
  const isOwn = path.length === 1 && !!source && RANDOM_SHARD.test(source.facts.file.slice(source.entry.value));
  return isOwn && spread.kind === 'shard' ? spread.count : undefined;
}
