import { getNodeValue } from 'jsonc-parser';
import { itemsOf, parseJson, propertyOf, spanOfNode, textOf, type JsonNode } from '../workspace/json';
import { memoized } from '../workspace/memo';
import type { Place, TextFile } from '../workspace/text';
import { faultsOf, type IndexFault } from './index-faults';

/** What an index file says, with the legacy forms and the defaults of firebase-tools applied. */
export interface IndexFacts {
  composites: Composite[];
  overrides: Override[];
  faults: IndexFault[];
}

export type Scope = 'COLLECTION' | 'COLLECTION_GROUP';
export type Mode = 'ASCENDING' | 'DESCENDING' | 'CONTAINS' | 'VECTOR' | 'SEARCH';

interface EntryBase {
  /** Its opening brace. */
  place: Place;
  /** A collection ID: it stands for every collection of that name, at any depth. */
  collection: string;
  /** Its position in its list, and its value as written. */
  position: number;
  written: Record<string, unknown>;
}

export interface Composite extends EntryBase {
  kind: 'index';
  scope: Scope;
  fields: IndexedField[];
}

export interface IndexedField {
  path: string[];
  mode: Mode;
}

/** It replaces the automatic indexes of a field and of all fields below it. */
export interface Override extends EntryBase {
  kind: 'override';
  /** Empty for the wildcard. */
  path: string[];
  indexes: SingleIndex[];
  hasTtl: boolean;
}

export interface SingleIndex {
  scope: Scope;
  mode: Mode;
}

/** After a syntax error, the entries are those that could still be read. */
export const indexFactsOf = memoized((file: TextFile): IndexFacts => {
  const { tree, error } = parseJson(file, { allowTrailingComma: false });
  const entriesOf = <T>(key: string, read: (node: JsonNode, base: EntryBase) => T | undefined): T[] =>
    itemsOf(propertyOf(tree, key)).flatMap((node, position) => {
      const collection = textOf(propertyOf(node, 'collectionGroup')) ?? textOf(propertyOf(node, 'collectionId'));
      if (!collection) return [];
      const place = file.place(spanOfNode({ offset: node.offset, length: 1 }));
      return read(node, { place, collection, position, written: getNodeValue(node) as EntryBase['written'] }) ?? [];
    });
  const entries = { composites: entriesOf('indexes', compositeOf), overrides: entriesOf('fieldOverrides', overrideOf) };
  const faults: IndexFault[] = error
    ? [{ ...error, message: `${error.message} A deploy stops here.`, isRejected: true }]
    : faultsOf(file, tree, entries);
  return { ...entries, faults };
});

/** Splits at dots outside backticks. */
function parseFieldPath(text: string): string[] {
  const segments = text.match(/`(?:[^`\\]|\\.)*`|[^.]+/gs) ?? [];
  if (segments.at(-1) === '*') segments.pop();
  return segments.map((segment) => (/^`.*`$/s.test(segment) ? segment.slice(1, -1).replace(/\\(.)/gs, '$1') : segment));
}

/** As an index file spells it. */
export function fieldPathText(path: string[]): string {
  const spelled = (name: string): string =>
    /^[a-z_]\w*$/i.test(name) ? name : `\`${name.replace(/[`\\]/g, '\\$&')}\``;
  return path.map(spelled).join('.') || '*';
}

function compositeOf(node: JsonNode, base: EntryBase): Composite {
  const fields = itemsOf(propertyOf(node, 'fields')).flatMap((field) => {
    const path = textOf(propertyOf(field, 'fieldPath'));
    return path ? [{ path: parseFieldPath(path), mode: modeOf(field) }] : [];
  });
  return { ...base, kind: 'index', scope: scopeOf(node), fields };
}

function overrideOf(node: JsonNode, base: EntryBase): Override | undefined {
  const path = textOf(propertyOf(node, 'fieldPath'));
  const list = propertyOf(node, 'indexes');
  if (!path || list?.type !== 'array') return undefined;
  const indexes = itemsOf(list).map((index) => ({ scope: scopeOf(index), mode: modeOf(index) }));
  const hasTtl = propertyOf(node, 'ttl')?.value === true;
  return { ...base, kind: 'override', path: parseFieldPath(path), indexes, hasTtl };
}

function scopeOf(node: JsonNode): Scope {
  return textOf(propertyOf(node, 'queryScope')) === 'COLLECTION_GROUP' ? 'COLLECTION_GROUP' : 'COLLECTION';
}

/** If several are given, the first of this order wins. */
function modeOf(node: JsonNode): Mode {
  const [order, array, legacy] = ['order', 'arrayConfig', 'mode'].map((key) => textOf(propertyOf(node, key)));
  if (order) return order === 'DESCENDING' ? order : 'ASCENDING';
  if (array) return 'CONTAINS';
  if (propertyOf(node, 'vectorConfig')?.type === 'object') return 'VECTOR';
  if (propertyOf(node, 'searchConfig')?.type === 'object') return 'SEARCH';
  return legacy === 'ARRAY_CONTAINS' ? 'CONTAINS' : legacy === 'DESCENDING' ? legacy : 'ASCENDING';
}
