import { contains, isModuleBody, throughNames } from '../../facts/navigate';
import type { FunctionTerm } from '../../facts/terms';
import { cached } from '../../workspace/memo';
import { interpretCall } from '../interpret/calls';
import { openFrame } from '../interpret/classes';
import type { Frame } from '../interpret/frame';
import { partsOf, type Reference, type Value } from '../interpret/values';
import type { Site } from './traces';
import { siteOf, type Position, type Visit } from './visits';

const MAX_WAYS = 16;

/**
 * For a write in a generic wrapper, the call that settles its collection. It is made by the innermost function that
 * knows the collection by itself.
 */
export function anchorOf(visits: Visit[], end: Position, target: Reference): Site | undefined {
  const collections = collectionsOf(target);
  const knows = (_: Visit, index: number): boolean =>
    !index || targetsAlone(visits.slice(index), end).some((one) => collectionsOf(one) === collections);
  const via =
    collections && visits.some(callsByName) && visits.slice(visits.findLastIndex(knows) + 1).find(callsByName)?.via;
  return via ? siteOf(via) : undefined;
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
