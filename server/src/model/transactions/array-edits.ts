import { enclosuresOf, isLiteral, isSpread, receiverOf, someWithin, throughNames } from '../../facts/navigate';
import type { Call, Term } from '../../facts/terms';
import { haveSameItems } from '../../workspace/lists';
import { isSameDocument } from '../interpret/values';
import type { Callback } from './callback';
import { storedTerm, type Edit, type StoredTerm } from './stored-terms';
import { IsNeeded } from './verdict';

/** A test of whether a stored array holds an element. `includes` says which way it goes when it does. */
export interface Membership {
  old: StoredTerm;
  element: Term;
  includes: boolean;
}

/** Reads a value as a stored array with one element put in or taken out. Undefined if it is no array edit. */
export function arrayEditIn(value: Term, callback: Callback): Edit | undefined {
  const term = throughNames(value);
  if (term.kind === 'call' && term.name === 'filter') return removalIn(term, callback);
  if (term.kind === 'operation' && term.operator === '?:') return eitherIn(term.operands, callback);
  const addition = additionParts(term);
  const old = addition && storedTerm(addition.list, callback);
  if (!addition || !old) return undefined;

  const { element, at } = addition;
  const text = (one: Term): string => callback.frame.module.facts.file.slice(one);
  const guard = enclosuresOf(at).find((one) => {
    if (one.kind !== 'branch' || one.decision.form !== 'test') return false;
    const test = membershipTest(one.decision.test!, callback);
    return (
      test && test.includes === (one.arm === 1) && isSameField(test.old, old) && text(test.element) === text(element)
    );
  });
  if (guard?.kind !== 'branch')
    throw new IsNeeded('It appends without checking includes() first, and arrayUnion() would drop a duplicate.');
  checkElement(element, callback);
  return { old, transform: 'arrayUnion', amounts: [{ sign: 1, term: element }], guard: guard.decision.test };
}

export function membershipTest(given: Term, callback: Callback): Membership | undefined {
  const term = throughNames(given);
  if (term.kind === 'operation' && term.operator === '!') {
    const inner = membershipTest(term.operands[0]!, callback);
    return inner && { ...inner, includes: !inner.includes };
  }
  const list = term.kind === 'call' && term.name === 'includes' && term.args.length === 1 && receiverOf(term);
  const old = list && storedTerm(beforePush(list) ?? list, callback);
  return old ? { old, element: term.args[0]!, includes: true } : undefined;
}

/** What a variable was defined as, if one `push` of one element is all that changes it. */
export function beforePush(term: Term): Term | undefined {
  const { definitions = [], mutations = [] } = (term.kind === 'name' && term.variable) || {};
  const [push, other] = mutations;
  const isPush =
    push?.kind === 'call' && push.name === 'push' && push.args.length === 1 && receiverOf(push)?.kind === 'name';
  return isPush && !other && definitions.length === 1 ? definitions[0]!.value : undefined;
}

function additionParts(term: Term): { list: Term; element: Term; at: Term } | undefined {
  if (term.kind === 'list') {
    const [spread, element, more] = term.items;
    const isAppend = spread && isSpread(spread) && element && !more;
    return isAppend ? { list: spread.operands[0]!, element, at: term } : undefined;
  }
  if (term.kind === 'call') {
    const [list, added] = [receiverOf(term), term.args[0]];
    if (term.name !== 'concat' || !list || !added || term.args.length > 1) return undefined;
    return { list, element: added.kind === 'list' && added.items.length === 1 ? added.items[0]! : added, at: term };
  }
  const list = beforePush(term);
  const push = term.kind === 'name' ? (term.variable?.mutations[0] as Call) : undefined;
  const precedes = list && push && push.end <= term.start && push.enclosure === term.enclosure;
  return precedes ? { list, element: push.args[0]!, at: push } : undefined;
}

/** `list.includes(x) ? list : [...list, x]` */
function eitherIn([test, whenTrue, whenFalse]: Term[], callback: Callback): Edit | undefined {
  const membership = membershipTest(test!, callback);
  if (!membership) return undefined;
  const [same, longer] = membership.includes ? [whenTrue!, whenFalse!] : [whenFalse!, whenTrue!];
  const [kept, edit] = [storedTerm(same, callback), arrayEditIn(longer, callback)];
  return kept && edit && edit.guard === test && isSameField(kept, edit.old) ? { ...edit, guard: undefined } : undefined;
}

function removalIn(call: Call, callback: Callback): Edit | undefined {
  const old = receiverOf(call) && storedTerm(receiverOf(call)!, callback);
  if (!old) return undefined;
  const [fn] = call.args;
  const item =
    fn?.kind === 'function' && fn.parameters.length === 1 && fn.steps.length === 1 && fn.parameters[0]!.variable;
  const test = item ? fn.returns[0] : undefined;
  const isItem = (term: Term): boolean => term.kind === 'name' && term.variable === item;
  const sides =
    test?.kind === 'operation' && test.operator === '!==' && test.operands.some(isItem) ? test.operands : [];
  const element = sides.find((side) => !someWithin(side, isItem));
  if (!element) throw new IsNeeded('It filters by more than "not this value", which is all that arrayRemove() can do.');
  checkElement(element, callback);
  return { old, transform: 'arrayRemove', amounts: [{ sign: 1, term: element }] };
}

/** JavaScript compares objects by identity, and Firestore by value. */
function checkElement(element: Term, callback: Callback): void {
  const value = callback.valueOf(element);
  const isComputed = (part: Term): boolean => part.kind === 'call' || part.kind === 'definition' || !!part.awaited;
  const written = throughNames(element);
  const isObject =
    ['object', 'list', 'reference', 'instance'].includes(value.kind) || (written.kind === 'call' && written.isNew);
  if (isObject || isSpread(element) || isLiteral(element, undefined) || someWithin(element, isComputed))
    throw new IsNeeded('The element may not be one plain value, and Firestore compares objects differently.');
  if (callback.dependsOnRead(element)) throw new IsNeeded('The element depends on what is read.');
}

function isSameField(a: StoredTerm, b: StoredTerm): boolean {
  return isSameDocument(a.snapshot.reference, b.snapshot.reference) && haveSameItems(a.field, b.field);
}
