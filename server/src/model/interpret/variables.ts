import { contains, enclosuresOf, isModuleBody, loopsAround, someWithin } from '../../facts/navigate';
import type { Definition, FunctionTerm, Loop, Term, Variable } from '../../facts/terms';
import { interpretCall } from './calls';
import { openFrame } from './classes';
import { evaluate } from './evaluate';
import type { Frame } from './frame';
import { isChangeable, mutated } from './mutations';
import { choice, opaque, PENDING, type Lazy, type Opaque, type Value } from './values';

const VAGUE_NAME = /^(id|key|docId|documentId|name|value|.)$/;

/** The value of a variable where `use` reads it, or anywhere if there is no `use`. */
export function valueOfVariable(variable: Variable, frame: Frame, use?: Term): Value {
  if (variable.isMember || (use && isChangedIn(variable, use.owner))) return valueAt(variable, frame, use);
  // Seen from a function that does not change it, a variable is the same everywhere.
  const home = frameFor(variable.owner, frame);
  let value = home.values.get(variable);
  if (!value) {
    home.values.set(variable, PENDING);
    home.values.set(variable, (value = valueAt(variable, home, undefined)));
  } else if (value === PENDING) home.values.set(variable, (value = opaque(variable.name)));
  return value;
}

/** It has one value for the whole run that declares it. */
export function isFixed({ definitions, mutations, owner, isMember }: Variable): boolean {
  return definitions.length === 1 && !mutations.length && !isMember && definitions[0]!.owner === owner;
}

function isChangedIn({ owner, definitions, mutations }: Variable, fn: FunctionTerm): boolean {
  if (owner === fn) return true;
  for (const definition of definitions) if (definition.owner === fn) return true;
  for (const mutation of mutations) if (mutation.owner === fn) return true;
  return false;
}

function valueAt(variable: Variable, frame: Frame, use: Term | undefined): Value {
  const only = variable.definitions.length === 1 ? variable.definitions[0]! : undefined;
  let value =
    only && only.value.kind !== 'operation'
      ? evaluate(only, frameFor(only.owner, frame))
      : defined(variable, frame, use);
  if (value.kind === 'opaque' && variable.name && value.shownAs !== variable.name)
    value = labelled(value, variable.name);

  for (const mutation of variable.mutations) {
    const hasHappened = !use || mutation.owner !== use.owner || mutation.end <= use.start;
    if (hasHappened && isChangeable(value)) value = mutated(value, variable, mutation, frame);
  }
  return value;
}

function defined(variable: Variable, frame: Frame, use: Term | undefined): Value {
  const definitions = reachingDefinitions(variable, use);
  const values = (): Value[] =>
    definitions.map((definition) => evaluate(definition, frameFor(definition.owner, frame)));
  const counting = definitions.find((definition) => isCounting(definition, use));
  if (counting) return counterOf(variable, counting, frameFor(counting.owner, frame), values);
  return definitions.length ? choice(values()) : opaque(variable.name);
}

function labelled(value: Opaque, name: string): Opaque {
  const { kind, id, module, origin, label = name } = value;
  return {
    kind,
    id,
    name: value.name,
    label,
    shownAs: (VAGUE_NAME.test(name) && value.shownAs) || name,
    module,
    origin,
  };
}

/** The run of `fn` that code in `frame` shares variables with. */
export function frameFor(fn: FunctionTerm, frame: Frame): Frame {
  for (let scope: Frame | undefined = frame; scope; scope = scope.scope) if (scope.fn === fn) return scope;
  if (fn.owner === fn) return frame.session.frameOf(frame.module);

  return standInFor(fn, frameFor(fn.owner, frame));
}

function standInFor(fn: FunctionTerm, outer: Frame): Frame {
  outer.standIns ??= new Map();
  let standIn = outer.standIns.get(fn);
  if (!standIn) {
    outer.standIns.set(fn, (standIn = openFrame(fn, outer)));
    const runs = fn.parent?.kind === 'call' ? interpretCall(fn.parent, outer).runs?.() : undefined;
    outer.standIns.set(fn, (standIn = runs?.find((run) => run.frame.fn === fn)?.frame ?? standIn));
  }
  return standIn;
}

/** Within one function, a definition that always runs before the use hides the earlier ones. */
function reachingDefinitions({ definitions, isMember, owner }: Variable, use: Term | undefined): Definition[] {
  if (!use || isMember || definitions.length === 1) return definitions;
  const around = enclosuresOf(use);
  const isLocal = (definition: Definition): boolean => definition.owner === use.owner;
  const latest = definitions.findLast(
    (one) => isLocal(one) && one.end <= use.start && (!one.enclosure || around.includes(one.enclosure)),
  );
  return definitions.filter((definition) => {
    if (!isLocal(definition)) return true;
    if (definition.end <= use.start) return !latest || definition.start >= latest.start;
    // A variable that outlives the function keeps what the last run left in it.
    if (owner !== use.owner && !latest) return true;
    const loop = loopAround(definition);
    return !!loop && contains(loop, use) && !(latest && latest.enclosure && enclosuresOf(latest).includes(loop));
  });
}

/** `n++` or `n += x` that can run more than once for one variable. */
function isCounting(definition: Definition, use: Term | undefined): boolean {
  const { value, variable } = definition;
  if (value.kind !== 'operation' || !['+', '-', '*', '%'].includes(value.operator) || !variable) return false;
  const readsItself = someWithin(value, (term) =>
    term.kind === 'name'
      ? term.variable === variable
      : term.kind === 'member' && term.object.kind === 'this' && term.name === variable.name,
  );
  return (
    readsItself && (!!loopAround(definition) || definition.owner !== variable.owner || (!use && !!variable.isMember))
  );
}

function counterOf(variable: Variable, definition: Definition, frame: Frame, inputs: Lazy<Value[]>): Value {
  // A loop up to a number, such as one that makes shards, counts over a fixed set and not along a stream of records.
  const test = loopAround(definition)?.test;
  const bound = test?.kind === 'operation' && variable.owner === definition.owner ? test.operands[1] : undefined;
  const isBounded =
    !!bound && !someWithin(bound, (term) => term.kind === 'member' && (term.name === 'length' || term.name === 'size'));
  const isKept = !!variable.isMember || isModuleBody(variable.owner);
  const counter = opaque(variable.name, { from: 'counter', frame, isBounded, isKept, inputs });
  return { ...counter, id: `${frame.module.facts.file.path}@${definition.start}` };
}

function loopAround(term: Term): Loop | undefined {
  return loopsAround(term).at(-1);
}
