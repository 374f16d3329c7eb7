import { fieldPathText, type Composite } from '../../facts/index-facts';
import { indexFor, scopeOf, serves } from '../../model/indexes/queries';
import type { Clause, Query } from '../../model/trace/describe-query';
import type { Indexed } from '../../rules/finding';
import { haveSameItems } from '../../workspace/lists';
import { writtenMode, type CompositeIndex } from '../code/index-file-editor';
import { Refusal } from '../fix';
import { at } from '../places';
import { SHARD } from './shard-field';
import type { ShardedQuery } from './shard-queries';

const SHARD_FIRST = { fieldPath: SHARD, order: 'ASCENDING' } as const;
const MAX_FORMS = 8;

/** The composite indexes that hold a rising field and have no shard ahead of it. */
export function oldIndexes({ collection, fields }: Indexed): Composite[] {
  return collection.composites.filter(
    (composite) =>
      composite.fields[0]?.path[0] !== SHARD &&
      composite.fields.some(({ path }) => fields.some((field) => haveSameItems(field, path))),
  );
}

/** Each old index behind a shard, and one for each query that ran on single-field indexes or on one that is not listed. */
export function newIndexes(indexed: Indexed, queries: ShardedQuery[]): CompositeIndex[] {
  const { id: collectionGroup, isEnterprise } = indexed.collection;
  const old = oldIndexes(indexed);
  const copies = old.map(({ written, scope: queryScope }): CompositeIndex => {
    const kept = Object.entries(written).filter(([key]) => !/^(collection(Id|Group)|queryScope|fields)$/.test(key));
    const fields = [SHARD_FIRST, ...(written.fields as CompositeIndex['fields'])];
    return { collectionGroup, queryScope, fields, ...Object.fromEntries(kept) };
  });
  // On Enterprise a query with no index ran without one, and still does.
  const unserved = isEnterprise ? [] : queries.flatMap(formsOf).filter((form) => !old.some((one) => serves(one, form)));
  const added = unserved.map((query): CompositeIndex => {
    const fields = indexFor(query).fields.map(({ path, mode }) => ({
      fieldPath: fieldPathText(path),
      ...writtenMode(mode),
    }));
    return { collectionGroup, queryScope: scopeOf(query), fields: [SHARD_FIRST, ...fields] };
  });
  return [...copies, ...added];
}

/** The query with and without each optional clause, and in each direction that it may take. */
function formsOf({ trace: { query, site }, anchor }: ShardedQuery): Query[] {
  let forms: Clause[][] = [[]];
  for (const clause of query.clauses) {
    const isOpen = clause.kind === 'order' && clause.isDescending === undefined;
    const ways = isOpen ? [false, true].map((isDescending) => [{ ...clause, isDescending }]) : [[clause]];
    if (clause.isOptional && clause.site?.call !== anchor.site.call) ways.push([]);
    forms = forms.flatMap((form) => ways.map((way) => [...form, ...way]));
    if (forms.length > MAX_FORMS)
      throw new Refusal(
        `The query at ${at(site)} takes more than ${MAX_FORMS} forms, and each would need a new index.`,
      );
  }
  return forms.map((clauses) => ({ ...query, clauses }));
}
