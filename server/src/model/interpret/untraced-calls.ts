import { COMMIT_METHODS, LOOK_ALIKE_GLOBALS, LOOK_ALIKE_MODULES, REFERENCE_NAME } from '../known-names';
import { CONSTRAINTS, METHOD_OF_FUNCTION, SDK_ON_WINDOW, TRANSFORMS, WRITE_METHODS } from '../sdk';
import { ancestry } from './classes';
import { ANY_DATABASE, fileTraits } from './file-traits';
import { callHandleMethod } from './firestore-calls';
import { unknownReference } from './handles';
import type { Invocation, Outcome } from './outcome';
import { chainOf } from './provenance';
import { mayMatter } from './relevance';
import {
  GLOBAL,
  isHandle,
  optionsOf,
  partsOf,
  stringOf,
  type Database,
  type Handle,
  type Instance,
  type Lazy,
  type Opaque,
} from './values';

const DATABASE_METHODS = new Set(['runTransaction', 'batch', 'bulkWriter']);
const SHAPED_NAMES = new Set([
  ...WRITE_METHODS.keys(),
  ...DATABASE_METHODS,
  'firestore',
  'collection',
  'collectionGroup',
  'doc',
  'get',
]);

/** On a receiver that could not be traced, some calls are Firestore's by their shape alone. */
export function callByShape(receiver: Opaque, name: string, invocation: Invocation): Outcome | undefined {
  if (!SHAPED_NAMES.has(name) || isLookAlike(receiver)) return undefined;
  if (name === 'firestore')
    return invocation.args.length
      ? undefined
      : { value: () => fileTraits(invocation.frame.module.facts).database ?? ANY_DATABASE };
  const handle = handleByShape(receiver, name, invocation);
  return handle && callHandleMethod(handle, name, invocation);
}

/** The functions style, where the functions themselves come from `window` or from code that is not in view. */
export function databaseByShape({ module, name, origin }: Opaque, { args, frame }: Invocation): Database | undefined {
  const isSdkName =
    METHOD_OF_FUNCTION.has(name) || CONSTRAINTS.has(name) || (TRANSFORMS.has(name) && name !== 'delete');
  if (!isSdkName || origin.from === 'call' || (module !== GLOBAL && (module !== undefined || !/Docs?$/.test(name))))
    return undefined;
  if (!fileTraits(frame.module.facts).namesSdkFunctions) return undefined;

  const isOnHandle = !!args[0] && optionsOf(args[0]()).some(isHandle);
  const isBuilder = name === 'doc' || name === 'collection';
  const fits =
    isOnHandle ||
    (isBuilder ? args.length > 1 : !/Docs?$/.test(name) || (module === GLOBAL && origin.from === 'member'));
  return fits ? { kind: 'database', sdk: SDK_ON_WINDOW } : undefined;
}

/** A home-made batch queues its writes out of sight, so the call that hands it a reference stands for the write. */
export function callCustomBatch(instance: Instance, name: string, invocation: Invocation): Outcome | undefined {
  const { args, call, frame } = invocation;
  if (!WRITE_METHODS.has(name) || !call.args[0] || !mayMatter(call.args[0], frame) || !isReference(args[0]))
    return undefined;
  if (!ancestry(instance.of).some(({ term }) => [...COMMIT_METHODS].some((method) => term.members.has(method))))
    return undefined;
  const outcome = callHandleMethod(
    { kind: 'writer', type: 'custom', database: ANY_DATABASE },
    name === 'add' ? 'set' : name,
    invocation,
  );
  return outcome && { ...outcome, value: () => instance };
}

/** A value that is all but certain to be a reference, by what it is called. */
export function isNamedAsReference({ name, label = name, origin }: Opaque): boolean {
  return (name === 'ref' && origin.from === 'member') || REFERENCE_NAME.test(label);
}

function handleByShape(receiver: Opaque, name: string, { args, frame }: Invocation): Handle | undefined {
  const { database: ofFile, usesLookAlike } = fileTraits(frame.module.facts);
  const database = ofFile ?? ANY_DATABASE;
  const unknown = (level: 'document' | 'collection'): Handle =>
    unknownReference(database, level, receiver.label ?? receiver.name, receiver);

  if (name === 'collection' || name === 'collectionGroup')
    return args.length ? (isNamedAsReference(receiver) ? unknown('document') : database) : undefined;
  if (name === 'doc') return hasSlash(args[0]) ? database : ofFile && unknown('collection');
  if (DATABASE_METHODS.has(name))
    return ofFile ?? (args.length === Number(name === 'runTransaction') ? database : undefined);

  const takesReference =
    name !== 'add' && args.length >= (name === 'delete' || name === 'get' ? 1 : 2) && isReference(args[0]);
  if (takesReference) return { kind: 'writer', type: name === 'get' ? 'transaction' : 'custom', database };
  // Realtime Database has references with the same methods.
  const isOwnReference =
    ofFile &&
    receiver.module === undefined &&
    isNamedAsReference(receiver) &&
    (receiver.name === 'ref' || !usesLookAlike);
  return isOwnReference && (name !== 'get' || !args.length)
    ? unknown(name === 'add' ? 'collection' : 'document')
    : undefined;
}

export function hasSlash(path: Lazy | undefined): boolean {
  return !!path && partsOf(path()).some((part) => stringOf(part)?.includes('/'));
}

function isReference(argument: Lazy | undefined): boolean {
  return (
    !!argument &&
    optionsOf(argument()).some(
      (value) =>
        value.kind === 'reference' || (value.kind === 'opaque' && value.name === 'ref' && value.module === undefined),
    )
  );
}

function isLookAlike(receiver: Opaque): boolean {
  return (
    LOOK_ALIKE_MODULES.test(receiver.module ?? '') ||
    chainOf(receiver).some((link) => LOOK_ALIKE_GLOBALS.has(link.name) || link.name === 'database')
  );
}
