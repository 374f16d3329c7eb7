import { isLiteral, receiverOf, someWithin } from '../../facts/navigate';
import type { Call, Step, Term } from '../../facts/terms';
import type { Value } from '../interpret/values';
import { beforePush, membershipTest } from './array-edits';
import { continuationOf, isWrite, type Callback } from './callback';
import { DECIDES, ESCAPES, NOT_AN_ADDITION, OTHER_WORK } from './reasons';
import { existenceTest } from './stored-terms';
import { IsNeeded } from './verdict';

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
    if (acts && isTooLate()) throw new IsNeeded(OTHER_WORK);
    outline.kept.push(step);
  }

  function addStatement(step: Step): void {
    const [term] = step.terms;
    if (step.form !== 'expression' || !term) throw new IsNeeded(DECIDES);
    if (callback.dependsOnRead(term)) throw new IsNeeded(ESCAPES);
    if (isTooLate() || someWithin(term, (part) => isWrite(part, callback))) {
      throw new IsNeeded(OTHER_WORK);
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
    : NOT_AN_ADDITION;
}

/** A call that only makes a reference, a transform or a date. */
function isBuilder(call: Call, callback: Callback): boolean {
  if (call.awaited) return false;
  const isDate = (call.name === 'Date' || call.name === 'now') && !call.args.length;
  return isDate || ['reference', 'database', 'transform'].includes(callback.valueOf(call).kind);
}
