import { dependentsOf, isLiteral, methodCallOn, receiverOf, someWithin } from '../../facts/navigate';
import type { Call, FunctionTerm, Step, Term } from '../../facts/terms';
import { evaluate } from '../interpret/evaluate';
import type { Frame } from '../interpret/frame';
import { frameFor } from '../interpret/variables';
import type { Value } from '../interpret/values';
import { WRITE_METHODS } from '../sdk';
import { beforePush, membershipTest } from './array-edits';
import { existenceTest } from './stored-terms';
import { IsNeeded } from './verdict';

/** A transaction's callback, and which of its terms depend on what it reads. */
export interface Callback {
  frame: Frame;
  reads: Call[];
  dependsOnRead(term: Term): boolean;
  valueOf(term: Term): Value;
}

/** The callback's statements, sorted by what they do. */
export interface Outline {
  kept: Step[];
  writes: Call[];
  returns?: Term;
  guard?: { snapshot: Value; whenMissing: Step[] };
  /** A test that skips the write when an array holds an element already. */
  unlessIncluded?: Term;
  /** It ends in a `catch()` of its own. */
  catches?: boolean;
}

export const DECIDES = 'What the transaction reads decides what it does, and increment() would lose that check.';
const ESCAPES = 'The value that it reads is returned or used elsewhere, and after increment() that value is not known.';

export function callbackOf(frame: Frame): Callback {
  const parameter = frame.fn.parameters[0]?.variable;
  const calls = (parameter?.references ?? []).map(methodCallOn);
  const isPlain = (call: Call | undefined): call is Call =>
    !!call && (isRead(call) || WRITE_METHODS.has(call.name ?? ''));
  if (!calls.every(isPlain)) throw new IsNeeded('The transaction is passed on to other code, which may depend on it.');

  const reads = calls.filter(isRead);
  const received = reads.flatMap((read) => continuationOf(read)?.parameters.slice(0, 1) ?? []);
  const dependents = dependentsOf([...reads, ...received]);
  const inlined = new Set([frame.fn, ...reads.map(continuationOf)]);
  if (![...dependents, ...calls].every((term) => inlined.has(term.owner))) throw new IsNeeded(ESCAPES);
  return {
    frame,
    reads,
    dependsOnRead: (term) => dependents.has(term),
    valueOf: (term) => evaluate(term, frameFor(term.owner, frame)),
  };
}

export function outlineOf(callback: Callback): Outline {
  const outline: Outline = { kept: [], writes: [] };
  let hasComputed = false;
  const isTooLate = (): boolean =>
    !!(outline.guard ?? outline.unlessIncluded) || outline.writes.length > 0 || hasComputed;

  function addSteps(steps: Step[]): void {
    for (const [index, step] of steps.entries()) {
      const [term] = step.terms;
      if (step.form === 'if') return addGuard(step, steps.slice(index + 1));
      if (step.form === 'declaration') addDeclaration(step);
      else if (term && isWrite(term, callback) && (step.form === 'expression' || step.form === 'return'))
        outline.writes.push(term);
      else if (step.form === 'return') return addReturn(term);
      else if (step.form === 'expression' && (callback.reads.includes(term as Call) || isGuardedPush(term))) continue;
      else addStatement(step);
      if (step.form === 'return') return;
    }
  }

  function isGuardedPush(term: Term | undefined): boolean {
    const list = term?.kind === 'call' && term.name === 'push' && receiverOf(term);
    return !!outline.unlessIncluded && !!list && !!beforePush(list) && callback.dependsOnRead(list);
  }

  function addDeclaration(step: Step): void {
    const [dependent, others] = [true, false].map((wanted) =>
      step.terms.filter((term) => callback.dependsOnRead(term) === wanted),
    );
    if (dependent!.length && others!.length)
      throw new IsNeeded('One statement declares both what is read and other things. Split it first.');
    if (dependent!.length) {
      const isInert = (term: Term): boolean =>
        term.kind !== 'definition' ||
        (term.variable?.definitions.length === 1 &&
          (!term.variable.mutations.length || !!beforePush(term.variable.references[0]!)));
      if (!step.terms.every(isInert))
        throw new IsNeeded('What it reads is changed step by step, which may be more than adding.');
      if (step.terms.some((term) => someWithin(term, (part) => isForeignCall(part, callback))))
        throw new IsNeeded(reasonForCall(step, callback));
      hasComputed ||= step.terms.some((term) => callback.valueOf(term).kind !== 'snapshot');
      return;
    }
    const acts = step.terms.some((term) =>
      someWithin(term, (part) => part.kind === 'call' && !isBuilder(part, callback)),
    );
    if (acts && isTooLate())
      throw new IsNeeded('It does other work between its read and its commit, whose order would change.');
    outline.kept.push(step);
  }

  function addStatement(step: Step): void {
    const [term] = step.terms;
    if (step.form !== 'expression' || !term) throw new IsNeeded(DECIDES);
    if (callback.dependsOnRead(term)) throw new IsNeeded(ESCAPES);
    if (isTooLate() || someWithin(term, (part) => isWrite(part, callback))) {
      throw new IsNeeded('It does other work between its read and its commit, whose order would change.');
    }
    outline.kept.push(step);
  }

  function addReturn(term: Term | undefined): void {
    if (term?.kind === 'call' && term.name === 'catch' && receiverOf(term)) {
      outline.catches = true;
      return addReturn(receiverOf(term));
    }
    const read =
      term?.kind === 'call' && term.name === 'then'
        ? callback.reads.find((one) => one === receiverOf(term))
        : undefined;
    const continuation = read && continuationOf(read);
    if (continuation) return addSteps(continuation.steps);
    if (term?.kind === 'call' && callback.frame.module.facts.file.slice(term.callee) === 'Promise.resolve')
      return addReturn(term.args[0]);
    if (!term || isLiteral(term, undefined)) return;
    if (term.kind !== 'literal')
      throw new IsNeeded(callback.dependsOnRead(term) ? ESCAPES : 'It returns a value that is worked out inside it.');
    if (outline.unlessIncluded) throw new IsNeeded(DECIDES);
    outline.returns = term;
  }

  function addGuard(step: Step, rest: Step[]): void {
    const followedBy = (arm: Step[] = []): Step[] =>
      ['return', 'throw'].includes(arm.at(-1)?.form ?? '') ? arm : [...arm, ...rest];
    const arms = (isTrue: boolean): [Step[], Step[]] =>
      isTrue
        ? [followedBy(step.body), followedBy(step.otherwise)]
        : [followedBy(step.otherwise), followedBy(step.body)];
    const [test] = step.terms as [Term];
    const existence = outline.guard ? undefined : existenceTest(test, callback);
    const membership = membershipTest(test, callback);
    if (outline.writes.length || outline.unlessIncluded || !(existence ?? membership)) throw new IsNeeded(DECIDES);

    const [goesOn, skips] = arms(existence ? existence.exists : !membership!.includes);
    if (existence) outline.guard = { snapshot: existence.snapshot, whenMissing: skips };
    else if (skips.every((one) => one.form === 'return' && !one.terms.length)) outline.unlessIncluded = test;
    else throw new IsNeeded(DECIDES);
    addSteps(goesOn);
  }

  addSteps(callback.frame.fn.steps);
  return outline;
}

export function isWrite(term: Term, callback: Callback): term is Call {
  const receiver = term.kind === 'call' ? receiverOf(term) : undefined;
  const isOnTransaction = receiver?.kind === 'name' && receiver.variable === callback.frame.fn.parameters[0]?.variable;
  return isOnTransaction && term.kind === 'call' && !isRead(term);
}

function isRead({ name }: Call): boolean {
  return name === 'get' || name === 'getAll';
}

/** The function in `read.then(function)`. */
function continuationOf(read: Call): FunctionTerm | undefined {
  const then = methodCallOn(read);
  const [fn, onError] = then?.name === 'then' ? then.args : [];
  return fn?.kind === 'function' && !onError ? fn : undefined;
}

/** A call that a statement about to be dropped makes, other than to look at a snapshot or build a value. */
function isForeignCall(term: Term, callback: Callback): boolean {
  if (term.kind !== 'call' || callback.reads.includes(term) || isBuilder(term, callback)) return false;
  const receiver = receiverOf(term);
  if (!receiver) return true;
  if (['filter', 'concat', 'includes'].includes(term.name ?? '')) return !callback.dependsOnRead(receiver);
  const isAllReads =
    term.name === 'all' &&
    term.args[0]?.kind === 'list' &&
    term.args[0].items.every((item) => callback.reads.includes(item as Call));
  return !isAllReads && callback.valueOf(receiver).kind !== 'snapshot';
}

function reasonForCall(step: Step, callback: Callback): string {
  const coerces = step.terms.some((term) =>
    someWithin(
      term,
      (part) =>
        part.kind === 'call' && /^(Number|parseInt|parseFloat)$/.test(part.name ?? '') && callback.dependsOnRead(part),
    ),
  );
  return coerces
    ? 'It converts the stored value to a number, and increment() would overwrite a value that is not one.'
    : 'It computes more than the old value plus an amount.';
}

/** A call that only makes a reference, a transform or a date. */
function isBuilder(call: Call, callback: Callback): boolean {
  if (call.awaited) return false;
  const isDate = (call.name === 'Date' || call.name === 'now') && !call.args.length;
  return isDate || ['reference', 'database', 'transform'].includes(callback.valueOf(call).kind);
}
