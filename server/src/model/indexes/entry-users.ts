import { memoized } from '../../workspace/memo';
import type { Write } from '../documents';
import type { WriteTrace } from '../trace/traces';
import { groupedBy, overrideFor, startsWith, type QueryTrace } from './collections';
import type { IndexEntry } from './indexes';
import { mayServe, mayUse } from './queries';
import { mayHold } from './spread';

/** The writes that may change an entry's fields, the busiest first. */
export const writersOf = memoized(({ entry, collection }: IndexEntry): Write[] => {
  const paths = entry.kind === 'index' ? entry.fields.map(({ path }) => path) : [entry.path];
  const touches = (trace: WriteTrace): boolean => {
    const { op, payload } = trace;
    const isWritten = (path: string[]): boolean =>
      payload.fields.some((field) => startsWith(path, field.path) || startsWith(field.path, path));
    return op === 'delete' || payload.isOpen || (paths.some(isWritten) && paths.every((path) => mayHold(trace, path)));
  };
  const writes = collection.writers.flatMap(({ write, flow }) => (touches(flow.linked.trace) ? [write] : []));
  return [...new Set(writes)].sort((a, b) => (b.total.rate ?? -1) - (a.total.rate ?? -1));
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
