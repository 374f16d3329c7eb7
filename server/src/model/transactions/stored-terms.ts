import { isInOptionalChain, isLiteral, isModuleBody, receiverOf, soleValue, throughNames } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import { storedOrigin } from '../interpret/provenance';
import { fieldPathOf, identityOf, numberOf, optionsOf, type Snapshot } from '../interpret/values';
import type { Callback } from './callback';
import { AMOUNT_IS_READ, NOT_AN_ADDITION } from './reasons';
import { IsNeeded, type Amount, type Sum } from './verdict';

/** A term that is a stored value and nothing more, but for a default that stands for "missing". */
export interface StoredTerm {
  snapshot: Snapshot;
  field: string[];
  /** Evaluating it throws when the document is missing. */
  throwsIfMissing: boolean;
  /** It is `undefined` when the document is missing. */
  mayBeUndefined: boolean;
  /** A default stands in for a missing field too. */
  hasDefault?: boolean;
}

export interface Edit extends Pick<Sum, 'transform' | 'amounts' | 'guard'> {
  old: StoredTerm;
}

const OTHER_START = 'A missing value starts at something other than zero, and increment() always starts from zero.';

/** `exists` says which way the test goes when the document is there. */
export function existenceTest(given: Term, callback: Callback): { snapshot: Snapshot; exists: boolean } | undefined {
  const term = throughNames(given);
  if (term.kind === 'operation' && term.operator === '!') {
    const inner = existenceTest(term.operands[0]!, callback);
    return inner && { ...inner, exists: !inner.exists };
  }
  const access = term.kind === 'call' ? term.callee : term;
  const snapshot = access.kind === 'member' && callback.valueOf(access.object);
  if (!snapshot || snapshot.kind !== 'snapshot' || access.kind !== 'member') return undefined;
  // Where `exists` is a method, testing it without a call is always true.
  const isAlwaysTrue = term.kind !== 'call' && snapshot.reference.database.sdk?.style === 'functions';
  return (access.name === 'exists' && !isAlwaysTrue) || (access.name === 'data' && term.kind === 'call')
    ? { snapshot, exists: true }
    : undefined;
}

/** Reads a value as one stored number plus and minus amounts. */
export function additionIn(value: Term, callback: Callback): Edit {
  const olds: StoredTerm[] = [];
  const amounts: Amount[] = [];

  function add(given: Term, sign: 1 | -1): void {
    if (!callback.dependsOnRead(given))
      return void amounts.push({ sign, term: given, isConstant: isConstant(given, callback) });
    if (olds.length > 1) throw new IsNeeded(AMOUNT_IS_READ);
    const term = throughNames(given);
    if (term.kind === 'operation' && (term.operator === '+' || term.operator === '-') && term.operands.length === 2) {
      add(term.operands[0]!, sign);
      return add(term.operands[1]!, term.operator === '+' ? sign : sign === 1 ? -1 : 1);
    }
    const old = storedTerm(term, callback);
    if (!old || sign < 0 || !old.field.length) throw new IsNeeded(NOT_AN_ADDITION);
    olds.push(old);
  }

  const arms = armsByExistence(throughNames(value), callback);
  const isStartValue = arms && !isLiteral(arms.missing, 0);
  add(isStartValue ? arms.present : value, 1);
  if (olds.length > 1) throw new IsNeeded(AMOUNT_IS_READ);
  if (!amounts.length) throw new IsNeeded('It copies a stored value, which increment() cannot do.');
  if (isStartValue && !isSameAmount(amounts, arms.missing, callback)) throw new IsNeeded(OTHER_START);
  return { old: isStartValue ? { ...olds[0]!, throwsIfMissing: false } : olds[0]!, transform: 'increment', amounts };
}

/** A parameter's value is known for one caller only, so only a module's own names count. */
function isConstant(term: Term, callback: Callback): boolean {
  let root = throughNames(term);
  for (const seen = new Set<object>(); root.kind === 'member' && !root.key && !seen.has(root);) {
    seen.add(root);
    root = throughNames(root.object);
  }
  return isModuleBody(root.owner) && numberOf(callback.valueOf(term)) !== undefined;
}

/** Whether a new document would start at exactly what the amounts add. */
export function isSameAmount([amount, ...others]: Amount[], start: Term, callback: Callback): boolean {
  if (!amount || others.length || callback.dependsOnRead(start)) return false;
  const [added, first] = [amount.term, start].map((term) => identityOf(callback.valueOf(term)));
  return added !== undefined && (amount.sign > 0 ? added === first : Number(added) === -Number(first));
}

export function storedTerm(term: Term, callback: Callback): StoredTerm | undefined {
  if (term.kind === 'name') {
    const value = soleValue(term.variable);
    return value && (storedTerm(value, callback) ?? heldInState(term, value, callback));
  }
  if (term.kind === 'member') {
    const object = storedTerm(term.object, callback);
    const name = term.key ? !callback.dependsOnRead(term.key) && identityOf(callback.valueOf(term.key)) : term.name;
    if (!object || !name) return undefined;
    const throwsIfMissing =
      object.throwsIfMissing || (object.mayBeUndefined && !term.isOptional && !isInOptionalChain(term.object));
    return { snapshot: object.snapshot, field: [...object.field, name], throwsIfMissing, mayBeUndefined: true };
  }
  if (term.kind === 'call') {
    const receiver = receiverOf(term);
    const snapshot = receiver && callback.valueOf(receiver);
    const [key] = term.args;
    if (snapshot?.kind !== 'snapshot' || (key && callback.dependsOnRead(key))) return undefined;
    const field =
      term.name === 'data' ? [] : term.name === 'get' && key ? fieldPathOf(callback.valueOf(key)) : undefined;
    return field && { snapshot, field, throwsIfMissing: false, mayBeUndefined: true };
  }
  return term.kind === 'operation' ? withDefault(term, callback) : undefined;
}

/** `const [post, setPost] = useState()`, where only what is read is ever put into it. */
function heldInState(name: Term, definition: Term, callback: Callback): StoredTerm | undefined {
  if (definition.kind !== 'member' || definition.name !== '0') return undefined;
  const [value, other] = optionsOf(callback.valueOf(name)).filter((option) => numberOf(option) !== 0);
  const stored = value && !other ? storedOrigin(value) : undefined;
  return stored && { snapshot: stored.snapshot, field: stored.field, throwsIfMissing: false, mayBeUndefined: true };
}

function withDefault(term: Term & { kind: 'operation' }, callback: Callback): StoredTerm | undefined {
  const arms = armsByExistence(term, callback);
  const [value, fallback] = arms
    ? [arms.present, arms.missing]
    : ['??', '||'].includes(term.operator)
      ? term.operands
      : [];
  const stored = value && storedTerm(value, callback);
  if (!stored || !fallback) return undefined;
  if (!isZero(fallback, callback)) throw new IsNeeded(OTHER_START);
  return {
    ...stored,
    hasDefault: !arms || stored.hasDefault,
    mayBeUndefined: false,
    throwsIfMissing: !arms && stored.throwsIfMissing,
  };
}

/** Zero, an empty array, or an object of those, such as `{}`. */
function isZero(term: Term, callback: Callback): boolean {
  if (term.kind === 'list') return !term.items.length;
  if (term.kind === 'object')
    return term.entries.every((entry) => entry.name !== undefined && isZero(entry.value, callback));
  return (
    identityOf(callback.valueOf(term)) === '0' &&
    callback.valueOf(term).kind === 'constant' &&
    !isLiteral(throughNames(term), '0')
  );
}

function armsByExistence(term: Term, callback: Callback): { present: Term; missing: Term } | undefined {
  const [test, whenTrue, whenFalse] = term.kind === 'operation' && term.operator === '?:' ? term.operands : [];
  const existence = test && existenceTest(test, callback);
  if (!existence || !whenTrue || !whenFalse) return undefined;
  return existence.exists ? { present: whenTrue, missing: whenFalse } : { present: whenFalse, missing: whenTrue };
}
