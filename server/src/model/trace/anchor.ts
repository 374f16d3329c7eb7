import { contains, isModuleBody, sourcesOf, throughNames } from '../../facts/navigate';
import type { Call, FunctionTerm, Term } from '../../facts/terms';
import { cached } from '../../workspace/memo';
import { interpretCall } from '../interpret/calls';
import { openFrame } from '../interpret/classes';
import type { Frame } from '../interpret/frame';
import type { WriteEffect } from '../interpret/outcome';
import { partsOf, stringOf, type Reference, type Value } from '../interpret/values';
import type { Site } from './traces';
import { siteOf, type Position, type Visit } from './visits';

const MAX_WAYS = 16;

/**
 * For a write in a generic wrapper, the call that settles its collection. It is made by the innermost function that
 * knows the collection by itself.
 */
export function anchorOf(visits: Visit[], end: Position, effect: WriteEffect): Site | undefined {
  if (!visits.some(callsByName) || spellsOutCollections(end.call, effect)) return undefined;
  const collections = collectionsOf(effect.target);
  const knows = (_: Visit, index: number): boolean =>
    !index || targetsAlone(visits.slice(index), end).some((one) => collectionsOf(one) === collections);
  const via = collections && visits.slice(visits.findLastIndex(knows) + 1).find(callsByName)?.via;
  return via ? siteOf(via) : undefined;
}

/** Most writes do, which spares interpreting their functions a second time. */
function spellsOutCollections({ callee, args }: Call, { target, terms }: WriteEffect): boolean {
  const spelled = new Set<string | undefined>();
  for (const term of sourcesOf([callee, ...args.filter((arg) => !terms.includes(arg))])) {
    if (term.kind === 'literal' && isPathArgument(term))
      for (const name of String(term.value).split('/')) spelled.add(name);
  }
  return target.segments.every((segment, index) => index % 2 === 1 || spelled.has(stringOf(segment)));
}

function isPathArgument({ parent }: Term): boolean {
  if (parent?.kind === 'operation') return parent.operator === 'template' && isPathArgument(parent);
  return parent?.kind === 'call' && (parent.name === 'collection' || parent.name === 'doc');
}

function callsByName({ frame: { fn, module }, how, via }: Visit): boolean {
  return (
    how.kind === 'call' &&
    !!via?.call.name &&
    (isModuleBody(fn.owner) || module !== via.frame.module || !contains(fn.owner, via.call)) &&
    !via.call.args.includes(fn) &&
    throughNames(via.call.callee).kind !== 'parameter'
  );
}

/** What the same calls write to when the first function's caller is not known. */
function targetsAlone([first, ...rest]: Visit[], end: Position): Reference[] {
  let frames = [aloneFrame(first!.frame)];
  for (const {
    via,
    frame: { fn },
  } of rest) {
    const runsIn = (frame: Frame): Frame[] =>
      via ? (interpretCall(via.call, frame).runs?.() ?? []).map((run) => run.frame) : [openFrame(fn, frame)];
    frames = frames
      .flatMap(runsIn)
      .filter((frame) => frame.fn === fn)
      .slice(0, MAX_WAYS);
  }
  const effects = frames.flatMap((frame) => interpretCall(end.call, frame).effects ?? []);
  return effects.flatMap((effect) => (effect.kind === 'write' ? [effect.target] : []));
}

function aloneFrame({ fn, module, session }: Frame): Frame {
  const top = session.frameOf(module);
  const open = (one: FunctionTerm): Frame =>
    isModuleBody(one) ? top : cached((top.openRuns ??= new Map()), one, () => openFrame(one, open(one.owner)));
  return open(fn);
}

function collectionsOf({ segments, unknownStart }: Reference): string | undefined {
  const names = segments.filter((_, index) => index % 2 === 0);
  // A value from a package or the environment is the same for every caller.
  const shapeOf = (part: Value): unknown =>
    part.kind === 'constant'
      ? part.value
      : part.kind === 'opaque' && part.id[0] !== '#' && part.module !== undefined
        ? part.id
        : '{}';
  const shapes = names.map((name) => partsOf(name).map(shapeOf));
  return unknownStart ? undefined : shapes.join('/');
}
