import type { Field, WriteTrace } from '../trace/traces';
import { singleIndexesOf, startsWith, type Collection } from './collections';
import { usersOfField } from './field-users';
import type { Indexes } from './indexes';

/** A part of a document that makes index entries without bound. Its path is empty for the whole document. */
export interface Fanout {
  path: string[];
  shape: 'map' | 'array' | 'wide document';
}

/** From this many indexed fields, a write spends most of its time on index entries. */
export const WIDE_DOCUMENT = 100;

/** The fan-outs of a write that no query is seen to use, and no entry of the index file asks for. */
export function unusedFanouts(indexes: Indexes, collection: Collection, trace: WriteTrace): Fanout[] {
  if (trace.route.entry.pace.kind === 'script') return [];
  const indexed = trace.payload.fields.filter(({ path }) => singleIndexesOf(collection, path).length);
  const isWide =
    indexed.length >= WIDE_DOCUMENT && new Set(indexed.map(({ path }) => path.join())).size >= WIDE_DOCUMENT;
  const open = new Map(indexed.flatMap((field) => fanoutOf(field, trace) ?? []).map((one) => [one.path.join(), one]));
  const unused = [...open.values()].filter(({ path }) => isUnused(indexes, collection, path));
  const isChosen = collection.overrides.some(({ path }) => !path.length);
  return isWide && !isChosen ? [{ path: [], shape: 'wide document' }] : unused;
}

function fanoutOf({ path, traits, openKey, transform }: Field, { op, payload }: WriteTrace): Fanout | undefined {
  const keyAt = path.findIndex((part) => part.includes('{}'));
  const pilesUp = (op === 'update' || payload.merges) && transform !== 'delete';
  const hasOpenKeys = openKey === 'item' || (openKey === 'id' && pilesUp);
  if (keyAt >= 0)
    return hasOpenKeys && (keyAt > 0 || path[0] === '{}') ? { path: path.slice(0, keyAt), shape: 'map' } : undefined;
  return traits.isOpenEnded ? { path, shape: traits.shape === 'array' ? 'array' : 'map' } : undefined;
}

function isUnused(indexes: Indexes, collection: Collection, path: string[]): boolean {
  const listed = [
    ...collection.composites.flatMap(({ fields }) => fields),
    ...collection.overrides.filter((override) => override.indexes.length),
  ];
  if (listed.some((field) => startsWith(field.path, path))) return false;
  const { queries, unclear } = usersOfField(indexes, collection, path);
  return !queries.length && !unclear.some(({ namesField }) => namesField);
}
