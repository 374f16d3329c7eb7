import { enclosuresOf, someWithin, sourcesOf, stepsWithin } from '../../facts/navigate';
import type { FunctionTerm, Term } from '../../facts/terms';
import { haveSameItems } from '../../workspace/lists';
import { evaluate } from '../interpret/evaluate';
import type { WriteEffect } from '../interpret/outcome';
import { findInput, storedOrigin } from '../interpret/provenance';
import { isSameDocument, optionsOf, type Value } from '../interpret/values';
import { frameFor } from '../interpret/variables';
import type { Position } from '../trace/visits';
import { judgePayload, notesOn, type JudgedPayload } from './blind-write';
import type { Callback } from './callback';
import { NOT_AN_ADDITION, WRITES_BACK_MORE } from './reasons';
import { existenceTest } from './stored-terms';
import { IsNeeded, judged, type InPlace, type Needed } from './verdict';

/** The fields of the written document whose stored value a term may be. */
type StoredFields = (term: Term) => string[][];

/** Decides whether a read-modify-write outside a transaction can become a transform where it stands. */
export function judgeInPlace({ op, target, terms }: WriteEffect, { call, frame }: Position): InPlace | Needed {
  const valueOf = (term: Term): Value => evaluate(term, frameFor(term.owner, frame));
  const storedField = (value: Value): string[] | undefined => {
    const stored = storedOrigin(value);
    return stored && isSameDocument(stored.snapshot.reference, target) ? stored.field : undefined;
  };
  const storedFields: StoredFields = (term) =>
    optionsOf(valueOf(term)).flatMap((option) => {
      const field = storedField(option);
      return field ? [field] : [];
    });
  const dependsOnRead = (term: Term): boolean =>
    [...sourcesOf([term])].some((part) => findInput(valueOf(part), (input) => !!storedField(input)));
  const callback: Callback = { frame, reads: [], dependents: new Set(), valueOf, dependsOnRead };

  return judged(() => {
    const payload = judgePayload(op, target, terms, callback);
    if (!payload.sums.length) throw new IsNeeded(NOT_AN_ADDITION);
    if (payload.spread) throw new IsNeeded(WRITES_BACK_MORE);
    const tests = enclosuresOf(call).flatMap((one) => (one.kind === 'branch' && one.decision.test) || []);
    if (payload.method !== 'unchanged' && !tests.some((test) => existenceTest(test, callback)))
      throw new IsNeeded('It fails on a missing document, which a merge without the read would create.');
    checkNumbersGoNowhereElse(payload, call.owner, storedFields);
    if (payload.sums.some(({ transform }) => transform === 'increment'))
      checkSetsNoMarker(tests, call.owner, storedFields);
    return { kind: 'in-place', sums: payload.sums, notes: notesOn([payload]) };
  });
}

/** Two calls that both get past "already liked" now store the same number. With increments, both would count. */
function checkSetsNoMarker(tests: Term[], owner: FunctionTerm, storedFields: StoredFields): void {
  const tested = [...sourcesOf(tests)].flatMap(storedFields).map(([name]) => name);
  const setsTested = (term: Term): boolean =>
    term.kind === 'object' && term.entries.some(({ name }) => name && tested.includes(name.split('.')[0]));
  if (termsIn(owner).some((term) => someWithin(term, setsTested)))
    throw new IsNeeded('It tests a field that it also writes, and two calls that both pass that test would both add.');
}

/** A guard on the old number, or a use of the new one, would stay as racy as it is now. */
function checkNumbersGoNowhereElse(
  { sums, olds }: JudgedPayload,
  owner: FunctionTerm,
  storedFields: StoredFields,
): void {
  const numbers = olds.filter((_, index) => sums[index]!.transform === 'increment');
  const isOld = (term: Term): boolean =>
    storedFields(term).some((field) => numbers.some((old) => haveSameItems(old.field, field)));
  const consumed = sourcesOf(sums.map((sum) => sum.value));
  const holdsNumber = (term: Term): boolean =>
    isOld(term) || (term.kind === 'name' && [...sourcesOf([term])].some((part) => consumed.has(part) && isOld(part)));
  const isElsewhere = (term: Term): boolean => term.kind !== 'definition' && !consumed.has(term) && holdsNumber(term);
  if (termsIn(owner).some((term) => someWithin(term, isElsewhere)))
    throw new IsNeeded(
      'The number also decides something or is used elsewhere, and increment() would not protect that.',
    );
}

function termsIn(fn: FunctionTerm): Term[] {
  return [...stepsWithin(fn).flatMap((step) => step.terms), ...fn.nested.flatMap(termsIn)];
}
