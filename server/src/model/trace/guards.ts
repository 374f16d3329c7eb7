import { enclosuresOf, isLiteral, someWithin, sourcesOf, throughNames } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import { cached, memoized, once } from '../../workspace/memo';
import type { Place } from '../../workspace/text';
import { evaluate } from '../interpret/evaluate';
import type { Frame } from '../interpret/frame';
import { findInput, storedOrigin } from '../interpret/provenance';
import { exactList, type Read, type Snapshot, type Value } from '../interpret/values';
import { KEY_PROPERTIES, PLAIN_TEST_NAMES } from '../known-names';
import type { Entry, WriteTrace } from './traces';
import type { Position } from './visits';

/** A condition on the way to a call. */
export interface Test {
  term: Term;
  frame: Frame;
  /** What it has come out as when the call runs. Undefined for a `switch`. */
  outcome?: boolean;
  /** For a `switch`, the text that it has come out as. */
  label?: string;
}

type Side = Read['side'];

/** The stored data that a test looks at. */
interface Tested {
  sides: Set<Side>;
  fields: string[];
  isFormality: boolean;
  isOnFieldsAlone: boolean;
  place: Place;
}

/** One test stands before all the calls that follow it. */
const testedIn = memoized<Frame, Map<Term, Tested>>(() => new Map());

export function testsOn(positions: Position[]): Test[] {
  const tests: Test[] = [];
  for (const { call, frame } of positions) {
    for (const one of enclosuresOf(call)) {
      if (one.kind !== 'branch' || !one.decision.test) continue;
      const outcome = one.decision.form === 'test' ? one.arm === 0 : undefined;
      tests.push({ term: one.decision.test, frame, outcome, label: one.label });
    }
  }
  return tests;
}

/** `if (event.key === 'Enter')` */
export function isForOneKey({ term }: Test): boolean {
  return someWithin(
    term,
    (part) => (part.kind === 'member' || part.kind === 'name') && KEY_PROPERTIES.has(part.name ?? ''),
  );
}

/** `if (request.method === 'GET')`, or that `case`. */
export function isForGet({ term, outcome, label }: Test): boolean {
  const isMethod = (one: Term | undefined): boolean => !!one && 'name' in one && one.name === 'method';
  if (term.kind !== 'operation') return label === 'GET' && isMethod(term);
  const [subject, expected] = term.operands;
  return isMethod(subject) && isLiteral(expected, 'GET') && term.operator.startsWith('=') === outcome;
}

/** The state before a change may be tested in one statement, and the state after it in the next. */
export function strongestGuard(tests: Test[]): Entry['guard'] {
  const guards = tests.flatMap(({ term, frame, outcome }) => {
    const tested = cached(testedIn(frame), term, () => storedDataIn(term, frame));
    return !tested.isFormality || isForMissing(term, outcome) ? tested : [];
  });
  const looksAt = (side: Side): Tested | undefined => guards.find(({ sides }) => sides.has(side));
  const comparing = looksAt('after') && looksAt('before');
  const strongest = comparing ?? guards.find(({ sides }) => sides.size) ?? guards[0];
  return (
    strongest && {
      kind: comparing ? 'changed' : strongest.sides.size ? 'stored' : 'other',
      place: strongest.place,
      fields: guards.flatMap((guard) => guard.fields),
      // A test of the state before alone may hold just once.
      isOnFieldsAlone: guards.every(
        ({ isOnFieldsAlone, sides }) => isOnFieldsAlone && (sides.has('after') || !sides.has('before')),
      ),
    }
  );
}

/** `if (!stored.done) update({ done: true })` happens once, however often the code around it runs. */
export function settlesItsGuard({ route, payload }: WriteTrace): boolean {
  const tested = route.entry.guard?.fields ?? [];
  return payload.fields.some((field) => !field.rewrites && !field.isAlwaysTransform && tested.includes(field.path[0]!));
}

/** The arm of `if (!snapshot.exists())` or `if (!data)` that runs when something is not there. */
function isForMissing(term: Term, outcome: boolean | undefined): boolean {
  if (term.kind !== 'operation' || outcome === undefined) return outcome === false;
  if (term.operator === '!') return isForMissing(term.operands[0]!, !outcome);
  return ['&&', '||'].includes(term.operator) && term.operands.some((operand) => isForMissing(operand, outcome));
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

function storedDataIn(term: Term, frame: Frame): Tested {
  const operands = operandsOf(term, frame);
  const sides = new Set<Side>();
  const fields: string[] = [];
  findInput(operands, (input) => {
    const stored = storedOrigin(input);
    if (stored) {
      sides.add(stored.snapshot.read?.side);
      fields.push(...stored.field.slice(0, 1));
    } else if (input.kind === 'snapshot' || input.kind === 'results') sides.add(undefined);
    return false;
  });
  return {
    sides,
    isFormality: isFormality(operands),
    isOnFieldsAlone: isOnWatchedFields(operands) && isPlainTest(term),
    place: frame.module.facts.file.place(term),
    fields,
  };
}

function isOnWatchedFields(tested: Value): boolean {
  const isWatched = ({ read }: Snapshot): boolean => read?.mode === 'trigger' || read?.mode === 'listen';
  const isOther = (input: Value): boolean => {
    if (input.kind === 'snapshot') return !isWatched(input);
    if (input.kind !== 'opaque') return !['constant', 'list', 'choice'].includes(input.kind);
    const { origin, name, id, module } = input;
    if (origin.from === 'stored') return !isWatched(origin.snapshot);
    return origin.from !== 'operation' && !PLAIN_TEST_NAMES.has(name) && id !== module;
  };
  return !findInput(tested, isOther);
}

/** What a helper returns shows only a part of what it tests, and a copy may lack some fields. */
function isPlainTest(test: Term): boolean {
  return [...sourcesOf([test])].every((term) =>
    term.kind === 'call'
      ? PLAIN_TEST_NAMES.has(term.name ?? '')
      : term.kind !== 'operation' || term.operator !== 'rest',
  );
}

/** `a && b` evaluates to `b` alone, but as a test it depends on both. */
function operandsOf(test: Term, frame: Frame): Value {
  const term = throughNames(test);
  const isLogical = term.kind === 'operation' && ['!', '&&', '||'].includes(term.operator);
  if (!isLogical || term.owner !== test.owner || term.start > test.start) return evaluate(test, frame);
  return exactList(term.operands.map((operand) => once(() => operandsOf(operand, frame))));
}
