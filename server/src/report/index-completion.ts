import { findNodeAtLocation, getLocation } from 'jsonc-parser';
import { fieldPathText } from '../facts/index-facts';
import type { Collection } from '../model/indexes/collections';
import { isKnown } from '../model/indexes/queries';
import { DOCUMENT_ID } from '../model/trace/describe-query';
import { parseJson, propertyOf, spanOfNode, textOf } from '../workspace/json';
import { cached } from '../workspace/memo';
import type { Place, Position, TextFile } from '../workspace/text';
import type { Analysis } from './analysis';

export interface Completion {
  /** The value, with its quotes. */
  text: string;
  detail: string;
  replaces: Place;
}

/** The collections and the fields that the code uses, for a value of an index file. */
export function completionsAt({ indexes }: Analysis, file: TextFile, position: Position): Completion[] {
  const offset = file.offset(position);
  const { path, isAtPropertyKey, previousNode } = getLocation(file.text, offset);
  if (isAtPropertyKey || (path[0] !== 'indexes' && path[0] !== 'fieldOverrides')) return [];
  const { tree } = parseJson(file);
  const entry = tree && findNodeAtLocation(tree, path.slice(0, 2));
  const id = textOf(propertyOf(entry, 'collectionGroup') ?? propertyOf(entry, 'collectionId'));

  const used = indexes.collections.filter(
    ({ database, writers, queries }) => database.indexFile === file.path && writers.length + queries.length,
  );
  const key = path.at(-1);
  const names =
    key === 'fieldPath'
      ? fieldsOf(used.filter((collection) => collection.id === id))
      : new Map(key === 'collectionGroup' ? used.map((one) => [one.id, 'collection']) : []);
  const typed = previousNode?.type === 'string' ? spanOfNode(previousNode) : undefined;
  const replaces = file.place(typed && offset <= typed.end ? typed : { start: offset, end: offset });
  return [...names].map(([name, detail]) => ({ text: JSON.stringify(name), detail, replaces }));
}

/** A map counts as a field too, since an override on it covers all that it holds. */
function fieldsOf(collections: Collection[]): Map<string, string> {
  const uses = new Map<string, Set<string>>();
  const note = (path: string[], use: string): void => {
    cached(uses, fieldPathText(path), () => new Set()).add(use);
  };
  for (const { writers, queries } of collections) {
    for (const { path, traits } of writers.flatMap(({ flow }) => flow.linked.trace.payload.fields)) {
      for (let length = 1; length <= path.length && !path[length - 1]!.includes('{}'); length++)
        note(path.slice(0, length), 'written');
      if (traits.rises && uses.has(fieldPathText(path))) note(path, 'rising');
    }
    for (const { field } of queries.flatMap(({ query }) => query.clauses.filter(isKnown)))
      if (field[0] !== DOCUMENT_ID) note(field, 'queried');
  }
  return new Map([...uses].map(([name, all]) => [name, [...all].join(', ')]));
}
