import { throughNames } from '../../facts/navigate';
import type { Member, Name, Term } from '../../facts/terms';
import { BUILT_IN_COLLECTIONS, REFERENCE_NAME } from '../known-names';
import { HANDLE_NAMES, HANDLE_TYPES, WRITE_METHODS, WRITE_NAMES } from '../sdk';
import { Mark, type Marks } from './marks';

const SEED_NAMES = [...HANDLE_NAMES, ...HANDLE_TYPES.keys(), ...WRITE_NAMES.filter((name) => !isCommonName(name))];
// A name that is no part of a path, a common name after a dot, or a clause whose field the text does not give.
const SEED_TEXT = new RegExp(
  String.raw`(?<![\w/-])(?:${SEED_NAMES.join('|')})\b|[.'"]\s*(?:${WRITE_NAMES.filter(isCommonName).join('|')})\b|\b(?:where|orderBy)\s*\((?!\s*['"])`,
);
const COMMENT_LINE = /^[ \t]*(?:\/\/.*|\/?\*[^(/\r\n]*$)/gm;

/** False for code that only speaks of Firestore, or only imports a clause or a type of data. */
export function mayHoldSeed(code: string): boolean {
  return SEED_TEXT.test(code.replace(COMMENT_LINE, ''));
}

/** Marks what may make a reference, a batch or a snapshot, or is declared to be one. */
export function seedHandles(marks: Marks): void {
  for (const term of namedIn(marks, HANDLE_NAMES)) marks.mark(term, Mark.gives);
  // `event.data.ref` lies behind a name that mostly means plain data.
  for (const term of marks.facts.members.get('ref') ?? [])
    if (term.object.kind === 'member' && term.object.name === 'data') marks.mark(term, Mark.gives);
  for (const term of marks.facts.typed) {
    const { type } = term;
    if ((type?.kind === 'name' || type?.kind === 'member') && HANDLE_TYPES.has(type.name ?? ''))
      marks.mark(term, Mark.gives);
  }
}

/** Marks what may write. `set` and its like are common names, so they need a sign of Firestore around them. */
export function seedWrites(marks: Marks, handles: Marks): void {
  for (const term of namedIn(marks, WRITE_NAMES)) {
    if (!isCommonName(term.name ?? '') || (term.kind === 'member' && mayBeOnHandle(term, handles)))
      marks.mark(term, Mark.acts);
  }
}

function isCommonName(name: string): boolean {
  return WRITE_METHODS.has(name) || name === 'commit';
}

function namedIn({ facts }: Marks, names: string[]): (Member | Name)[] {
  const terms: (Member | Name)[] = [];
  for (const name of names)
    for (const uses of [facts.members.get(name), facts.globals.get(name)]) if (uses) terms.push(...uses);
  return terms;
}

function mayBeOnHandle({ object, parent }: Member, handles: Marks): boolean {
  const receiver = throughNames(object);
  const isBuiltIn =
    receiver.kind === 'member'
      ? BUILT_IN_COLLECTIONS.has(receiver.name ?? '')
      : receiver.kind === 'call' && !!receiver.isNew && receiver.callee.kind === 'name' && !receiver.callee.variable;
  if (isBuiltIn) return false;
  const isGiven = (term: Term | undefined): boolean =>
    !!term && (((handles.terms.get(term) ?? 0) & Mark.gives) > 0 || isRef(term) || isRef(throughNames(term)));
  return isGiven(object) || (parent?.kind === 'call' && isGiven(parent.args[0])) || isUntypedParameter(receiver);
}

function isRef(term: Term): boolean {
  return (
    (term.kind === 'member' || term.kind === 'name') &&
    (REFERENCE_NAME.test(term.name ?? '') || (term.kind === 'member' && term.name === 'ref'))
  );
}

/** A callback's parameters are left out: what it is given is marked where it comes from. */
function isUntypedParameter(term: Term): boolean {
  if (term.kind === 'member' && term.object.kind === 'name' && term.object.name === '')
    return isUntypedParameter(throughNames(term.object));
  return (
    term.kind === 'parameter' &&
    term.owner.parent?.kind !== 'call' &&
    !(term.parent?.kind === 'definition' && term.parent.type)
  );
}
