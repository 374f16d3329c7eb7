import { chainOf, findInput, inputsOf } from '../interpret/provenance';
import { optionsOf, partsOf, type Opaque, type Reference, type Value } from '../interpret/values';
import * as names from '../known-names';
import { actorIn } from './actor';
import { risingOf, type Rising } from './rising';
import { MAX_SHARDS, shardCountOf } from './shard-count';

/** How the values of a field are spread. `thing` is an ID of something; `other` is any other variable. */
export type Spread =
  { kind: 'few' | 'actor' | 'unique' | 'thing' | 'other' } | { kind: 'shard'; count: number | undefined };

/** What a written value means for the indexes of its field. */
export interface FieldTraits {
  /** Each value sorts after those of other documents, not only after its own last one. */
  rises?: Rising;
  spread: Spread;
  shape: 'scalar' | 'array' | 'map';
  /** Nothing in the code bounds its keys or its elements. */
  isOpenEnded: boolean;
  /** It is a random ID, or appends a record with the time in it. */
  isAlwaysNew: boolean;
}

/** `item`: one key for each item of a list. `id`: one ID or time with each write. */
export type OpenKey = 'item' | 'id';

const MAX_DEPTH = 12;
const TESTS = new Set(['!', '==', '===', '!=', '!==', '<', '<=', '>', '>=']);

const OF_CONSTANT: FieldTraits = {
  rises: undefined,
  spread: { kind: 'few' },
  isAlwaysNew: false,
  shape: 'scalar',
  isOpenEnded: false,
};

export function traitsOf(value: Value, rises: Rising | undefined): FieldTraits {
  if (value.kind === 'constant') return OF_CONSTANT;
  const options = optionsOf(value);
  const isKeyedByData = options.some(isMapOfItems);
  const spread = spreadOf(value);
  return {
    rises: rises !== 'counter' || countsAcrossDocuments(value) ? rises : undefined,
    spread,
    isAlwaysNew: spread.kind === 'unique' || appendedBy(value).some(holdsTime),
    shape: isKeyedByData ? 'map' : options.some(isArray) ? 'array' : 'scalar',
    isOpenEnded: isKeyedByData || options.some((one) => appendsRecord(one) || holdsWholeQuery(one)),
  };
}

/** Undefined for a key from a set that does not grow with the data, such as the name of a setting. */
export function openKeyOf(key: Value): OpenKey | undefined {
  const parts = partsOf(key)
    .filter((part) => part.kind === 'opaque')
    .filter((part) => !isFromTable(part));
  const isOfItem = (part: Opaque): boolean => {
    const { origin } = chainOf(part).at(-1)!;
    if (origin.from === 'match') return isWholeCollection(origin.query);
    // An item that is itself the key may be one of a few names of fields.
    const isOfRecord = part.origin.from === 'member' && !/^(\d|key|name|field|type)$/.test(part.name);
    return origin.from === 'element' && isOfAnyLength(origin.list) && (parts.length > 1 || isOfRecord || isId(part));
  };
  return parts.some(isOfItem) ? 'item' : parts.some(isId) ? 'id' : undefined;
}

/** It is taken from one of many objects that the code spells out. */
function isFromTable(part: Opaque): boolean {
  const { origin } = chainOf(part).at(-1)!;
  const isSpelledOut = ({ kind }: Value): boolean => kind === 'object' || kind === 'constant';
  return origin.from === 'operation' && origin.operator === 'choice' && origin.operands.every(isSpelledOut);
}

function isId(part: Opaque): boolean {
  return risingOf(part) === 'clock' || /^(actor|unique|thing)$/.test(spreadOf(part).kind);
}

/** A running total of one call, or a count kept for each document, rises only on its own. */
function countsAcrossDocuments(value: Value): boolean {
  const source = findInput(value, (one) => one.kind === 'opaque' && /^(counter|stored)$/.test(one.origin.from));
  return source?.kind === 'opaque' && isOneSequence(source);
}

function isOneSequence({ origin }: Opaque): boolean {
  if (origin.from === 'stored') return origin.snapshot.reference.segments.every(({ kind }) => kind === 'constant');
  return origin.from === 'counter' && origin.isKept;
}

function spreadOf(value: Value): Spread {
  if (optionsOf(value).every(isOneOfFew)) return { kind: 'few' };
  if (actorIn(value)) return { kind: 'actor' };
  const part = partsOf(value).find((one) => one.kind !== 'constant');
  if (part?.kind !== 'opaque') return { kind: 'other' };

  const count = shardCountOf(part) ?? sampledCount(part);
  if (count === 'unknown') return { kind: 'shard', count: undefined };
  if (count !== undefined) return count > MAX_SHARDS ? { kind: 'unique' } : { kind: 'shard', count: Math.ceil(count) };
  const { origin, name, label = '' } = part;
  if (origin.from === 'auto-id' || (origin.from === 'call' && names.UNIQUE_ID_CALLS.test(name)))
    return { kind: 'unique' };
  const namesThing = origin.from === 'match' || origin.from === 'wildcard' || [name, label].some(isIdName);
  return { kind: namesThing ? 'thing' : 'other' };
}

function isIdName(name: string): boolean {
  return names.ID_NAME.test(name);
}

function isOneOfFew(value: Value): boolean {
  if (value.kind !== 'opaque') return value.kind === 'constant';
  return value.origin.from === 'operation' ? TESTS.has(value.origin.operator) : value.name === 'Boolean';
}

/** `sample(['a', 'b', 'c'])` of lodash. */
function sampledCount({ name, origin }: Opaque): number | undefined {
  const list = name === 'sample' && origin.from === 'call' ? origin.args[0]?.() : undefined;
  return list?.kind === 'list' && list.isExact ? list.items.length : undefined;
}

function isArray(value: Value): boolean {
  return value.kind === 'list' || (value.kind === 'transform' && value.name.startsWith('array'));
}

/** IDs and tags repeat, and are what `array-contains` is for. Records and times only pile up. */
function appendsRecord(value: Value): boolean {
  return appendedBy(value).some((one) => one.kind === 'object' || risingOf(one) === 'clock');
}

function holdsTime(value: Value): boolean {
  return [value, ...inputsOf(value)].some((one) => risingOf(one) === 'clock');
}

function appendedBy(value: Value): Value[] {
  return value.kind === 'transform' && value.name === 'arrayUnion' ? inputsOf(value).flatMap(optionsOf) : [];
}

function holdsWholeQuery(value: Value): boolean {
  const source = value.kind === 'list' ? originOfList(value) : undefined;
  return source?.kind === 'results' && isWholeCollection(source.query);
}

function isWholeCollection({ segments, constraints }: Reference): boolean {
  return segments.length === 1 && !constraints.length;
}

/** A map with a key for each item of a list of any length. A cleaned copy of another object is not one. */
function isMapOfItems(value: Value): boolean {
  if (value.kind !== 'opaque' || value.origin.from !== 'call') return false;
  const { name, origin } = value;
  const start = origin.call.args[1];
  const isFold = name === 'reduce' && start?.kind === 'object' && !start.entries.length;
  if (!isFold && !names.KEYING_CALLS.has(name)) return false;
  const list = isFold ? inputsOf(origin.callee)[0] : origin.args[0]?.();
  // Pairs that are not made in view may as well be an object's own.
  return !!list && (name !== 'fromEntries' || list.kind === 'list') && isOfAnyLength(list);
}

function isOfAnyLength(list: Value): boolean {
  const source = originOfList(list);
  if (source.kind === 'results') return !source.query.constraints.some(({ name }) => name.startsWith('limit'));
  // A list from a document fits in one.
  return (
    source.kind === 'opaque' &&
    !['operation', 'stored'].includes(source.origin.from) &&
    !/^(keys|entries|toPairs|values|slice)$/.test(source.name)
  );
}

/** What a list was mapped, filtered or sorted from. A slice with an end has a length of its own. */
function originOfList(list: Value, depth = 0): Value {
  if (list.kind === 'opaque' && list.name === 'slice' && inputsOf(list).length > 2) return list;
  const isMethod = list.kind === 'opaque' && names.SAME_ITEMS_METHODS.has(list.name) && list.origin.from === 'call';
  const source = list.kind === 'list' ? list.from?.[0] : isMethod ? inputsOf(inputsOf(list)[0]!)[0] : undefined;
  return source && depth < MAX_DEPTH ? originOfList(source, depth + 1) : list;
}
