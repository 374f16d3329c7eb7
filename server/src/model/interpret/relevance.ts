import { dependentsOf } from '../../facts/navigate';
import type { Definition, FunctionTerm, Term } from '../../facts/terms';
import { memoized } from '../../workspace/memo';
import { isPassedUp } from '../link/marks';
import { closuresIn } from './calls';
import type { Frame } from './frame';
import { inputsOf } from './provenance';
import { isHandle, optionsOf, type Lazy, type Value } from './values';

const dependentsOfParameter = memoized((parameter: Definition) => dependentsOf([parameter], isPassedUp));

/** A cheap test, by names, of whether a term may lead to Firestore in this run. It spares evaluating all the others. */
export function mayMatter(term: Term, frame: Frame): boolean {
  const { writes, handles } = frame.module.reach;
  if (writes.has(term) || handles.has(term)) return true;
  for (let scope: Frame | undefined = frame; scope; scope = scope.scope)
    for (const terms of carriedBy(scope)) if (terms.has(term)) return true;
  return false;
}

/** Whether a run, or one that it is nested in, was handed something of Firestore's. */
export function isHandedFirestore(frame: Frame): boolean {
  for (let scope: Frame | undefined = frame; scope; scope = scope.scope) if (carriedBy(scope).length) return true;
  return false;
}

/** Whether the code of a run can use the transaction whose callback is `callback`. */
export function holdsTransaction(frame: Frame, callback: Frame): boolean {
  const transaction = callback.args?.[0]?.();
  const holds = (value: Value): boolean =>
    value === transaction || (value.kind === 'object' && inputsOf(value).includes(transaction!));
  for (let scope: Frame | undefined = frame; scope; scope = scope.scope) {
    if (scope === callback || (carriedBy(scope).length && scope.args?.some((arg) => optionsOf(arg()).some(holds))))
      return true;
  }
  return false;
}

export function mayUseFirestore(fn: FunctionTerm, scope: Frame): boolean {
  const { writers, readers } = scope.module;
  const usesHanded = (one: FunctionTerm): boolean =>
    one.calls.some((call) => mayMatter(call, scope)) || one.nested.some(usesHanded);
  return writers.has(fn) || readers.has(fn) || (isHandedFirestore(scope) && usesHanded(fn));
}

/** A handle, a function that may use one, or an object that holds either. */
export function carriesFirestore(value: Value, frame: Frame, depth = 0): boolean {
  return optionsOf(value).some((option) => {
    if (isHandle(option)) return true;
    if (option.kind === 'list') {
      const { items, source } = option;
      const isRuledOut = (term: Term | undefined): boolean => !!term && !mayMatter(term, source!.frame);
      const carries = (item: Lazy, index: number): boolean =>
        !isRuledOut(source?.terms[index]) && carriesFirestore(item(), frame, depth + 1);
      return depth < 2 && items.some(carries);
    }
    if (option.kind === 'object') {
      return (
        depth < 1 &&
        option.properties.some(
          ({ source, value: part }) =>
            source && mayMatter(source.entry.value, source.frame) && carriesFirestore(part(), frame, depth + 1),
        )
      );
    }
    return closuresIn(option, frame).some(({ fn, scope }) => mayUseFirestore(fn, scope));
  });
}

function carriedBy(frame: Frame): Set<Term>[] {
  return frame.carried ?? findCarried(frame);
}

function findCarried(frame: Frame): Set<Term>[] {
  const sets: Set<Term>[] = (frame.carried = []);
  const { caller, args, fn } = frame;
  if (!caller || !args || !fn.parameters.length) return sets;
  const matters = (term: Term): boolean => mayMatter(term, caller.frame);
  if (!matters(caller.call.callee) && !caller.call.args.some(matters)) return sets;
  fn.parameters.forEach((parameter, index) => {
    const written = caller.call.args[index];
    // A direct call's arguments can be ruled out by their terms, without evaluating them.
    const isDirect = written && args.length === caller.call.args.length;
    if (isDirect && !matters(written)) return;
    const given =
      parameter.value.kind === 'parameter' && parameter.value.isRest ? args.slice(index) : args.slice(index, index + 1);
    if (given.some((arg) => carriesFirestore(arg(), frame))) sets.push(dependentsOfParameter(parameter));
  });
  return sets;
}
