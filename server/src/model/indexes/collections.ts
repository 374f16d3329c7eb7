import { indexFactsOf, type Composite, type Override, type SingleIndex } from '../../facts/index-facts';
import { DEFAULT_DATABASE, type Database } from '../../workspace/firebase-project';
import type { Layout } from '../../workspace/layout';
import { startsWith } from '../../workspace/lists';
import { cached, mapIn } from '../../workspace/memo';
import type { TextFile } from '../../workspace/text';
import type { Write } from '../documents';
import type { Flow } from '../rates/flows';
import type { Query } from '../trace/describe-query';
import { collectionId } from '../trace/paths';
import type { Path, ReadTrace, Site } from '../trace/traces';

/** Every collection of one name in one database, at any depth. Indexes know no finer unit. */
export interface Collection {
  id: string;
  database: Database;
  /** Its own, and any other that its index file is deployed to. */
  databaseIds: string[];
  isEnterprise: boolean;
  composites: Composite[];
  overrides: Override[];
  writers: Writer[];
  queries: QueryTrace[];
}

export interface Writer {
  write: Write;
  flow: Flow;
}

export type QueryTrace = ReadTrace & { query: Query };

export const AUTOMATIC_INDEXES: SingleIndex[] = (['ASCENDING', 'DESCENDING', 'CONTAINS'] as const).map((mode) => ({
  scope: 'COLLECTION',
  mode,
}));

/** Joins the entries of the index files with the writes and the queries whose collection is known. */
export function collectionsOf(layout: Layout, writes: Write[], queries: QueryTrace[]): Collection[] {
  const collections = new Map<string, Collection>();
  const keyOf = ({ folder, id }: Database, name: string): string => `${folder}\0${id}\0${name}`;
  const named = (database: Database, id: string, file: string): Collection => {
    const key = keyOf(database, id);
    if (!collections.has(key)) {
      const isEnterprise = layout.isEnterprise(file, database);
      const sharing = layout.firebase.databases.filter(
        ({ indexFile }) => indexFile && indexFile === database.indexFile,
      );
      const databaseIds = [...new Set([database, ...sharing].map((one) => one.id))];
      collections.set(key, {
        id,
        database,
        databaseIds,
        isEnterprise,
        composites: [],
        overrides: [],
        writers: [],
        queries: [],
      });
    }
    return collections.get(key)!;
  };

  for (const database of layout.firebase.databases) {
    const file = database.indexFile && layout.files.read(database.indexFile);
    if (!file) continue;
    const { composites, overrides } = indexFactsOf(file);
    for (const entry of composites) named(database, entry.collection, file.path).composites.push(entry);
    for (const entry of overrides) named(database, entry.collection, file.path).overrides.push(entry);
  }

  const listed = new Set(collections.keys());
  const find = ({ path: file }: TextFile, id: string, databaseId = DEFAULT_DATABASE): Collection => {
    const likely = layout.databasesFor(file, databaseId);
    const unconfigured = { id: databaseId, folder: layout.root, isEnterprise: false };
    return named(likely.find((one) => listed.has(keyOf(one, id))) ?? likely[0] ?? unconfigured, id, file);
  };
  const found = new Map<string, Map<TextFile, Collection>>();
  const usedAt = ({ facts: { file } }: Site, path: Path): Collection | undefined => {
    const id = collectionId(path);
    if (id === undefined) return undefined;
    const byFile = mapIn(found, path.database ? `${path.database}/${id}` : id);
    return cached(byFile, file, () => find(file, id, path.database));
  };
  for (const write of writes.filter(({ isEcho }) => !isEcho))
    for (const flow of write.flows) usedAt(write.site, flow.linked.trace.path)?.writers.push({ write, flow });
  for (const query of queries) usedAt(query.site, query.path)?.queries.push(query);
  return [...collections.values()];
}

/** The override that decides a field's single-field indexes: its own, the nearest map's, or the wildcard. */
export function overrideFor({ overrides }: Collection, path: string[]): Override | undefined {
  return overrides
    .filter((override) => startsWith(path, override.path))
    .sort((a, b) => a.path.length - b.path.length)
    .at(-1);
}

export function singleIndexesOf(collection: Collection, path: string[]): SingleIndex[] {
  return collection.isEnterprise ? [] : (overrideFor(collection, path)?.indexes ?? AUTOMATIC_INDEXES);
}
