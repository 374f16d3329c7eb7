import { DEFAULT_DATABASE } from '../../workspace/firebase-project';
import { indexedBy } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import type { Place } from '../../workspace/text';
import { collectionId } from '../trace/paths';
import { placeOf } from '../trace/traces';
import type { Collection, QueryTrace } from './collections';
import type { Indexes } from './indexes';
import { isKnown, mayUse } from './queries';
import { isOnField } from './stray-clauses';

/** The queries that a change to a field's indexes must reckon with. */
export interface FieldUsers {
  queries: QueryTrace[];
  /** Those that may use the field, but cannot be worked out. The reason completes "The query at ...". */
  unclear: { place: Place; reason: string; namesField: boolean }[];
}

/** Projects in one workspace may share a database, so a query counts wherever it is. */
export function usersOfField(indexes: Indexes, { id, databaseIds }: Collection, path: string[]): FieldUsers {
  const users: FieldUsers = { queries: [], unclear: [] };
  const byName = queriesByCollection(indexes);
  for (const trace of [...(byName.get(id) ?? []), ...(byName.get(undefined) ?? [])]) {
    const name = collectionId(trace.path);
    if (!databaseIds.includes(trace.path.database ?? DEFAULT_DATABASE)) continue;
    const clauses = trace.query.clauses.filter((clause) => mayUse(clause, path));
    const namesField = clauses.some(({ field }) => field[0] !== '{}');
    if (!clauses.length) continue;
    const place = placeOf(trace.site);
    if (!name) users.unclear.push({ place, namesField, reason: 'reads a collection that cannot be worked out' });
    else if (clauses.every(isKnown)) users.queries.push(trace);
    else users.unclear.push({ place, namesField: true, reason: 'uses a field that cannot be worked out' });
  }
  for (const stray of indexes.strayClauses()) {
    if (stray.field && !isOnField(stray, path)) continue;
    users.unclear.push({
      place: stray.place,
      namesField: !!stray.field,
      reason: 'cannot be followed to its collection',
    });
  }
  return users;
}

const queriesByCollection = memoized(({ queries }: Indexes) => indexedBy(queries, (query) => collectionId(query.path)));
