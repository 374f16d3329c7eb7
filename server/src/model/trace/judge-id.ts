// Whose an ID is, going by where its value comes from.
import { contains, dependentsOf, isModuleBody, topFunctionOf } from '../../facts/navigate';
import { evaluate } from '../interpret/evaluate';
import { runsWithin, type Frame } from '../interpret/frame';
import { chainOf, findInput, inputsOf } from '../interpret/provenance';
import { GLOBAL, isSame, optionsOf, type Value } from '../interpret/values';
import { frameFor } from '../interpret/variables';
import * as names from '../known-names';
import { actorIn } from './actor';
import { equalityFiltersOf } from './describe-query';
import { isClock, keepsMoment, risingOf } from './rising';
import { isMathRandom, MAX_SHARDS, shardCountOf } from './shard-count';
import type { Segment, SegmentKind } from './traces';

/** A segment with several parts takes the first of these that any part has. */
const PRECEDENCE: SegmentKind[] = ['new', 'actor', 'own', 'shard', 'variable', 'common', 'constant'];

export type Judgement = Pick<Segment, 'kind' | 'shards' | 'shardsWritten' | 'byName'>;

export function judgeId(part: Value, entry: Frame): Judgement {
  if (part.kind === 'constant') return { kind: 'constant' };
  const actor = actorIn(part) ?? actorOfQuery(part) ?? actorOfPair(part);
  // A name stands in only for a value of which nothing else is known: `const uid = Date.now()` is no user.
  if (actor && !(actor.byName && (findInput(part, isGeneratorOrClock, isDeadEnd) || isBesideSession(part, entry))))
    return { kind: 'actor', ...actor };
  if (part.kind === 'text') return strongestOf(part.parts.map((one) => judgeId(one, entry)));
  if (part.kind === 'choice') {
    if (part.options.every((option) => option.kind === 'constant')) return { kind: 'common' };
    const options = part.options.map((option) => judgeId(option, entry));
    if (options.every((option) => option.kind === options[0]!.kind)) return options[0]!;
    // An ID that is generated unless one was saved belongs to whoever saved it.
    return { kind: options.some((option) => option.kind === 'new' || option.kind === 'own') ? 'own' : 'variable' };
  }

  const shards = shardCountOf(part);
  if (shards === 'unknown' || (shards !== undefined && shards <= MAX_SHARDS)) {
    const literal = findInput(part, (input) => input.kind === 'constant' && input.value === shards);
    const shardsWritten = literal?.kind === 'constant' ? literal.written : undefined;
    return { kind: 'shard', shards: shards === 'unknown' ? undefined : Math.max(1, Math.ceil(shards)), shardsWritten };
  }
  if (isSetting(part)) return { kind: 'common' };

  if (risingOf(part) === 'counter') return { kind: 'new' };

  const generator = findInput(part, isGenerator, isDeadEnd) ?? findInput(part, isClock, isDeadEnd);
  if (generator?.kind !== 'opaque' || !('frame' in generator.origin)) return { kind: 'variable' };
  if (isClock(generator) && findInput(part, isCoarsening, isDeadEnd))
    return { kind: onlyFromClock(part) ? 'common' : 'variable' };
  return { kind: runsWithin(generator.origin.frame, entry) ? 'new' : 'own' };
}

export function strongestOf(judgements: Judgement[]): Judgement {
  return judgements.reduce((a, b) => (PRECEDENCE.indexOf(b.kind) < PRECEDENCE.indexOf(a.kind) ? b : a));
}

/** Code that takes the acting user's ID from the session, and never compares the two, is given other people's. */
function isBesideSession(part: Value, entry: Frame): boolean {
  // What a hook or a store gives may be the session under another name.
  const source = chainOf(part).find(({ origin }) => origin.from !== 'member');
  if (source?.origin.from === 'call' && !/params$/i.test(source.name)) return false;
  const { members, file } = entry.module.facts;
  const around = isModuleBody(entry.fn.owner) ? entry.fn : topFunctionOf(entry.fn);
  const uses = (members.get('uid') ?? []).filter(
    (use) => contains(around, use) && names.SESSION_TEXT.test(file.slice(use)),
  );
  return (
    uses.length > 0 &&
    !uses.some((use) => optionsOf(evaluate(use, frameFor(use.owner, entry))).some((one) => isSame(one, part))) &&
    ![...dependentsOf(uses)].some((term) => term.kind === 'operation' && /^[!=]==?$/.test(term.operator))
  );
}

/** An environment variable, or a constant of a package that is not in view. */
export function isSetting(part: Value): boolean {
  const chain = chainOf(part);
  const isPlain =
    chain.length > 0 &&
    chain.every(({ origin }) => origin.from === 'outside' || (origin.from === 'member' && !origin.key));
  return (
    isPlain &&
    (chain[0]!.module === GLOBAL ? chain.some((link) => link.name === 'env') : chain[0]!.module !== undefined)
  );
}

/** In `given || Date.now()`, the ID of each new document. */
export function defaultOf(id: Value): Value {
  const [given, made, other] = optionsOf(id);
  return made && !other && !findInput(given!, isGeneratorOrClock, isDeadEnd) ? made : id;
}

/** A query for the acting user's documents finds only those. */
function actorOfQuery(part: Value): ReturnType<typeof actorIn> {
  return lookUpsOf(part)
    .map(({ operand }) => actorIn(operand))
    .find(Boolean);
}

/** The equality filters of the query that an ID came from. */
export function lookUpsOf(id: Value): { field: Value; operand: Value }[] {
  return id.kind === 'opaque' && id.origin.from === 'match' ? equalityFiltersOf(id.origin.query) : [];
}

/** `[me, other].sort().join('_')` */
function actorOfPair(part: Value): ReturnType<typeof actorIn> {
  if (part.kind !== 'opaque' || part.name !== 'join') return undefined;
  const list = findInput(part, (input) => input.kind === 'list' && input.isExact, isDeadEnd);
  return list && inputsOf(list).map(actorIn).find(Boolean);
}

function isGenerator(value: Value): boolean {
  if (value.kind !== 'opaque') return false;
  if (value.origin.from === 'auto-id' || isMathRandom(value)) return true;
  const isIdLibrary = names.UNIQUE_ID_MODULES.test(value.module ?? '') && !/^v[35]$/.test(value.name);
  return (
    value.origin.from === 'call' &&
    (isIdLibrary || (value.module !== undefined && names.UNIQUE_ID_CALLS.test(value.name)))
  );
}

function isGeneratorOrClock(value: Value): boolean {
  return isGenerator(value) || isClock(value);
}

/** An ID that comes out of a record, a list or a service is not a function of what went into it. */
function isDeadEnd(value: Value): boolean {
  if (value.kind !== 'opaque') return value.kind === 'object';
  return value.origin.from === 'element' || (value.origin.from === 'call' && !!value.origin.call.awaited);
}

function isCoarsening(value: Value): boolean {
  if (value.kind !== 'opaque') return false;
  if (value.origin.from === 'operation') return value.origin.operator === '/';
  return (
    value.origin.from === 'call' &&
    !isClock(value) &&
    !isGenerator(value) &&
    !keepsMoment(value) &&
    !names.RANGE_KEEPING_CALLS.has(value.name)
  );
}

function onlyFromClock(value: Value): boolean {
  return !findInput(value, (input) => input.kind === 'opaque' && input.module === undefined && !inputsOf(input).length);
}
