import { groupedBy, startsWith } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import type { Write } from '../documents';
import type { WriteTrace } from '../trace/traces';
import { overrideFor, type QueryTrace } from './collections';
import type { IndexEntry } from './indexes';
import { mayServe, mayUse } from './queries';
import { mayHold } from './spread';

/** The writes that may change an entry's fields, the busiest first. */
export const writersOf = memoized(({ entry, collection }: IndexEntry): Write[] => {
  const touches = touchTestFor(entry);
  const writes = new Set<Write>();
  for (const { write, flow } of collection.writers)
    if (!writes.has(write) && touches(flow.linked.trace)) writes.add(write);
  return [...writes].sort((a, b) => (b.total.rate ?? -1) - (a.total.rate ?? -1));
});

/** Entries and traces both outlast an edit elsewhere, so the answers do too. */
const touchTestFor = memoized((entry: IndexEntry['entry']) => {
  const paths = entry.kind === 'index' ? entry.fields.map(({ path }) => path) : [entry.path];
  return memoized((trace: WriteTrace): boolean => {
    const { op, payload } = trace;
    const isWritten = (path: string[]): boolean =>
      payload.fields.some((field) => startsWith(path, field.path) || startsWith(field.path, path));
    return op === 'delete' || payload.isOpen || (paths.some(isWritten) && paths.every((path) => mayHold(trace, path)));
  });
});

/** One for each call that reads. */
export function queriesOf({ entry, collection }: IndexEntry): QueryTrace[] {
  const own = collection.queries.filter(({ query }) =>
    entry.kind === 'index'
      ? mayServe(entry, query)
      : query.clauses.some((clause) => mayUse(clause, entry.path) && overrideFor(collection, clause.field) === entry),
  );
  return groupedBy(own, ({ site }) => site.call).map(([first]) => first!);
}
