import type { FileFacts } from '../../facts/terms';
import { memoized } from '../../workspace/memo';
import { LOOK_ALIKE_GLOBALS, LOOK_ALIKE_MODULES } from '../known-names';
import {
  CONSTRAINTS,
  DATABASE_MAKERS,
  METHOD_OF_FUNCTION,
  READ_METHODS,
  sdkOfModule,
  TRANSFORMS,
  WRITE_METHODS,
  type ReadMode,
} from '../sdk';
import { combine, resultOf, runsOf } from './calls';
import { entry } from './entry-points';
import { databaseFrom, descend, resultsOf, rootOf, storedIn, unknownReference } from './handles';
import { elementOf, memberOf } from './members';
import { ANY_CHANGE, gives, type Invocation, type Outcome, type Shape } from './outcome';
import { chainOf } from './provenance';
import {
  choice,
  identityOf,
  isHandle,
  listOf,
  once,
  opaque,
  optionsOf,
  partsOf,
  stringOf,
  UNDEFINED,
  type Constraint,
  type Database,
  type Handle,
  type Opaque,
  type Reference,
  type Snapshot,
  type Value,
  type Writer,
} from './values';

const SHAPED_NAMES = new Set([
  ...WRITE_METHODS.keys(),
  ...'firestore collection collectionGroup doc runTransaction batch bulkWriter get'.split(' '),
]);

/** A function imported from an SDK. The functions style is reduced to the chained one. */
export function callSdkFunction(callee: Opaque, invocation: Invocation): Outcome | undefined {
  const { name } = callee;
  const { args, terms, call } = invocation;
  const isChained = name === 'firestore' || name === '' || chainOf(callee).some((link) => link.name === 'FieldValue');
  const database = databaseFrom(callee, isChained ? 'chained' : 'functions');
  if (!database) return undefined;

  if (DATABASE_MAKERS.has(name) || (name === '' && /firestore/.test(callee.id))) {
    return gives({ ...database, id: databaseId(invocation) });
  }
  const transform = TRANSFORMS.get(name);
  if (transform && (isChained || database.sdk?.style === 'functions'))
    return gives({ kind: 'transform', name: transform, args, call });
  if (database.sdk?.style !== 'functions') return undefined;
  if (CONSTRAINTS.has(name)) return gives({ kind: 'constraint', name, args });

  const method = METHOD_OF_FUNCTION.get(name);
  if (!method || !args[0]) return undefined;
  const rest = { ...invocation, args: args.slice(1), terms: terms.slice(1) };
  const options = optionsOf(args[0]());
  const handles = options.filter(isHandle);
  const receivers = handles.length ? handles : [assumedReceiver(options[0]!, name, rest, database)];
  return combine(
    receivers.map((receiver) => callHandleMethod(withSdk(receiver, database), method, rest) ?? gives(opaque(name))),
  );
}

export function callHandleMethod(handle: Handle, name: string, invocation: Invocation): Outcome | undefined {
  switch (handle.kind) {
    case 'database':
      return callDatabaseMethod(handle, name, invocation);
    case 'reference':
      return callReferenceMethod(handle, name, invocation);
    case 'writer':
      return callWriterMethod(handle, name, invocation);
    case 'snapshot':
      return callSnapshotMethod(handle, name, invocation);
    case 'results':
      return name === 'docChanges' ? gives(listOf(() => handle.each, handle)) : undefined;
  }
}

/** On a receiver that could not be traced, some calls are Firestore's by their shape alone. */
export function callByShape(receiver: Opaque, name: string, invocation: Invocation): Outcome | undefined {
  if (!SHAPED_NAMES.has(name)) return undefined;
  const chain = chainOf(receiver);
  if (
    LOOK_ALIKE_MODULES.test(receiver.module ?? '') ||
    chain.some((link) => LOOK_ALIKE_GLOBALS.has(link.name) || link.name === 'database')
  )
    return undefined;
  const { call, args, frame } = invocation;
  const fileSdk = databaseOfFile(frame.module.facts);
  const database = fileSdk ?? { kind: 'database', sdk: undefined };
  const label = receiver.label ?? receiver.name;
  const asHandle = (handle: Handle): Outcome | undefined => callHandleMethod(handle, name, invocation);

  if (name === 'firestore' && !args.length) return gives(database);
  if (name === 'collection' || name === 'collectionGroup') {
    const isChild = receiver.origin.from === 'member' && receiver.name === 'ref';
    return args.length
      ? asHandle(isChild ? unknownReference(database, 'document', label, receiver) : database)
      : undefined;
  }
  if (name === 'doc') {
    const hasSlash = partsOf(args[0]?.() ?? UNDEFINED).some((part) => stringOf(part)?.includes('/'));
    return hasSlash
      ? asHandle(database)
      : fileSdk && asHandle(unknownReference(database, 'collection', label, receiver));
  }
  if (['runTransaction', 'batch', 'bulkWriter'].includes(name))
    return args.length === Number(name === 'runTransaction') || fileSdk ? asHandle(database) : undefined;
  if (!WRITE_METHODS.has(name) && name !== 'get') return undefined;
  if (
    name !== 'add' &&
    call.args.length >= (name === 'delete' || name === 'get' ? 1 : 2) &&
    optionsOf(args[0]!()).some((arg) => arg.kind === 'reference')
  ) {
    return asHandle({ kind: 'writer', type: name === 'get' ? 'transaction' : 'batch', database });
  }
  return fileSdk && receiver.name === 'ref' && receiver.origin.from === 'member' && name !== 'add'
    ? asHandle(unknownReference(database, 'document', label, receiver))
    : undefined;
}

function callDatabaseMethod(database: Database, name: string, invocation: Invocation): Outcome | undefined {
  const { call, frame, args } = invocation;
  const writer = (type: Writer['type']): Writer => ({ kind: 'writer', type, database, madeBy: { call, frame } });
  switch (name) {
    case 'doc':
    case 'collection':
      return callReferenceMethod(rootOf(database), name, invocation);
    case 'collectionGroup':
      return gives({
        ...descend(rootOf(database), 'collection', [args[0]?.() ?? opaque('')]),
        unknownStart: 'it was found by a collection-group query',
      });
    case 'batch':
      return gives(writer('batch'));
    case 'bulkWriter':
      return gives(writer('bulk'));
    case 'createId':
      return gives(opaque('id', { from: 'auto-id', frame }));
    case 'getAll':
    case 'recursiveDelete':
      return callWriterMethod(undefined, name === 'getAll' ? name : 'delete', invocation, database);
    case 'runTransaction': {
      const transaction = writer('transaction');
      const runs = once(() =>
        runsOf(args[0], [() => transaction], { kind: 'transaction', writer: transaction }, invocation),
      );
      const value = (): Value => choice(runs().map((run) => resultOf(run.frame)));
      return { value, runs, effects: [{ kind: 'transaction', database, writer: transaction }] };
    }
    default:
      return undefined;
  }
}

function callReferenceMethod(
  reference: Reference,
  name: string,
  invocation: Invocation,
  through?: Writer,
): Outcome | undefined {
  const { args, terms, frame } = invocation;
  if (name === 'doc' || name === 'collection') return { value: once(() => childOf(reference, name, invocation)) };
  if (name === 'withConverter')
    return { value: once(() => ({ ...reference, hasConverter: args[0]?.().kind !== 'constant' })) };
  if (name === 'query' || CONSTRAINTS.has(name)) {
    const constraints =
      name === 'query' ? args.flatMap((arg) => constraintsIn(arg())) : [{ kind: 'constraint', name, args } as const];
    return gives({ ...reference, constraints: [...reference.constraints, ...constraints] });
  }

  const mode = READ_METHODS.get(name);
  if (mode) return read(reference, name, mode, invocation, through);
  const op = WRITE_METHODS.get(name);
  if (!op || (op === 'add') !== (reference.level === 'collection')) return undefined;
  const target = op === 'add' ? descend(reference, 'document', [opaque('id', { from: 'auto-id', frame })]) : reference;
  return {
    value: () => through ?? (op === 'add' ? target : UNDEFINED),
    effects: [{ kind: 'write', op, target, args, terms, through }],
  };
}

function callWriterMethod(
  writer: Writer | undefined,
  name: string,
  invocation: Invocation,
  database = writer!.database,
): Outcome | undefined {
  const { args, terms } = invocation;
  const apply = (target: Value, method: string): Outcome => {
    const options = optionsOf(target);
    const known = options.filter((option) => option.kind === 'reference');
    const references = known.length ? known : [assumedReference(options[0]!, 'document', database)];
    const rest = { ...invocation, args: args.slice(1), terms: terms.slice(1) };
    const asDocument = (one: Reference): Reference =>
      method === 'delete' && one.level === 'collection' ? resultsOf(one, undefined).each.reference : one;
    return combine(
      references.map(
        (one) => callReferenceMethod(asDocument(withSdk(one, database)), method, rest, writer) ?? gives(UNDEFINED),
      ),
    );
  };
  if (name === 'getAll') {
    const reads = args.map((arg) => apply(arg(), 'get'));
    const list: Value = { kind: 'list', items: reads.map((one) => one.value), isExact: terms.length === args.length };
    return { value: () => list, effects: reads.flatMap((one) => one.effects ?? []) };
  }
  return args[0] && (name === 'get' || (WRITE_METHODS.has(name) && name !== 'add'))
    ? apply(args[0](), name)
    : undefined;
}

function callSnapshotMethod(snapshot: Snapshot, name: string, { args, frame }: Invocation): Outcome | undefined {
  if (name === 'data') return gives(storedIn(snapshot));
  if (name !== 'get' || !args[0]) return undefined;
  return gives(
    fieldPathOf(args[0]()).reduce<Value>((value, field) => memberOf(value, field, frame), storedIn(snapshot)),
  );
}

/** Splits `a.b` and `a.${key}` at their dots. A part that is not constant is its identity, in braces. */
export function fieldPathOf(key: Value): string[] {
  return (identityOf(key) ?? '{}').split(/\.(?![^{]*\})/);
}

function read(
  target: Reference,
  name: string,
  given: ReadMode,
  invocation: Invocation,
  through: Writer | undefined,
): Outcome {
  const { call, frame, args } = invocation;
  const mode = target.constraints.some((one) => one.name === 'count' || one.name === 'aggregate') ? 'aggregate' : given;
  const effect = { kind: 'read', mode, target, through } as const;
  if (mode === 'aggregate') return { value: once(() => opaque(name)), effects: [{ ...effect, shape: 'other' }] };

  const source = { mode, call, frame, through };
  const results = target.level === 'collection' ? resultsOf(target, source) : undefined;
  const each: Snapshot = results?.each ?? { kind: 'snapshot', reference: target, read: source };
  const yielding = (item: Value, one: Shape, many: Shape): Outcome => ({
    value: once(() => (results ? listOf(() => item, results) : item)),
    effects: [{ ...effect, shape: results ? many : one }],
  });
  if (name === 'valueChanges') return yielding(storedIn(each), 'data', 'records');
  if (name === 'listDocuments') return yielding(each.reference, 'other', 'other');
  if (name !== 'get' && name !== 'onSnapshot') return yielding(each, 'snapshot', 'snapshots');

  const result = results ?? each;
  if (name === 'get') return { value: () => result, effects: [{ ...effect, shape: result.kind }] };
  const how = { ...entry('a snapshot listener', { kind: 'listener', on: ANY_CHANGE }), watches: each.reference };
  const runs = once(
    () => args.map((arg) => runsOf(arg, [() => result], how, invocation)).find((found) => found.length) ?? [],
  );
  return { value: () => UNDEFINED, runs, effects: [{ ...effect, shape: result.kind, callbacks: runs }] };
}

function childOf(parent: Reference, name: 'doc' | 'collection', invocation: Invocation): Value {
  const { call, frame, terms } = invocation;
  const level = name === 'doc' ? 'document' : 'collection';
  const given = invocation.args.map((arg) => arg());
  const [first] = given;
  if (first?.kind === 'reference') return first;
  // AngularFire takes a function that builds the query.
  const path = given.filter((arg) => arg.kind !== 'closure' && arg !== UNDEFINED);
  if (!path.length)
    return descend(parent, level, [name === 'doc' ? opaque('id', { from: 'auto-id', frame }) : opaque('collection')]);

  const hasOpenSpread =
    call.args.some((arg) => arg.kind === 'operation' && arg.operator === '...') &&
    !terms.length &&
    path.some((part) => part.kind === 'opaque' && part.origin.from === 'element');
  const references = alternativesOf(path, parent.level === 'document').map((one) => descend(parent, level, one));
  const built = references.map((one) =>
    hasOpenSpread ? { ...one, unknownStart: 'the path is built at run time' } : one,
  );
  const refine = invocation.args.find((_, index) => given[index]!.kind === 'closure');
  const refined = refine
    ? built
        .flatMap((one) => runsOf(refine, [() => one], { kind: 'call' }, invocation))
        .flatMap((run) => optionsOf(resultOf(run.frame)))
    : [];
  return choice(refined.length && refined.every((one) => one.kind === 'reference') ? refined : built);
}

/** A choice of whole paths or of collection names makes several references. A choice of IDs is just a variable ID. */
function alternativesOf(path: Value[], startsWithCollection: boolean): Value[][] {
  const parts = path.map(partsOf);
  for (const [index, segment] of parts.entries()) {
    for (const [position, part] of segment.entries()) {
      if (part.kind !== 'choice') continue;
      const slashes = [...parts.slice(0, index).flat(), ...segment.slice(0, position)].flatMap(
        (one) => stringOf(one)?.match(/(?<!^)\/|^\/(?<=.)/g) ?? [],
      ).length;
      const isCollection = (index + slashes) % 2 === (startsWithCollection ? 0 : 1);
      const written = part.options.filter((option) => option.kind === 'constant' || option.kind === 'text');
      const hasSlash = written.some((option) => partsOf(option).some((one) => stringOf(one)?.includes('/')));
      if (!written.length || !(isCollection || hasSlash)) continue;
      return written.map((option) =>
        path.with(index, { kind: 'text', parts: segment.toSpliced(position, 1, ...partsOf(option)) }),
      );
    }
  }
  return [path];
}

function constraintsIn(value: Value): Constraint[] {
  const options = optionsOf(value.kind === 'list' ? elementOf(value) : value);
  return options.flatMap((option): Constraint[] =>
    option.kind === 'constraint'
      ? [option]
      : option.kind === 'constant'
        ? []
        : [{ kind: 'constraint', name: 'unknown', args: [] }],
  );
}

/** The first argument of an SDK function is what that function takes, whether or not it could be traced. */
function assumedReceiver(value: Value, name: string, { args }: Invocation, database: Database): Handle {
  if (['collection', 'collectionGroup', 'writeBatch', 'runTransaction'].includes(name)) return database;
  if (name !== 'doc')
    return assumedReference(
      value,
      /^(addDoc|query|getDocs|getCount|getAggregate|collection|use.*Collection)/.test(name) ? 'collection' : 'document',
      database,
    );
  const hasPath = args.length > 1 || partsOf(args[0]?.() ?? UNDEFINED).some((part) => stringOf(part)?.includes('/'));
  return hasPath ? database : assumedReference(value, 'collection', database);
}

function assumedReference(value: Value, level: Reference['level'], database: Database): Reference {
  return value.kind === 'opaque'
    ? unknownReference(database, level, value.label ?? value.name, value)
    : unknownReference(database, level, '');
}

/** The SDK that a call is made with outranks a guess about where its handle came from. */
function withSdk<T extends Handle>(handle: T, { sdk, module }: Database): T {
  if (!sdk) return handle;
  if (handle.kind === 'database') return { ...handle, sdk, module };
  return handle.kind === 'reference' ? { ...handle, database: { ...handle.database, sdk, module } } : handle;
}

function databaseId({ args, frame }: Invocation): string | undefined {
  const ids = args
    .map((arg) => arg())
    .map((arg) => stringOf(arg.kind === 'object' ? memberOf(arg, 'databaseId', frame) : arg));
  return ids.find((id) => id && id !== '(default)');
}

const databaseOfFile = memoized(({ modules, file }: FileFacts): Database | undefined => {
  for (const { specifier } of modules) {
    const sdk = sdkOfModule(specifier, 'chained');
    if (sdk) return { kind: 'database', sdk, module: specifier };
  }
  return /firestore/i.test(file.text) ? { kind: 'database', sdk: undefined } : undefined;
});
