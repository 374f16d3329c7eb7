import { itemsOf, propertyOf, spanOfNode, textOf, type FileError, type JsonNode } from '../workspace/json';
import type { Place, TextFile } from '../workspace/text';
import type { Composite, IndexFacts, Override } from './index-facts';

export interface IndexFault extends FileError {
  /** A deploy fails on it. */
  isRejected: boolean;
  /** The entry that it repeats or clashes with. */
  earlier?: Place;
}

/** A node, and what is wrong with it. */
type Problem = [JsonNode, string];

const CHOICES: Record<string, string[]> = {
  queryScope: ['COLLECTION', 'COLLECTION_GROUP'],
  apiScope: ['ANY_API', 'DATASTORE_MODE_API', 'MONGODB_COMPATIBLE_API'],
  density: ['SPARSE_ALL', 'SPARSE_ANY', 'DENSE', 'DENSITY_UNSPECIFIED'],
  order: ['ASCENDING', 'DESCENDING'],
  arrayConfig: ['CONTAINS'],
  mode: ['ASCENDING', 'DESCENDING', 'ARRAY_CONTAINS'],
  indexType: ['TOKENIZED', 'TEXT_INDEX_TYPE_UNSPECIFIED'],
  matchType: ['MATCH_GLOBALLY', 'TEXT_MATCH_TYPE_UNSPECIFIED'],
};
const FIELD_MODES = ['order', 'arrayConfig', 'vectorConfig', 'searchConfig', 'mode'];
const TYPE_NAMES: Partial<Record<JsonNode['type'], string>> = {
  array: 'a list',
  object: 'an object',
  string: 'a string',
  number: 'a number',
  boolean: 'true or false',
};
const MAX_FIELDS = 100;
const MAX_ENTRIES = 1000;

/** What firebase-tools or Firestore would reject in a file that is valid JSON, and what it says twice. */
export function faultsOf(
  file: TextFile,
  tree: JsonNode | undefined,
  entries: Omit<IndexFacts, 'faults'>,
): IndexFault[] {
  if (!tree || !isSet(propertyOf(tree, 'indexes'))) {
    const message = 'The file has no "indexes" list, so a deploy skips all of it. Add "indexes": [].';
    const place = file.place(spanOfNode({ offset: tree?.offset ?? 0, length: tree ? 1 : 0 }));
    return [{ place, message, isRejected: true }];
  }
  const problems = [
    ...listProblems(tree, 'indexes', compositeProblems),
    ...listProblems(tree, 'fieldOverrides', overrideProblems),
  ];
  if (!problems.length) return clashesAmong(entries);
  return problems.map(([node, cause]) => ({
    place: file.place(spanOfNode(node.children ? { offset: node.offset, length: 1 } : node)),
    message: `${cause}. A deploy rejects the file until this is mended.`,
    isRejected: true,
  }));
}

function compositeProblems(index: JsonNode): Problem[] {
  const isLegacy = !isSet(propertyOf(index, 'collectionGroup')) && isSet(propertyOf(index, 'collectionId'));
  const fields = propertyOf(index, 'fields');
  const count = itemsOf(fields).length;
  return [
    ...collectionProblems(index, isLegacy ? 'collectionId' : 'collectionGroup'),
    ...optionProblems(index),
    ...problemIf(propertyOf(index, 'unique'), '"unique" is not supported yet, whatever its value'),
    ...missing(index, 'fields'),
    ...problemIf(fields?.type === 'array' && !count && fields, 'An index needs at least one field'),
    ...problemIf(count > MAX_FIELDS && fields, `An index takes at most ${MAX_FIELDS} fields, and this has ${count}`),
    ...listProblems(index, 'fields', fieldProblems),
  ];
}

function fieldProblems(field: JsonNode): Problem[] {
  const key = FIELD_MODES.find((one) => isSet(propertyOf(field, one)));
  const config = key ? propertyOf(field, key)! : undefined;
  const named = required(field, 'fieldPath', 'string');
  if (!config) return [...named, [field, 'This field has no "order", "arrayConfig", "vectorConfig" or "searchConfig"']];
  if (key === 'vectorConfig') return [...named, ...required(config, 'dimension', 'number'), ...missing(config, 'flat')];
  return [...named, ...(key === 'searchConfig' ? searchProblems(config) : notAmongChoices(field, key!))];
}

function searchProblems(config: JsonNode): Problem[] {
  const text = propertyOf(config, 'textSpec');
  const specProblems = (spec: JsonNode): Problem[] =>
    ['indexType', 'matchType'].flatMap((key) => [...missing(spec, key), ...notAmongChoices(spec, key)]);
  return [
    ...(isSet(text) ? [...missing(text, 'indexSpecs'), ...listProblems(text, 'indexSpecs', specProblems)] : []),
    ...wrongType(propertyOf(config, 'geoSpec'), 'geoJsonIndexingDisabled', 'boolean'),
  ];
}

function overrideProblems(override: JsonNode): Problem[] {
  return [
    ...collectionProblems(override, 'collectionGroup'),
    ...required(override, 'fieldPath', 'string'),
    ...wrongType(override, 'ttl', 'boolean'),
    ...missing(override, 'indexes'),
    ...listProblems(override, 'indexes', singleIndexProblems),
  ];
}

function singleIndexProblems(index: JsonNode): Problem[] {
  const modes = ['order', 'arrayConfig'].filter((key) => isSet(propertyOf(index, key)));
  return [
    ...problemIf(modes.length !== 1 && index, 'This index needs exactly one of "order" and "arrayConfig"'),
    ...modes.flatMap((key) => notAmongChoices(index, key)),
    ...optionProblems(index),
    ...(isSet(propertyOf(index, 'unique')) ? wrongType(index, 'unique', 'boolean') : []),
  ];
}

function collectionProblems(entry: JsonNode, key: string): Problem[] {
  const node = propertyOf(entry, key);
  const isPath = textOf(node)?.includes('/');
  return [
    ...required(entry, key, 'string'),
    ...problemIf(isPath && node, `"${key}" takes a collection's ID, not a path`),
  ];
}

function optionProblems(index: JsonNode): Problem[] {
  return [
    ...['queryScope', 'apiScope', 'density'].flatMap((key) => notAmongChoices(index, key)),
    ...(isSet(propertyOf(index, 'multikey')) ? wrongType(index, 'multikey', 'boolean') : []),
  ];
}

function listProblems(parent: JsonNode, key: string, problemsOf: (item: JsonNode) => Problem[]): Problem[] {
  const list = propertyOf(parent, key);
  if (isSet(list) && list.type !== 'array') return wrongType(parent, key, 'array');
  return itemsOf(list).flatMap((item): Problem[] =>
    item.type === 'object' ? problemsOf(item) : [[item, `Each item of "${key}" must be an object`]],
  );
}

function required(parent: JsonNode, key: string, type: JsonNode['type']): Problem[] {
  return isSet(propertyOf(parent, key)) ? wrongType(parent, key, type) : missing(parent, key);
}

function missing(parent: JsonNode, key: string): Problem[] {
  return problemIf(!isSet(propertyOf(parent, key)) && parent, `"${key}" is missing here`);
}

function wrongType(parent: JsonNode | undefined, key: string, type: JsonNode['type']): Problem[] {
  const node = propertyOf(parent, key);
  return problemIf(node?.type !== type && node, `"${key}" must be ${TYPE_NAMES[type]}`);
}

function notAmongChoices(parent: JsonNode, key: string): Problem[] {
  const node = propertyOf(parent, key);
  const choices = CHOICES[key]!;
  const isWrong = isSet(node) && !choices.includes(textOf(node) ?? '');
  return problemIf(isWrong && node, `"${key}" must be ${choices.map((one) => `"${one}"`).join(' or ')}`);
}

function problemIf(node: JsonNode | false | undefined, cause: string): Problem[] {
  return node ? [[node, cause]] : [];
}

/** firebase-tools takes `null`, `false`, `0` and `""` for a key that is absent. */
function isSet(node: JsonNode | undefined): node is JsonNode {
  return !!node && (!!node.children || !!node.value);
}

function clashesAmong({ composites, overrides }: Omit<IndexFacts, 'faults'>): IndexFault[] {
  const ttls = new Map(overrides.filter(({ hasTtl }) => hasTtl).map((one) => [overrideKey(one), one]));
  const overQuota = [composites[MAX_ENTRIES], overrides[MAX_ENTRIES]].filter((entry) => !!entry);
  return [
    ...repeats(composites, compositeKey, 'This index repeats an earlier one. Remove it.', false),
    ...repeats(overrides, overrideKey, 'This field has an earlier override, and only one can hold. Merge them.', false),
    ...repeats(
      [...ttls.values()],
      ({ collection }) => collection,
      'A collection takes one TTL field, and an earlier override sets another. Keep one of them.',
      true,
    ),
    ...overQuota.map(({ place }) => ({
      place,
      message: `A database's quota is ${MAX_ENTRIES.toLocaleString('en')} such entries, and this is one more. Remove those that no query uses.`,
      isRejected: false,
    })),
  ];
}

function repeats<T extends { place: Place }>(
  entries: T[],
  keyOf: (entry: T) => string,
  message: string,
  isRejected: boolean,
): IndexFault[] {
  const first = new Map(entries.toReversed().map((entry) => [keyOf(entry), entry]));
  return entries.flatMap((entry) => {
    const earlier = first.get(keyOf(entry))!;
    return earlier === entry ? [] : [{ place: entry.place, message, isRejected, earlier: earlier.place }];
  });
}

/** `__name__` is implied, in the direction of the last ordered field, so spelling that out changes nothing. */
function compositeKey({ collection, scope, fields, written }: Composite): string {
  const ordered = fields.filter(({ mode }) => mode.endsWith('SCENDING'));
  const [before, last] = [ordered.at(-2), ordered.at(-1)];
  const isImplied = last?.path[0] === '__name__' && last.mode === (before?.mode ?? 'ASCENDING');
  const configs = (written.fields as Record<string, unknown>[]).flatMap(
    (one) => one.vectorConfig ?? one.searchConfig ?? [],
  );
  const options = [written.apiScope ?? 'ANY_API', written.density, !!written.multikey, configs];
  return JSON.stringify([collection, scope, options, fields.filter((field) => field !== last || !isImplied)]);
}

function overrideKey({ collection, path }: Override): string {
  return JSON.stringify([collection, path]);
}
