import { throughNames } from '../../facts/navigate';
import type { Call } from '../../facts/terms';
import { inputsOf } from '../interpret/provenance';
import {
  fieldPathOf,
  optionsOf,
  stringOf,
  UNDEFINED,
  type Constraint,
  type Reference,
  type Value,
} from '../interpret/values';
import { ACTOR_NAME } from '../known-names';
import { actorIn } from './actor';
import { isKeyed } from './fan-out';
import type { Site } from './traces';
import { siteOf } from './visits';

export interface Query {
  /** The fields that it filters, orders or aggregates by; `{}` for a part that is not constant. */
  fields: string[];
  clauses: Clause[];
  /** It reads every collection of its name. */
  isGroup: boolean;
  /** `limitToLast` walks the index against the stated order. */
  isReversed: boolean;
  hasLimit: boolean;
  /** It filters on equality with something that varies, such as an ID. */
  isKeyed: boolean;
  /** It finds one user's documents about one thing. */
  isOwnShare: boolean;
  /** It asks for documents by their IDs. */
  isById: boolean;
}

/** One use of one field by a query. */
export interface Clause {
  kind: 'equality' | 'contains' | 'range' | 'order' | 'aggregate' | 'nearest' | 'unknown';
  /** A part that is not constant is `{}`. */
  field: string[];
  operator?: string;
  /** Undefined if it is not a constant. */
  isDescending?: boolean;
  /** It compares the field with the acting user's ID. */
  isActor?: boolean;
  /** How many values it accepts, which is more than one for `in` and its like. Undefined if that is not in view. */
  alternatives: number | undefined;
  /** The query may run without it. */
  isOptional: boolean;
  /** It stands inside `or()`, `and()` or a `Filter`. */
  isNested?: boolean;
  /** The `where` or `orderBy` call itself. */
  site?: Site;
  /** The call of the function that holds it. */
  caller?: Call;
}

export const DOCUMENT_ID = '__name__';

const UNKNOWN: Clause = { kind: 'unknown', field: ['{}'], alternatives: undefined, isOptional: true };
const FILTER_KINDS = new Map<string | undefined, Clause['kind']>([
  ...['==', 'in'].map((operator) => [operator, 'equality'] as const),
  ...['array-contains', 'array-contains-any'].map((operator) => [operator, 'contains'] as const),
  ...['<', '<=', '>', '>=', '!=', 'not-in'].map((operator) => [operator, 'range'] as const),
]);
const MAX_NESTING = 6;

export function describeQuery(query: Reference): Query {
  const { constraints } = query;
  const clauses = constraints.flatMap((constraint) => clausesOf(constraint, 0));
  return {
    fields: clauses.map(({ field }) => field.join('.')),
    clauses,
    isGroup: !!query.unknownStart?.includes('collection-group') && query.segments.length === 1,
    isReversed: constraints.some(({ name }) => name === 'limitToLast'),
    hasLimit: constraints.some(({ name }) => name.startsWith('limit') || name === 'findNearest'),
    isKeyed: isKeyed(query),
    isOwnShare: isOwnShare(query),
    isById: clauses.some(({ kind, field, isNested }) => kind === 'equality' && field[0] === DOCUMENT_ID && !isNested),
  };
}

/** What each `where(field, '==', operand)` of a query compares. */
export function equalityFiltersOf({ constraints }: Reference): { field: Value; operand: Value }[] {
  return constraints.flatMap(({ name, args: [field, operator, operand] }) =>
    name === 'where' && operand && stringOf(operator!()) === '==' ? { field: field!(), operand: operand() } : [],
  );
}

function isOwnShare(query: Reference): boolean {
  const operands = equalityFiltersOf(query).map(({ operand }) => operand);
  const keys = [...query.segments, ...operands].filter(({ kind }) => kind !== 'constant');
  const isUser = (key: Value): boolean =>
    !!actorIn(key) || (key.kind === 'opaque' && ACTOR_NAME.test(key.shownAs ?? key.name));
  return keys.length > 1 && keys.some(isUser);
}

function clausesOf(constraint: Constraint, depth: number): Clause[] {
  const { name, args } = constraint;
  const arg = (index: number): Value => args[index]?.() ?? UNDEFINED;
  if (name === 'unknown' || depth > MAX_NESTING) return [UNKNOWN];
  if (name === 'or' || name === 'and' || (name === 'where' && args.length === 1)) {
    const inner = args.flatMap((one) => clausesIn(one(), depth + 1));
    return inner.map((clause) => ({ ...clause, isNested: true, isOptional: clause.isOptional || name !== 'where' }));
  }
  switch (name) {
    case 'where':
      return onFields(constraint, arg(0), filterOf(stringOf(arg(1)), arg(2)));
    case 'orderBy':
      return onFields(constraint, arg(0), { kind: 'order', isDescending: isDescending(arg(1)) });
    case 'sum':
    case 'average':
      return onFields(constraint, arg(0), { kind: 'aggregate' });
    case 'aggregate':
      return arg(0).kind === 'object' ? valuesIn(arg(0)).flatMap((one) => clausesIn(one, depth + 1)) : [UNKNOWN];
    case 'findNearest':
      return onFields(constraint, valuesIn(arg(0), 'vectorField')[0] ?? arg(0), { kind: 'nearest' });
    default:
      return [];
  }
}

/** `Filter.where()` and `sum()` are plain calls into the SDK, which mean something only here. */
function clausesIn(value: Value, depth: number): Clause[] {
  return optionsOf(value).flatMap((option) => {
    if (option.kind === 'constraint') return clausesOf(option, depth);
    if (option.kind !== 'opaque' || option.origin.from !== 'call') return [UNKNOWN];
    const { name, origin } = option;
    const isKnown = option.module !== undefined && /^(where|or|and|sum|average|count)$/.test(name);
    return isKnown ? clausesOf({ kind: 'constraint', name, args: origin.args, at: origin }, depth) : [UNKNOWN];
  });
}

function valuesIn(object: Value, name?: string): Value[] {
  const properties = object.kind === 'object' ? object.properties : [];
  return properties.flatMap(({ key, value }) => (!name || stringOf(key?.()) === name ? [value()] : []));
}

function filterOf(operator: string | undefined, operand: Value): Pick<Clause, 'kind'> & Partial<Clause> {
  const takesList = operator === undefined || /in$|any$/.test(operator);
  const length = operand.kind === 'list' && operand.isExact ? operand.items.length : undefined;
  const kind = FILTER_KINDS.get(operator) ?? 'unknown';
  return { kind, operator, alternatives: takesList ? length : 1, isActor: !!actorIn(operand) };
}

function isDescending(direction: Value): boolean | undefined {
  return direction.kind === 'constant' ? String(direction.value).toLowerCase() === 'desc' : undefined;
}

function onFields({ at }: Constraint, key: Value, use: Pick<Clause, 'kind'> & Partial<Clause>): Clause[] {
  const options = optionsOf(key);
  const isOptional = options.length > 1 || !at || !isAlwaysApplied(at.call);
  const origin = at && { site: siteOf(at), caller: at.frame.caller?.call };
  return options.map((one) => ({ alternatives: 1, ...use, ...origin, field: fieldOf(one), isOptional }));
}

function fieldOf(key: Value): string[] {
  const isCall = key.kind === 'opaque' && key.origin.from === 'call';
  if (isCall && key.name === 'documentId') return [DOCUMENT_ID];
  const parts =
    isCall && key.name === 'FieldPath'
      ? inputsOf(key)
          .slice(1)
          .map((part) => stringOf(part) ?? '{}')
      : fieldPathOf(key);
  return parts.map((part) => part.replace(/\{.*\}/, '{}'));
}

/** Each way through a chain is a query of its own, but a list of constraints holds all that may be put in it. */
function isAlwaysApplied(call: Call): boolean {
  const { callee, parent, name } = call;
  const isMethod = callee.kind === 'member' && throughNames(callee.object).kind !== 'module';
  return isMethod || name === 'sum' || name === 'average' || (parent?.kind === 'call' && parent.name === 'query');
}
