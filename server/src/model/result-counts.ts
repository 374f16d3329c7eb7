// Code that takes only the number of a query's results.
import { isModuleBody, isSeenOutside } from '../facts/navigate';
import type { Call, Member, Term, Variable } from '../facts/terms';

export function isEmptinessCheck(size: Term): boolean {
  const { parent } = size;
  if (parent?.kind === 'step') return parent.form === 'if';
  if (parent?.kind === 'definition') {
    const { variable } = parent;
    return (
      variable?.definitions.length === 1 &&
      variable.references.every((use) => use.start > size.start && isEmptinessCheck(use))
    );
  }
  if (parent?.kind !== 'operation') return false;
  if (['||', '&&', '+'].includes(parent.operator) && isEmptinessCheck(parent)) return true;
  const isTest = parent.operator === '!' || (['?:', '&&'].includes(parent.operator) && parent.operands[0] === size);
  return (
    isTest ||
    (/^[<>=!]/.test(parent.operator) &&
      parent.operands.some((operand) => operand.kind === 'literal' && (operand.value === 0 || operand.value === 1)))
  );
}

/** Where a call copies each result into a list, and nothing but its length is ever taken: those lengths. */
export function lengthsOfCopy(call: Call): Term[] {
  const users = usersOfCopy(call);
  return users.every((user): user is Member => user?.kind === 'member' && user.name === 'length') ? users : [];
}

/** For `results.map((doc) => doc.data())` and `results.forEach((doc) => list.push(doc.data()))`. */
function usersOfCopy(call: Call): Term['parent'][] {
  const [callback] = call.args;
  if (callback?.kind !== 'function' || callback.steps.length !== 1 || callback.steps[0]!.body.length) return [];
  const [work, ...more] = callback.calls.filter(({ name }) => name !== 'data');
  if (call.name === 'forEach' && work?.name === 'push' && !more.length)
    return usersOfList(work.mutates).filter((user) => user !== work.callee);
  if (call.name !== 'map' || work) return [];
  return call.parent?.kind === 'definition' && !call.parent.target ? usersOfList(call.parent.variable) : [call.parent];
}

/** None for a list that code out of view may use. */
function usersOfList(list: Variable | undefined): Term['parent'][] {
  const isLocal = list && !list.isMember && !isSeenOutside(list) && !isModuleBody(list.owner);
  return isLocal ? list.references.map(({ parent }) => parent) : [];
}
