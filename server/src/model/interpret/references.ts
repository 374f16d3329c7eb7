import { isSpread } from '../../facts/navigate';
import { resultOf, runsOf } from './calls';
import { descend } from './handles';
import type { Invocation } from './outcome';
import { choice, opaque, optionsOf, partsOf, stringOf, UNDEFINED, type Reference, type Value } from './values';

/** What `doc(...)` or `collection(...)` gives. */
export function childOf(parent: Reference, name: 'doc' | 'collection', invocation: Invocation): Value {
  const { call, frame, terms } = invocation;
  const level = name === 'doc' ? 'document' : 'collection';
  const given = invocation.args.map((arg) => arg());
  const [first] = given;
  if (first?.kind === 'reference') return first;
  // AngularFire takes a function that builds the query.
  const path = given.filter((arg) => arg.kind !== 'closure' && arg !== UNDEFINED);
  if (!path.length)
    return descend(parent, level, [name === 'doc' ? opaque('id', { from: 'auto-id', frame }) : opaque('collection')]);

  const hasOpenSpread =
    call.args.some(isSpread) &&
    !terms.length &&
    path.some((part) => part.kind === 'opaque' && part.origin.from === 'element');
  const references = alternativesOf(path, parent.level === 'document').map((one) => descend(parent, level, one));
  const built = references.map((one) =>
    hasOpenSpread ? { ...one, unknownStart: 'the path is built at run time' } : one,
  );
  const refine = invocation.args.find((_, index) => given[index]!.kind === 'closure');
  const refined = refine
    ? built
        .flatMap((one) => runsOf(refine, [() => one], { kind: 'call' }, invocation))
        .flatMap((run) => optionsOf(resultOf(run.frame)))
    : [];
  return choice(refined.length && refined.every((one) => one.kind === 'reference') ? refined : built);
}

/** A choice of whole paths or of collection names makes several references. A choice of IDs is just a variable ID. */
function alternativesOf(path: Value[], startsWithCollection: boolean): Value[][] {
  const parts = path.map(partsOf);
  for (const [index, segment] of parts.entries()) {
    for (const [position, part] of segment.entries()) {
      if (part.kind !== 'choice') continue;
      const slashes = [...parts.slice(0, index).flat(), ...segment.slice(0, position)].flatMap(
        (one) => stringOf(one)?.match(/(?<!^)\/|^\/(?<=.)/g) ?? [],
      ).length;
      const isCollection = (index + slashes) % 2 === (startsWithCollection ? 0 : 1);
      const written = part.options.filter((option) => option.kind === 'constant' || option.kind === 'text');
      const hasSlash = written.some((option) => partsOf(option).some((one) => stringOf(one)?.includes('/')));
      // A default gives way to whatever arrives from outside, except that the environment is taken to agree with it.
      const isOpen = part.options.some(
        (option) => option.kind === 'opaque' && option.module === undefined && option.origin.from !== 'operation',
      );
      if (!written.length || !(hasSlash || (isCollection && !isOpen))) continue;
      return written.map((option) =>
        path.with(index, { kind: 'text', parts: segment.toSpliced(position, 1, ...partsOf(option)) }),
      );
    }
  }
  return [path];
}
