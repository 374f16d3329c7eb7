// Who gets as far as a call, going by the checks on the way.
import { enclosuresOf, someWithin, stepsWithin } from '../../facts/navigate';
import type { Call, FunctionTerm, Step, Term } from '../../facts/terms';
import { cached, memoized } from '../../workspace/memo';
import type { TextFile } from '../../workspace/text';
import { evaluate } from '../interpret/evaluate';
import type { Frame } from '../interpret/frame';
import { storedOrigin } from '../interpret/provenance';
import { optionsOf, stringOf } from '../interpret/values';
import {
  PEOPLE_COLLECTION,
  ROLE_CHECK,
  STAFF_CHECK,
  STAFF_FLAG,
  STAFF_PATH,
  STAFF_ROLE,
  USER_ID_NAME,
} from '../known-names';
import { actorIn } from './actor';
import type { Test } from './guards';
import type { Position } from './visits';

export interface Access {
  isForStaff: boolean;
  /** The collections in which the acting user has to own a document, unless that user is on the staff. */
  owned: string[];
}

/** The collections whose owners pass a test, as the staff may. Undefined if anyone may pass it. */
type Passers = string[] | undefined;

/**
 * `if (!isAdmin(uid)) throw`, `await requireAdmin(request)` or `if (post.authorId !== uid) throw`. The call that
 * registers the entry point may name a check as its middleware.
 */
export function accessOn(registration: Call | undefined, positions: Position[], tests: Test[]): Access {
  const checksBefore = ({ call }: Position): boolean => firstCheckIn(call.owner) < call.start;
  const passers = tests.map(({ term, outcome, frame }) =>
    outcome === undefined ? undefined : passersOf(term, outcome, frame),
  );
  return {
    isForStaff:
      passers.some((owned) => owned?.length === 0) ||
      positions.some(checksBefore) ||
      !!registration?.args.some(isForBackOffice),
    owned: [...passers, ...(tests.length ? positions.flatMap(passersOfInnerChecks) : [])].flatMap(
      (owned) => owned ?? [],
    ),
  };
}

function passersOfInnerChecks({ call, frame }: Position): Passers[] {
  return innerChecksBefore(call, frame.module.facts.file).map((check) => passersOf(check, false, frame));
}

const conditions = new WeakMap<Term, string[]>();

/** `if (id) { if (stored.ownerId !== uid) throw }`, before a call that is itself under `if (id)`. */
function innerChecksBefore(call: Call, file: TextFile): Term[] {
  const earlier = innerChecksIn(call.owner).filter((check) => check.end < call.start);
  const around = earlier.length ? conditionsOf(call, file) : [];
  return earlier.filter((check) => conditionsOf(check, file).every((one) => around.includes(one)));
}

function conditionsOf(term: Term, file: TextFile): string[] {
  return cached(conditions, term, () =>
    enclosuresOf(term).flatMap((one) =>
      one.kind === 'branch' && one.decision.test ? `${one.arm} ${file.slice(one.decision.test)}` : [],
    ),
  );
}

/** The comparisons with an ID, in a function's branches, on which it ends. */
const innerChecksIn = memoized((fn: FunctionTerm): Term[] => {
  const ends = ({ body }: Step): boolean => ['return', 'throw'].includes(body.at(-1)?.form ?? '');
  const hasId = (test: Term): boolean => someWithin(test, (term) => USER_ID_NAME.test(nameOf(term)));
  return stepsWithin(fn)
    .filter((step) => step.form === 'if' && step.terms[0]!.enclosure && ends(step))
    .map(({ terms }) => terms[0]!)
    .filter(hasId);
});

const firstCheckIn = memoized(({ calls }: FunctionTerm): number => {
  const checks = calls.filter(
    (call) =>
      (ROLE_CHECK.test(nameOf(call)) || (call.parent?.kind === 'step' && STAFF_CHECK.test(nameOf(call)))) &&
      isStaffTest(call),
  );
  return Math.min(...checks.map((check) => check.start));
});

function passersOf(term: Term, outcome: boolean, frame: Frame): Passers {
  if (term.kind !== 'operation') return outcome && isStaffTest(term) ? [] : undefined;
  const { operator, operands } = term;
  if (operator === '!') return passersOf(operands[0]!, !outcome, frame);
  if (operator === '&&' || operator === '||') {
    const each = operands.map((operand) => passersOf(operand, outcome, frame));
    if (operator === (outcome ? '&&' : '||')) return each.find(Boolean);
    return each.every((one) => one !== undefined) ? each.flat() : undefined;
  }
  if (!/^[!=]==?$/.test(operator) || operator.startsWith('=') !== outcome) return undefined;
  const [subject, expected] = operands as [Term, Term];
  if (expected.kind !== 'literal') return ownersIn(subject, expected, frame) ?? ownersIn(expected, subject, frame);
  if (expected.value === true) return passersOf(subject, true, frame);
  return isStaffRole(expected) ? [] : undefined;
}

/** A stored field that has to equal the acting user's ID lets one person through. */
function ownersIn(field: Term, user: Term, frame: Frame): Passers {
  if (!USER_ID_NAME.test(nameOf(user)) || !actorIn(evaluate(user, frame))) return undefined;
  const collections = optionsOf(evaluate(field, frame)).flatMap(
    (value) => stringOf(storedOrigin(value)?.snapshot.reference.segments.at(-2)) ?? [],
  );
  return collections.length ? collections : undefined;
}

function isStaffTest(term: Term): boolean {
  // A bare `admin` is the SDK.
  if (term.kind === 'function' || (term.kind === 'name' && term.name === 'admin')) return false;
  // `roles.includes('admin')`, `requireAuth(context, ['admin'])`
  const roles = term.kind === 'call' ? term.args.flatMap(itemsOf).filter(({ kind }) => kind === 'literal') : [];
  if (roles.some((role) => role.kind === 'literal' && PEOPLE_COLLECTION.test(String(role.value)))) return false;
  return (
    STAFF_FLAG.test(nameOf(term)) || STAFF_CHECK.test(nameOf(term)) || (roles.length > 0 && roles.every(isStaffRole))
  );
}

/** A route's path, or its middleware. */
function isForBackOffice(term: Term): boolean {
  return term.kind === 'literal' ? STAFF_PATH.test(String(term.value)) : itemsOf(term).some(isStaffTest);
}

function isStaffRole(term: Term): boolean {
  return term.kind === 'literal' && STAFF_ROLE.test(String(term.value));
}

function itemsOf(term: Term): Term[] {
  return term.kind === 'list' ? term.items : [term];
}

function nameOf(term: Term): string {
  return ('name' in term && term.name) || '';
}
