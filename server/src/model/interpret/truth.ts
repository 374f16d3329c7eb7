import { soleValue } from '../../facts/navigate';
import type { Literal, Term } from '../../facts/terms';
import { evaluate } from './evaluate';
import { findScope, type Frame } from './frame';
import { UNDEFINED } from './values';

const MAX_STEPS = 24;

interface Written {
  term: Term;
  frame: Frame;
}

/** Whether a test is certain to pass or to fail. Only arguments are certain: a variable may be set out of view. */
export function truthOf(test: Term, frame: Frame): boolean | undefined {
  if (test.kind === 'literal') return !!test.value;
  if (test.kind === 'operation') {
    const [left, right] = test.operands as [Term, Term | undefined];
    if (test.operator === '!') return negated(truthOf(left, frame));
    if (test.operator === '&&') return truthOf(left, frame) === false ? false : undefined;
    if (test.operator === '===') return areEqual(left, right!, frame);
    return test.operator === '!==' ? negated(areEqual(left, right!, frame)) : undefined;
  }
  const definitions = test.kind === 'name' ? test.variable?.definitions : undefined;
  if (!frame.caller || definitions?.length !== 1 || definitions[0]!.value.kind !== 'parameter') return undefined;
  const value = evaluate(test, frame);
  if (value.kind === 'writer') return value.madeBy && true;
  return value === UNDEFINED ? false : undefined;
}

function negated(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

/** `type === 'user'`, where the caller spells the type out. */
function areEqual(left: Term, right: Term, frame: Frame): boolean | undefined {
  const given = right.kind === 'literal' && frame.caller ? literalBehind(left, frame) : undefined;
  const value = given && evaluate(left, frame);
  return value?.kind === 'constant' && value.value === given!.value
    ? value.value === (right as Literal).value
    : undefined;
}

function literalBehind(term: Term, frame: Frame): Literal | undefined {
  const written = writtenAs({ term, frame }, 0);
  return written?.term.kind === 'literal' && written.frame !== frame ? written.term : undefined;
}

/** Looks through arguments, names that are given once, and the entries of objects that are written in place. */
function writtenAs({ term, frame }: Written, steps: number): Written | undefined {
  const onward = (next: Term | undefined, from: Frame | undefined): Written | undefined =>
    next && from && steps < MAX_STEPS ? writtenAs({ term: next, frame: from }, steps + 1) : undefined;
  switch (term.kind) {
    case 'name':
      return term.variable?.owner === frame.fn && frame.scope ? onward(soleValue(term.variable), frame) : undefined;
    case 'parameter': {
      const caller = findScope(frame, (scope) => scope.fn === term.owner)?.caller;
      return onward(caller?.call.args[term.index], caller?.frame);
    }
    case 'member': {
      const object = onward(term.object, frame);
      const entries = object?.term.kind === 'object' ? object.term.entries : [];
      const last = entries.findLast(({ name }) => name === undefined || name === term.name);
      return last?.name ? onward(last.value, object?.frame) : undefined;
    }
    default:
      return { term, frame };
  }
}
