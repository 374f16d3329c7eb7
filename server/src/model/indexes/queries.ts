import type { Composite, IndexedField, Override, Scope, SingleIndex } from '../../facts/index-facts';
import { haveSameItems, startsWith } from '../../workspace/lists';
import { DOCUMENT_ID, type Clause, type Query } from '../trace/describe-query';
import { overrideFor, type Collection } from './collections';

export function scopeOf({ isGroup }: Query): Scope {
  return isGroup ? 'COLLECTION_GROUP' : 'COLLECTION';
}

export function isKnown({ kind, field }: Clause): boolean {
  return kind !== 'unknown' && !field.some((part) => part.includes('{}'));
}

/** Whether a clause may be on a field or on one below it. A part that is not constant may be several. */
export function mayUse({ field }: Clause, path: string[]): boolean {
  const open = field.findIndex((part) => part.includes('{}'));
  if (open < 0) return field[0] !== DOCUMENT_ID && startsWith(field, path);
  const [start = ''] = field[open]!.split('{}');
  return startsWith(field, path.slice(0, open)) && (path[open]?.startsWith(start) ?? true);
}

/** Whether a query may stop working once a field, and all below it, has no single-field index. */
export function mayNeedSingleIndex(query: Query, path: string[], composites: Composite[]): boolean {
  if (!query.clauses.some((clause) => mayUse(clause, path))) return false;
  const isSettled = query.clauses.every((clause) => isKnown(clause) && !clause.isOptional);
  return !isSettled || !composites.some((composite) => serves(composite, query));
}

/** The fields of the composite index that would answer a query, and how many of them are equalities, in any order. */
export function indexFor({ clauses, isReversed }: Query): { fields: IndexedField[]; equalities: number } {
  const ofKind = (...kinds: Clause['kind'][]): Clause[] => clauses.filter(({ kind }) => kinds.includes(kind));
  const orders = ofKind('order');
  const ordered = (clause: Clause, like = clause): IndexedField => ({
    path: clause.field,
    mode: !!like.isDescending === isReversed ? 'ASCENDING' : 'DESCENDING',
  });
  const ranges = ofKind('range').sort((a, b) => (a.field.join('.') < b.field.join('.') ? -1 : 1));
  const sorting = distinct([...orders.map((one) => ordered(one)), ...ranges.map((one) => ordered(one, orders.at(-1)))]);
  const matching = distinct(
    ofKind('equality', 'contains')
      .filter(({ field }) => !sorting.some(({ path }) => haveSameItems(path, field)))
      .map(({ field, kind }) => ({ path: field, mode: kind === 'contains' ? 'CONTAINS' : 'ASCENDING' })),
  );
  const rest = ofKind('aggregate', 'nearest').map(({ field, kind }): IndexedField => ({
    path: field,
    mode: kind === 'nearest' ? 'VECTOR' : 'ASCENDING',
  }));
  return { fields: distinct([...matching, ...sorting, ...rest]), equalities: matching.length };
}

export function serves({ scope, fields: written }: Composite, query: Query): boolean {
  const { fields: wanted, equalities } = indexFor(query);
  const fields = distinct(written);
  const fits = ({ path, mode }: IndexedField, index: number): boolean =>
    index < equalities
      ? wanted.slice(0, equalities).some((one) => haveSameItems(one.path, path) && isArray(one) === isArray({ mode }))
      : haveSameItems(wanted[index]!.path, path) && wanted[index]!.mode === mode;
  const hasOpenDirection = query.clauses.some(
    ({ kind, isDescending }) => kind === 'order' && isDescending === undefined,
  );
  return scope === scopeOf(query) && !hasOpenDirection && fields.length === wanted.length && fields.every(fits);
}

/** Looser than `serves`: Firestore also merges indexes, and some clauses apply only at times. */
export function mayServe({ scope, fields }: Composite, query: Query): boolean {
  const isAsked = ({ path }: IndexedField): boolean => query.clauses.some(({ field }) => haveSameItems(field, path));
  return scope === scopeOf(query) && distinct(fields).every(isAsked);
}

/** The clause that is certain to fail for want of a single-field index, and the override that took that away. */
export function breakageOf(collection: Collection, query: Query): { clause: Clause; override: Override } | undefined {
  const { fields, equalities } = indexFor(query);
  const runsOnSingleIndexes = fields.length === 1 || fields.length === equalities;
  if (collection.isEnterprise || !runsOnSingleIndexes || !query.clauses.every(isKnown)) return undefined;

  for (const clause of query.clauses.filter(({ field, kind }) => field[0] !== DOCUMENT_ID && kind !== 'nearest')) {
    const override = overrideFor(collection, clause.field);
    // A group query never had an automatic index to lose.
    if (!override || (query.isGroup && override.indexes.length)) continue;
    const standsIn = (composite: Composite): boolean =>
      mayServe(composite, query) && composite.fields.some(({ path }) => haveSameItems(path, clause.field));
    const isKept = override.indexes.some((index) => answers(index, clause, query));
    if (!isKept && !collection.composites.some(standsIn)) return { clause, override };
  }
  return undefined;
}

function answers({ scope, mode }: SingleIndex, { kind, isDescending }: Clause, query: Query): boolean {
  if (scope !== scopeOf(query) || isArray({ mode }) !== (kind === 'contains')) return false;
  return isDescending === undefined || (mode === 'DESCENDING') === (isDescending !== query.isReversed);
}

function isArray({ mode }: Pick<IndexedField, 'mode'>): boolean {
  return mode === 'CONTAINS';
}

/** Every index ends with the document's name, so that is left out. */
function distinct(fields: IndexedField[]): IndexedField[] {
  return fields.filter(
    ({ path }, index) => path[0] !== DOCUMENT_ID && fields.findIndex((one) => haveSameItems(one.path, path)) === index,
  );
}
