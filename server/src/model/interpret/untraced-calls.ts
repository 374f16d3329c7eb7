import type { FileFacts } from '../../facts/terms';
import { memoized } from '../../workspace/memo';
import { COMMIT_METHODS, LOOK_ALIKE_GLOBALS, LOOK_ALIKE_MODULES } from '../known-names';
import { CONSTRAINTS, METHOD_OF_FUNCTION, SDK_ON_WINDOW, sdkOfModule, TRANSFORMS, WRITE_METHODS } from '../sdk';
import { ancestry } from './classes';
import { mayMatter } from './relevance';
import { callHandleMethod } from './firestore-calls';
import { unknownReference } from './handles';
import { gives, type Invocation, type Outcome } from './outcome';
import { chainOf } from './provenance';
import {
  GLOBAL,
  isHandle,
  optionsOf,
  partsOf,
  stringOf,
  UNDEFINED,
  type Database,
  type Handle,
  type Instance,
  type Opaque,
} from './values';

const SHAPED_NAMES = new Set([
  ...WRITE_METHODS.keys(),
  ...'firestore collection collectionGroup doc runTransaction batch bulkWriter get'.split(' '),
]);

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
    return asHandle({ kind: 'writer', type: name === 'get' ? 'transaction' : 'custom', database });
  }
  return fileSdk && receiver.name === 'ref' && receiver.origin.from === 'member' && name !== 'add'
    ? asHandle(unknownReference(database, 'document', label, receiver))
    : undefined;
}

/** `doc(db, 'a', id)` and `updateDoc(reference, ...)` as globals, or as properties of one. */
export function databaseOnWindow({ module, name, origin }: Opaque, { args, frame }: Invocation): Database | undefined {
  if (
    module !== GLOBAL ||
    origin.from === 'call' ||
    !(METHOD_OF_FUNCTION.has(name) || TRANSFORMS.has(name) || CONSTRAINTS.has(name))
  )
    return undefined;
  const { members, globals } = frame.module.facts;
  const usesFunctions = ['setDoc', 'updateDoc', 'addDoc', 'getDoc', 'getDocs'].some(
    (one) => members.has(one) || globals.has(one),
  );
  const isBuilder = name === 'doc' || name === 'collection';
  const fits = isBuilder
    ? args.length > 1 || isHandle(args[0]?.() ?? UNDEFINED)
    : !/Docs?$/.test(name) || isHandle(args[0]?.() ?? UNDEFINED);
  return usesFunctions && fits && name !== 'delete' ? { kind: 'database', sdk: SDK_ON_WINDOW } : undefined;
}

/** A home-made batch queues its writes out of sight, so the call that hands it a reference stands for the write. */
export function callCustomBatch(instance: Instance, name: string, invocation: Invocation): Outcome | undefined {
  const { args, call, frame } = invocation;
  const isBatch =
    WRITE_METHODS.has(name) &&
    ancestry(instance.of).some(({ term }) => [...COMMIT_METHODS].some((method) => term.members.has(method)));
  if (
    !isBatch ||
    !call.args[0] ||
    !mayMatter(call.args[0], frame) ||
    !optionsOf(args[0]!()).some((arg) => arg.kind === 'reference')
  )
    return undefined;
  const outcome = callHandleMethod(
    { kind: 'writer', type: 'custom', database: { kind: 'database', sdk: undefined } },
    name === 'add' ? 'set' : name,
    invocation,
  );
  return outcome && { ...outcome, value: () => instance };
}

const databaseOfFile = memoized(({ modules, file }: FileFacts): Database | undefined => {
  for (const { specifier } of modules) {
    const sdk = sdkOfModule(specifier, 'chained');
    if (sdk) return { kind: 'database', sdk, module: specifier };
  }
  return /firestore/i.test(file.text) ? { kind: 'database', sdk: undefined } : undefined;
});
