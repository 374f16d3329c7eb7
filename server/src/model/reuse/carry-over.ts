import { isModuleBody } from '../../facts/navigate';
import type { FileFacts, FunctionTerm } from '../../facts/terms';
import { cached } from '../../workspace/memo';
import type { Place } from '../../workspace/text';
import type { Grounds } from '../interpret/session';
import type { Module, Modules } from '../link/modules';
import type { Trace } from '../trace/traces';
import { counterpartsOf, type Counterparts, type Node } from './counterparts';

interface Kept {
  traces: Trace[];
  grounds: Grounds;
}

/** What a trace holds of a file. Everything else in it is plain data. */
type Held = FileFacts | Node | Place;

/** Brings traces up to date with edits to code that they did not rest on. Undefined if they have to be made anew. */
export function carriedOver<T extends Kept>(kept: T, modules: Modules): T | undefined {
  if (!kept.grounds.answers.every((answer) => modules.confirms(answer))) return undefined;
  let current: T | undefined = kept;
  for (const before of kept.grounds.seen.keys()) {
    const after = modules.at(before.facts.file.path);
    if (after !== before) current = current && after && acrossRevision(current, before, after);
  }
  return current;
}

function acrossRevision<T extends Kept>(kept: T, before: Module, after: Module): T | undefined {
  const lookUp = counterpartsOf(before, after);
  const offsets = kept.grounds.seen.get(before)!.map((offset) => lookUp.offset(offset));
  if (!lookUp.unchanged.size || !offsets.every((offset) => offset !== undefined)) return undefined;

  const traces = before.facts === after.facts ? kept.traces : movedTraces(kept.traces, lookUp);
  const seen = new Map(kept.grounds.seen).set(after, offsets);
  seen.delete(before);
  return traces && { ...kept, traces, grounds: { ...kept.grounds, seen } };
}

function movedTraces(traces: Trace[], lookUp: Counterparts): Trace[] | undefined {
  const { before, after } = lookUp;
  let isComplete = true;
  const move = (held: Held): Held => {
    const file = fileOf(held);
    if (file !== before.body && file !== before.file.path) return held;
    const moved = 'directives' in held ? after : 'file' in held ? lookUp.place(held) : lookUp.node(held);
    isComplete &&= !!moved;
    return moved ?? held;
  };
  const moved = traces.map((trace) => {
    const paths = pathsIn(trace);
    if (!paths.has(before.file.path)) return trace;
    const copy = replacing(trace, move);
    heldPaths.set(copy, paths);
    return copy;
  });
  if (!isComplete) return undefined;
  return moved.every((trace, index) => trace === traces[index]) ? traces : moved;
}

const heldPaths = new WeakMap<Trace, Set<string>>();

function pathsIn(trace: Trace): Set<string> {
  return cached(heldPaths, trace, () => {
    const paths = new Set<string>();
    replacing(trace, (held) => {
      if ('file' in held) paths.add('directives' in held ? held.file.path : held.file);
      return held;
    });
    return paths;
  });
}

/** A copy of as much of some data as leads to what is replaced. */
function replacing<T>(data: T, replace: (held: Held) => Held): T {
  if (typeof data !== 'object' || !data) return data;
  if (isHeld(data)) return replace(data) as T;
  if (Array.isArray(data)) {
    const items = data.map((item: unknown) => replacing(item, replace));
    return items.some((item, index) => item !== data[index]) ? (items as T) : data;
  }
  let copy: T | undefined;
  for (const key in data) {
    const old = data[key];
    const value = typeof old === 'object' ? replacing(old, replace) : old;
    if (value !== old) (copy ??= { ...data })[key] = value;
  }
  return copy ?? data;
}

function isHeld(data: object): data is Held {
  return 'start' in data || 'directives' in data;
}

/** A place names its file, and a term leads to its file's body. */
function fileOf(held: Held): string | FunctionTerm {
  if ('directives' in held) return held.body;
  if ('file' in held) return held.file;
  let { owner } = 'kind' in held ? held : held.value;
  while (!isModuleBody(owner)) owner = owner.owner;
  return owner;
}
