import { enclosuresOf, someWithin } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import { evaluate } from '../interpret/evaluate';
import type { Frame } from '../interpret/frame';
import { findInput } from '../interpret/provenance';
import { exactList, numberOf, type Value } from '../interpret/values';
import { KEY_PROPERTIES } from '../known-names';
import { isClock } from './rising';
import type { Entry, WriteTrace } from './traces';
import type { Position } from './visits';

/** A condition on the way to a call. */
export interface Test {
  term: Term;
  frame: Frame;
  /** What it has come out as when the call runs. Undefined for a `switch`. */
  outcome?: boolean;
}

export function testsOn(positions: Position[]): Test[] {
  return positions.flatMap(({ call, frame }) =>
    enclosuresOf(call).flatMap((one) => {
      if (one.kind !== 'branch' || !one.decision.test) return [];
      return [{ term: one.decision.test, frame, outcome: one.decision.form === 'test' ? one.arm === 0 : undefined }];
    }),
  );
}

/** `if (event.key === 'Enter')` */
export function isForOneKey({ term }: Test): boolean {
  return someWithin(
    term,
    (part) => (part.kind === 'member' || part.kind === 'name') && KEY_PROPERTIES.has(part.name ?? ''),
  );
}

/** `if (now - last < 200) return` */
export function throttleIn({ term, frame }: Test): Entry['cap'] {
  if (term.kind !== 'operation') return undefined;
  if (['!', '&&', '||'].includes(term.operator))
    return term.operands.map((operand) => throttleIn({ term: operand, frame })).find(Boolean);
  if (!['<', '<=', '>', '>='].includes(term.operator)) return undefined;
  const values = term.operands.map((operand) => evaluate(operand, frame));
  const milliseconds = values.map(numberOf).find(Boolean);
  const isElapsed = (value: Value): boolean =>
    value.kind === 'opaque' &&
    value.origin.from === 'operation' &&
    value.origin.operator === '-' &&
    !!findInput(value, isClock);
  return milliseconds && values.some(isElapsed)
    ? { seconds: milliseconds / 1000, place: frame.module.facts.file.place(term) }
    : undefined;
}

export function strongestGuard(tests: Test[]): Entry['guard'] {
  const guards = tests
    .filter((test) => isForMissing(test.term, test.outcome) || !isFormality(operandsOf(test.term, test.frame)))
    .map(guardIn);
  const strongest =
    guards.find((guard) => guard.kind === 'changed') ?? guards.find((guard) => guard.kind === 'stored') ?? guards[0];
  return strongest && { ...strongest, fields: guards.flatMap((guard) => guard.fields) };
}

/** `if (!stored.done) update({ done: true })` happens once, however often the code around it runs. */
export function settlesItsGuard({ route, payload }: WriteTrace): boolean {
  const tested = route.entry.guard?.fields ?? [];
  return payload.fields.some((field) => !field.rewrites && !field.isAlwaysTransform && tested.includes(field.path[0]!));
}

/** The arm of `if (!snapshot.exists())` that runs when the document is not there. */
function isForMissing(term: Term, outcome: boolean | undefined): boolean {
  if (term.kind === 'operation' && term.operator === '!' && outcome !== undefined)
    return isForMissing(term.operands[0]!, !outcome);
  return outcome === false && 'name' in term && term.name === 'exists';
}

/** A check that a trigger's or a listener's document is there at all lets every change through. */
function isFormality(value: Value): boolean {
  if (value.kind === 'list') return value.isExact && value.items.every((item) => isFormality(item()));
  if (value.kind === 'object') return true;
  if (value.kind === 'snapshot') return value.read?.side === 'after' || value.read?.mode === 'listen';
  if (value.kind !== 'opaque') return false;
  const { origin, name } = value;
  if (origin.from === 'stored') return !origin.field.length && isFormality(origin.snapshot);
  return (
    name === 'exists' &&
    (origin.from === 'member' ? isFormality(origin.object) : origin.from === 'call' && isFormality(origin.callee))
  );
}

function guardIn({ term, frame }: Test): NonNullable<Entry['guard']> {
  const sides = new Set<string | undefined>();
  const fields: string[] = [];
  findInput(operandsOf(term, frame), (input) => {
    if (input.kind === 'opaque' && input.origin.from === 'stored') {
      sides.add(input.origin.snapshot.read?.side);
      fields.push(...input.origin.field.slice(0, 1));
    } else if (input.kind === 'snapshot' || input.kind === 'results') sides.add(undefined);
    return false;
  });
  const kind = sides.has('before') && sides.has('after') ? 'changed' : sides.size ? 'stored' : 'other';
  return { kind, place: frame.module.facts.file.place(term), fields };
}

/** `a && b` evaluates to `b` alone, but as a test it depends on both. */
function operandsOf(term: Term, frame: Frame): Value {
  if (term.kind !== 'operation' || !['!', '&&', '||'].includes(term.operator)) return evaluate(term, frame);
  return exactList(term.operands.map((operand) => () => operandsOf(operand, frame)));
}
