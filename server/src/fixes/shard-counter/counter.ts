import type { Write } from '../../model/documents';
import { hasKnownCollections } from '../../model/trace/paths';
import type { Path, Segment } from '../../model/trace/traces';
import { capitalized } from '../code/syntax';
import { Refusal } from '../fix';

/** One numeric field of the documents of one path. */
export interface Counter {
  path: Path;
  field: string[];
  /** The field as users read it. */
  label: string;
  /** The field as an identifier. */
  name: string;
  /** The subcollection of its shards, and the path of one of them. */
  collection: string;
  shardPath: Path;
}

/** The field of a shard that holds its part of the count. */
export const SHARD_FIELD = 'count';

export function counterOf({ path, flows, sharing }: Write): Counter {
  if (sharing.kind === 'sharded') throw new Refusal('The counter is sharded already. Raise the number of its shards.');
  if (!hasKnownCollections(path))
    throw new Refusal("The document's collection is not known, so its other writers and readers cannot be found.");
  const { fields } = flows[0]!.linked.trace.payload;
  const field = fields.find((one) => one.transform === 'increment')?.path;
  if (!field) {
    const isSum = fields.some((one) => one.rewrites?.kind === 'number');
    throw new Refusal(
      isSum
        ? 'The counter is read and written back. Only an increment() can go to a shard.'
        : 'This write increments no field, so it has no counter to shard.',
    );
  }
  if (field.some((part) => part.includes('{}')))
    throw new Refusal("The counter's field name is computed, so its other writers and readers cannot be found.");

  const words = field.join(' ').match(/\p{ID_Continue}+/gu) ?? ['counter'];
  const name = words
    .map((word, index) => (index ? capitalized(word) : word))
    .join('')
    .replace(/^(?!\p{ID_Start})/u, 'field');
  const collection = `${name}Shards`;
  const below: Segment[] = [
    { text: collection, kind: 'constant', ids: [] },
    { text: '{shard}', kind: 'shard', ids: [] },
  ];
  return {
    path,
    field,
    label: `"${field.join('.')}"`,
    name,
    collection,
    shardPath: { ...path, segments: [...path.segments, ...below] },
  };
}

/** Whether a field path may be the counter, or a map that holds it. */
export function mayHold(path: string[], { field }: Counter): boolean {
  return path.length <= field.length && path.every((part, index) => part.includes('{}') || part === field[index]);
}

export function isCounter(path: string[], { field }: Counter): boolean {
  return path.length === field.length && path.every((part, index) => part === field[index]);
}
