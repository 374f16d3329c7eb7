import type { IndexedField } from '../../facts/index-facts';
import { startsWith } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import { ACTOR_NAME, STATUS_NAME } from '../known-names';
import { counted, rounded, trafficFactor, type Factor } from '../rates/factors';
import type { Flow } from '../rates/flows';
import { DOCUMENT_ID } from '../trace/describe-query';
import type { Spread } from '../trace/field-traits';
import type { Field, SegmentKind, WriteTrace } from '../trace/traces';
import type { Collection } from './collections';

/** Something that stands ahead of a rising value in an index, and so divides its writes among several ranges. */
export interface Divider {
  name: string;
  spread: Spread;
}

const SEGMENT_SPREADS: Record<Exclude<SegmentKind, 'shard'>, Exclude<Spread['kind'], 'shard'>> = {
  constant: 'few',
  common: 'few',
  actor: 'actor',
  own: 'actor',
  new: 'unique',
  variable: 'thing',
};

/** An index of collection scope starts with the collection's whole path. */
export function parentsOf({ runs, linked: { trace } }: Flow): Divider[] {
  // A declared rate is already that of the busiest collection.
  if (runs.per === 'document') return [];
  if (trace.path.unknown) return [{ name: 'parent', spread: { kind: 'thing' } }];
  return (runs.inheritance?.segments ?? trace.path.segments).slice(0, -2).map(({ kind, text, shards }) => ({
    name: text,
    spread: kind === 'shard' ? { kind, count: shards } : { kind: SEGMENT_SPREADS[kind] },
  }));
}

/** Where the write does not show the value, the collection's other writers and then the field's name stand in. */
export function dividerOf(collection: Collection, trace: WriteTrace, { path }: IndexedField): Divider {
  const name = path.join('.');
  const { traits } = fieldsByName(trace).get(name) ?? writtenFields(collection).get(name) ?? {};
  // A time that was stored earlier is scattered over the index.
  if (name === DOCUMENT_ID || traits?.rises) return { name, spread: { kind: 'unique' } };
  if (traits && traits.spread.kind !== 'other') return { name, spread: traits.spread };
  const last = path.at(-1) ?? '';
  return { name, spread: { kind: STATUS_NAME.test(last) ? 'few' : ACTOR_NAME.test(last) ? 'actor' : 'thing' } };
}

/** The factors of a flow's rate on the busiest range. Undefined if no two of its writes land side by side. */
export function rangeFactors({ runs, sharing, config }: Flow, all: Divider[]): Factor[] | undefined {
  // The writes to one document share all its other values.
  const isOneDocument = runs.per === 'document' && sharing.kind !== 'fresh';
  const dividers = all.filter(({ spread }) => !isOneDocument || spread.kind === 'shard');
  const first = (kind: Spread['kind']): Divider | undefined => dividers.find(({ spread }) => spread.kind === kind);
  if (first('unique')) return undefined;

  const [users, share] = [trafficFactor(config, 'activeUsers'), trafficFactor(config, 'hottestShare')];
  const [actor, thing] = [first('actor'), first('thing')];
  const factors = [...runs.factors];
  if (runs.per === 'user') factors.push(actor ? { value: 1, text: `one user, by ${actor.name}` } : users);
  else if (actor) {
    const text = `divided among ${users.text}, by ${actor.name}`;
    factors.push({ ...users, value: 1 / users.value!, text, growsWithUsers: false });
  }
  if (thing && !actor) {
    factors.push({ ...share, text: `${rounded(share.value! * 100)}% of the traffic on the busiest ${thing.name}` });
  }
  return [...factors, ...dividers.flatMap(shardFactor)];
}

/** A document that lacks a field of a composite index has no entry in it. */
export function mayHold(trace: WriteTrace, path: string[]): boolean {
  const { op, payload } = trace;
  const mayBeIt = (field: Field): boolean =>
    field.path.includes('{}') || startsWith(path, field.path) || startsWith(field.path, path);
  return op === 'update' || payload.merges || payload.isOpen || path[0] === DOCUMENT_ID || payload.fields.some(mayBeIt);
}

/** Of two entries for one field, the later one is written. */
export const fieldsByName = memoized(
  ({ payload }: WriteTrace): Map<string, Field> =>
    new Map(payload.fields.map((field) => [field.path.join('.'), field])),
);

const writtenFields = memoized(({ writers }: Collection): Map<string, Field> => {
  const fields = new Map<string, Field>();
  for (const { flow } of writers)
    for (const [name, field] of fieldsByName(flow.linked.trace))
      if (!fields.has(name) || fields.get(name)!.traits.spread.kind === 'few') fields.set(name, field);
  return fields;
});

function shardFactor({ name, spread }: Divider): Factor[] {
  if (spread.kind !== 'shard') return [];
  return spread.count
    ? [{ value: 1 / spread.count, text: `divided among ${counted(spread.count, 'value')} of ${name}` }]
    : [{ value: undefined, text: `the number of values of ${name} is not a constant`, basis: 'unknown' }];
}
