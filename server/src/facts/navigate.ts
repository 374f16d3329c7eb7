import type { Span } from '../workspace/text';
import type { Call, Enclosure, FunctionTerm, Loop, Member, Operation, Step, Term, Variable } from './terms';

/** Ends the search where names stand for each other. */
const MAX_ALIASES = 32;

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** With the parentheses, casts and `await` around it. */
export function outerSpan(term: Term): Span {
  return term.outer ?? term;
}

/** Outermost first. */
export function enclosuresOf(term: Term): Enclosure[] {
  const enclosures: Enclosure[] = [];
  for (let one = term.enclosure; one; one = one.outer) enclosures.push(one);
  return enclosures.reverse();
}

/** Outermost first. */
export function loopsAround(term: Term): Loop[] {
  return enclosuresOf(term).filter((enclosure) => enclosure.kind === 'loop');
}

/** Whether two terms of one function lie in different arms of one decision. */
export function areExclusive(a: Term, b: Term): boolean {
  const armsOfA = enclosuresOf(a).filter((enclosure) => enclosure.kind === 'branch');
  return enclosuresOf(b).some(
    (one) => one.kind === 'branch' && armsOfA.some((other) => other.decision === one.decision && other.arm !== one.arm),
  );
}

export function mayPrecede(first: Term, second: Term): boolean {
  const sharesLoop = loopsAround(first).some((loop) => loopsAround(second).includes(loop));
  return sharesLoop || (first.end <= second.end && !areExclusive(first, second));
}

/** How a pass of a loop ends once it has got to a term, if not by going round again. */
export function exitAfter(term: Term, loop: Loop): Loop['exit'] {
  const around = enclosuresOf(term);
  return around.slice(around.indexOf(loop)).findLast(({ exit }) => exit)?.exit;
}

export function isInCatch(term: Term): boolean {
  const isCatchCallback = term.owner.parent?.kind === 'call' && term.owner.parent.name === 'catch';
  return (
    isCatchCallback ||
    enclosuresOf(term).some((one) => one.kind === 'branch' && one.decision.form === 'try' && one.arm === 1)
  );
}

export function isModuleBody(fn: FunctionTerm): boolean {
  return fn.owner === fn;
}

/** The outermost function around a term, or the module's body if there is none. */
export function topFunctionOf(term: Term): FunctionTerm {
  let fn = term.owner;
  while (!isModuleBody(fn.owner)) fn = fn.owner;
  return fn;
}

export function stepOf(term: Term): Step | undefined {
  let { parent } = term;
  while (parent && parent.kind !== 'step') parent = parent.parent;
  return parent;
}

/** Whether other files may use it. */
export function isSeenOutside({ exportedAs, isShared }: Variable): boolean {
  return !!exportedAs || !!isShared;
}

/** The value of a variable that is defined once and never changed. */
export function soleValue(variable: Variable | undefined): Term | undefined {
  return variable?.definitions.length === 1 && !variable.mutations.length ? variable.definitions[0]!.value : undefined;
}

/** Looks through variables that only give a name to another term. */
export function throughNames(term: Term): Term {
  for (let steps = 0; term.kind === 'name' && steps < MAX_ALIASES; steps++) {
    const value = soleValue(term.variable);
    if (!value) break;
    term = value;
  }
  return term;
}

/** The module that a term is imported from. An import is a member of its module. */
export function moduleOf(term: Term): string | undefined {
  const holder = term.kind === 'member' ? throughNames(term.object) : undefined;
  return holder?.kind === 'module' ? holder.specifier : undefined;
}

/** The call `term.name(...)`, if that is how the term is used. */
export function methodCallOn(term: Term): Call | undefined {
  const member = term.parent;
  if (member?.kind !== 'member' || member.object !== term) return undefined;
  return member.parent?.kind === 'call' && member.parent.callee === member ? member.parent : undefined;
}

export function isOnWindow({ object }: Member): boolean {
  return object.kind === 'name' && object.name === 'window' && !object.variable;
}

export function receiverOf(call: Call): Term | undefined {
  return call.callee.kind === 'member' ? call.callee.object : undefined;
}

/** Whether a `?.` on the way to a term may skip it. Parentheses end a chain. */
export function isInOptionalChain(term: Term): boolean {
  if (term.outer) return false;
  return term.kind === 'call'
    ? isInOptionalChain(term.callee)
    : term.kind === 'member' && (!!term.isOptional || isInOptionalChain(term.object));
}

export function isSpread(term: Term): term is Operation {
  return term.kind === 'operation' && term.operator === '...';
}

export function isLiteral(term: Term | undefined, value: unknown): boolean {
  return term?.kind === 'literal' && term.value === value;
}

/** The terms that a term's value is computed from. A function's body is not among them. */
export function childrenOf(term: Term): Term[] {
  switch (term.kind) {
    case 'member':
      return term.key ? [term.object, term.key] : [term.object];
    case 'call':
      return [term.callee, ...term.args];
    case 'operation':
      return term.operands;
    case 'object':
      return term.entries.flatMap((entry) => (entry.key ? [entry.key, entry.value] : [entry.value]));
    case 'list':
      return term.items;
    case 'element':
      return [term.list];
    case 'definition':
      return term.target ? [term.target, term.value] : [term.value];
    default:
      return [];
  }
}

export function someWithin(term: Term, test: (term: Term) => boolean): boolean {
  return test(term) || childrenOf(term).some((child) => someWithin(child, test));
}

/** Every term whose value may depend on the given ones: upward through expressions, and onward through variables. */
export function dependentsOf(sources: Term[], isPassedUp: (term: Term) => boolean = () => true): Set<Term> {
  const found = new Set(sources);
  for (const term of found) {
    if (term.parent && term.parent.kind !== 'step' && isPassedUp(term)) found.add(term.parent);
    const variable = term.kind === 'definition' ? term.variable : term.kind === 'call' ? term.mutates : undefined;
    for (const reference of variable?.references ?? []) found.add(reference);
  }
  return found;
}

/** The terms themselves, their parts, and the values of the names among them. */
export function sourcesOf(terms: Term[]): Set<Term> {
  const found = new Set(terms);
  for (const term of found) {
    const named = term.kind === 'name' && soleValue(term.variable);
    for (const part of named ? [named] : childrenOf(term)) found.add(part);
  }
  return found;
}

/** A function's statements at every depth, without those of nested functions. */
export function stepsWithin({ steps }: FunctionTerm): Step[] {
  const all: Step[] = [];
  const add = (step: Step): void => {
    all.push(step);
    step.body.forEach(add);
    step.otherwise?.forEach(add);
  };
  steps.forEach(add);
  return all;
}
