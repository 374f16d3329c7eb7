import { contains, exitAfter, loopsAround, receiverOf } from '../../facts/navigate';
import type { Call, Definition, Loop } from '../../facts/terms';
import type { Span } from '../../workspace/text';
import { evaluate } from '../interpret/evaluate';
import type { Frame } from '../interpret/frame';
import { findInput } from '../interpret/provenance';
import { numberOf, stringOf, type Reference, type Value } from '../interpret/values';
import { actorIn } from './actor';
import { pollingAround } from './polling';
import type { Repeat } from './traces';
import type { Position, Visit } from './visits';

export interface Pass {
  /** What it runs over, if it runs over a list. */
  list?: Value;
  count: number | undefined;
  loop?: Loop;
  /** The pass that makes the call is the last one, as in a loop of retries. */
  isLast?: boolean;
  /** A library decides how many passes run at once. */
  isPaced?: boolean;
  /** The loop's body, and the run that it is in. */
  span: Span;
  frame: Frame;
}

/** The loops between the entry point and a call, outermost first. */
export function loopsOn(visits: Visit[], entryIndex: number, end: Position): Pass[] {
  const passes: Pass[] = [];
  for (const { via, how } of visits.slice(entryIndex + 1)) if (via) passes.push(...passesAt(via, how));
  return [...passes, ...passesAt(end)];
}

function passesAt(position: Position, how?: Visit['how']): Pass[] {
  const { call, frame } = position;
  const passes = loopsAround(call)
    .filter((loop) => loop.list || !pollingAround(position))
    .map((loop): Pass => ({ ...passOf(loop, frame), isLast: exitAfter(call, loop) === 'return' }));
  if (how?.kind === 'each') {
    const { list, isPaced } = how;
    passes.push({ list, count: lengthOf(list), isPaced: isPaced || awaitsLastPass(call), span: call, frame });
  } else if (how?.kind === 'callback' || how?.kind === 'delay' || followsLastPass(call)) {
    // A library that is handed a callback, as in `limit(() => write())`, may hold it back.
    passes.push({ count: 1, isPaced: true, span: call, frame });
  }
  return passes;
}

/** The loops that certainly write the same document in every pass. */
export function repeatsOf(passes: Pass[], target: Reference): Repeat[] {
  return passes
    .filter(
      (pass) =>
        pass.count !== 1 &&
        !pass.isLast &&
        !target.unknownStart &&
        target.segments.every((segment) => isSameInEveryPass(segment, pass)),
    )
    .map(({ count, span, frame }) => ({ count, place: frame.module.facts.file.place(span) }));
}

/** `list.reduce(async (previous, item) => { await previous; ... })` */
function awaitsLastPass({ name, args: [callback] }: Call): boolean {
  const previous = name === 'reduce' && callback?.kind === 'function' ? callback.parameters[0]?.variable : undefined;
  return !!previous?.references.some((use) => use.awaited);
}

/** `chain = chain.then(...)`, or the same on what `reduce` hands on. */
function followsLastPass(call: Call): boolean {
  const chain = call.name === 'then' ? receiverOf(call) : undefined;
  const isOfReduce = ({ value, owner: { parent } }: Definition): boolean =>
    value.kind === 'parameter' && parent?.kind === 'call' && parent.name === 'reduce';
  return chain?.kind === 'name' && !!chain.variable?.definitions.some((one) => contains(one, call) || isOfReduce(one));
}

function passOf(loop: Loop, frame: Frame): Pass {
  const list = loop.list && evaluate(loop.list, frame);
  return { list, count: list ? lengthOf(list) : countOf(loop, frame), loop, span: loop, frame };
}

function lengthOf(list: Value): number | undefined {
  if (list.kind === 'list') return list.isExact ? list.items.length : undefined;
  // `Array.from({ length })`
  const length = list.kind === 'object' ? list.properties.find(({ key }) => stringOf(key?.()) === 'length') : undefined;
  return numberOf(length?.value());
}

/** `for (let i = a; i < b; i++)` */
function countOf({ test }: Loop, frame: Frame): number | undefined {
  if (test?.kind !== 'operation' || !['<', '<='].includes(test.operator)) return undefined;
  const [counter, bound] = test.operands;
  const [first, next] = (counter?.kind === 'name' && counter.variable?.definitions) || [];
  const step =
    next?.value.kind === 'operation' && next.value.operator === '+'
      ? numberOf(evaluate(next.value.operands[1]!, frame))
      : undefined;
  const [from, to] = [first?.value, bound].map((term) =>
    term?.owner === frame.fn ? numberOf(evaluate(term, frame)) : undefined,
  );
  if (from === undefined || to === undefined || !step) return undefined;
  return Math.max(0, test.operator === '<' ? Math.ceil((to - from) / step) : Math.floor((to - from) / step) + 1);
}

function isSameInEveryPass(segment: Value, { span, frame }: Pass): boolean {
  if (segment.kind === 'constant' || (actorIn(segment) && !actorIn(segment)?.byName)) return true;
  return !findInput(segment, (input) => {
    if (input.kind === 'choice') return true;
    if (input.kind !== 'opaque') return false;
    const { origin } = input;
    if (origin.from === 'call') return origin.frame !== frame || contains(span, origin.call);
    // What an entry point is given is there before any loop starts.
    if (origin.from === 'callback') return origin.callee.kind === 'opaque' && origin.callee.origin.from === 'call';
    return (
      ['element', 'match', 'counter', 'auto-id', 'stored'].includes(origin.from) ||
      (origin.from === 'outside' && !input.name)
    );
  });
}
