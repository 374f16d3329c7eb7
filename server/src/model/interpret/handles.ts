import { sdkOfGlobal, sdkOfModule, type Sdk } from '../sdk';
import { chainOf } from './provenance';
import { joined } from './text-methods';
import {
  constant,
  GLOBAL,
  identified,
  identityOf,
  listOf,
  opaque,
  partsOf,
  stringOf,
  text,
  type Database,
  type Handle,
  type Opaque,
  type Read,
  type Reference,
  type Results,
  type Snapshot,
  type Value,
} from './values';

/** The database of the SDK that a value was imported from, if it came from one. */
export function databaseFrom(value: Opaque, style: Sdk['style']): Database | undefined {
  const { module } = value;
  if (module === undefined) return undefined;
  const sdk =
    module === GLOBAL
      ? chainOf(value)
          .map((link) => sdkOfGlobal(link.name))
          .find(Boolean)
      : sdkOfModule(module, style);
  return sdk && { kind: 'database', sdk, module };
}

export function rootOf(database: Database): Reference {
  return {
    kind: 'reference',
    database,
    level: 'document',
    segments: [],
    unknownStart: undefined,
    constraints: [],
    hasConverter: undefined,
  };
}

/** A reference that arrives from code that is not followed. */
export function unknownReference(
  database: Database,
  level: Reference['level'],
  name: string,
  identity?: Opaque,
): Reference {
  const source = name ? `"${name}"` : 'the reference';
  const segment = identity ?? opaque(name);
  return {
    ...rootOf(database),
    level,
    segments: [segment],
    unknownStart: `${source} comes from code that is not in view`,
  };
}

/** Appends path arguments, each of which may hold slashes. */
export function descend(parent: Reference, level: Reference['level'], path: Value[]): Reference {
  const added = path.length === 1 ? splitAtSlashes(path[0]!) : path.flatMap(splitAtSlashes);
  const reference = { ...parent, level, segments: [...parent.segments, ...added], constraints: [] };
  const isOdd = added.length % 2 === 1;
  if (isOdd === (level !== parent.level)) return reference;
  // The segments do not add up, so one of the variables holds several.
  const variable = added.flatMap(partsOf).find((part) => part.kind !== 'constant');
  const name = variable?.kind === 'opaque' && (variable.label ?? variable.name);
  return { ...reference, unknownStart: `the path is built at run time${name ? ` from "${name}"` : ''}` };
}

export function resultsOf(query: Reference, read: Read | undefined): Results {
  const reference: Reference = {
    ...query,
    level: 'document',
    segments: [...query.segments, opaque('id', { from: 'match', query })],
    constraints: [],
  };
  return { kind: 'results', query, each: { kind: 'snapshot', reference, read } };
}

/** What `snapshot.data()` gives. */
export function storedIn(snapshot: Snapshot): Opaque {
  const id = `stored(${snapshot.reference.segments.map((segment) => identityOf(segment)).join('/')})${snapshot.read?.side ?? ''}`;
  return identified(id, 'data', { from: 'stored', snapshot, field: [] });
}

/** Properties, as opposed to methods. */
export function memberOfHandle(handle: Handle, name: string): Value | undefined {
  switch (handle.kind) {
    case 'database':
      return name === 'firestore' ? handle : undefined;
    case 'reference':
      return memberOfReference(handle, name);
    case 'snapshot':
      if (name === 'ref') return handle.reference;
      // Query changes and AngularFire's actions wrap the snapshot.
      if (name === 'doc' || name === 'payload') return handle;
      return name === 'id' ? handle.reference.segments.at(-1) : undefined;
    case 'results':
      return name === 'docs' ? listOf(() => handle.each, handle) : name === 'query' ? handle.query : undefined;
    default:
      return undefined;
  }
}

function memberOfReference(reference: Reference, name: string): Value | undefined {
  const { segments, level, unknownStart } = reference;
  switch (name) {
    case 'id':
      return segments.at(-1);
    case 'ref':
      return reference;
    case 'firestore':
      return reference.database;
    case 'path':
      return unknownStart ? undefined : joined(segments, constant('/'));
    case 'parent': {
      const above = segments.length > 1 ? segments.slice(0, -1) : [opaque('parent')];
      return {
        ...reference,
        level: level === 'document' ? 'collection' : 'document',
        segments: above,
        constraints: [],
      };
    }
    default:
      return undefined;
  }
}

function splitAtSlashes(path: Value): Value[] {
  // An ID that is empty is one that has not been set yet.
  if (stringOf(path) === '') return [opaque('id')];
  if (path.kind === 'opaque' || stringOf(path)?.includes('/') === false) return [path];
  const segments: Value[][] = [[]];
  for (const part of partsOf(path)) {
    const [first, ...rest] = stringOf(part)?.split('/') ?? [];
    segments
      .at(-1)!
      .push(
        first === undefined
          ? part.kind === 'constant' && typeof part.value !== 'number'
            ? opaque('id')
            : part
          : constant(first),
      );
    segments.push(...rest.map((piece) => [constant(piece)]));
  }
  // Between two slashes, nothing is an ID that has not been set yet.
  return segments
    .map(text)
    .map((segment, index) =>
      stringOf(segment) === '' && index && index < segments.length - 1 ? opaque('id') : segment,
    )
    .filter((segment) => stringOf(segment) !== '')
    .map((segment) => (segment.kind === 'text' && segment.parts.length === 1 ? segment.parts[0]! : segment));
}
