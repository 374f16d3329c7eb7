// Indexes over a model, for work that would otherwise go through every write once for each finding.
import type { Call, FileFacts, FunctionTerm } from '../facts/terms';
import { append, indexedBy } from '../workspace/lists';
import { memoized, once } from '../workspace/memo';
import type { Model } from './model';
import type { Flow } from './rates/flows';
import { collectionId, mayOverlap, pathKey } from './trace/paths';
import { sitesFrom, type Path, type ReadTrace, type Trace, type WriteTrace } from './trace/traces';

export interface LookUp {
  /** The flows that may write a document of the path. */
  flowsTo(path: Path): Flow[];
  flowsAt(call: Call): Flow[];
  /** The writes whose routes make a call in this function. */
  writesThrough(fn: FunctionTerm): WriteTrace[];
  /** The writes to paths of the same shape. */
  writesTo(path: Path): WriteTrace[];
  readsOf(path: Path): ReadTrace[];
  readsIn(facts: FileFacts): ReadTrace[];
  /** What runs in the callback of the transaction that a trace is in. */
  besideInTransaction(trace: Trace): { reads: ReadTrace[]; writes: WriteTrace[] };
  /** Whether a call writes, itself or through others. */
  leadsToWrite(call: Call): boolean;
}

/** Each index is built when it is first asked for. */
export const lookUpIn = memoized(({ writes, writeTraces, reads }: Model): LookUp => {
  const flows = once(() => writes.flatMap((write) => (write.isEcho ? [] : write.flows)));
  const onRoutes = once(
    () => new Set(flows().flatMap((flow) => sitesFrom(flow.linked.trace, 0).map((site) => site.call))),
  );
  const byFunction = once(() => {
    const traces = new Map<FunctionTerm, WriteTrace[]>();
    for (const { linked } of flows())
      for (const { call } of sitesFrom(linked.trace, 0)) append(traces, call.owner, linked.trace);
    return traces;
  });
  const writesByShape = byKey(
    () => writeTraces,
    ({ path }) => pathKey(path),
  );
  const readsByTransaction = byKey(
    () => reads,
    ({ transaction }) => transaction?.call,
  );
  const writesByTransaction = byKey(
    () => writeTraces,
    ({ transaction }) => transaction?.call,
  );
  return {
    flowsTo: byPath(flows, (flow) => flow.linked.trace.path),
    flowsAt: byKey(flows, (flow) => flow.linked.trace.site.call),
    writesThrough: (fn) => byFunction().get(fn) ?? [],
    writesTo: (path) => writesByShape(pathKey(path)),
    readsOf: byPath(
      () => reads,
      (read) => read.path,
    ),
    readsIn: byKey(
      () => reads,
      (read) => read.site.facts,
    ),
    besideInTransaction: ({ transaction }) => ({
      reads: readsByTransaction(transaction!.call),
      writes: writesByTransaction(transaction!.call),
    }),
    leadsToWrite: (call) => onRoutes().has(call),
  };
});

function byKey<K, T>(items: () => T[], keyOf: (item: T) => K): (key: K) => T[] {
  const index = once(() => indexedBy(items(), keyOf));
  return (key) => index().get(key) ?? [];
}

function byPath<T>(items: () => T[], pathOf: (item: T) => Path): (path: Path) => T[] {
  const inCollection = byKey(items, (item) => collectionId(pathOf(item)));
  return (path) => {
    const id = collectionId(path);
    const candidates = id === undefined ? items() : [...inCollection(id), ...inCollection(undefined)];
    return candidates.filter((item) => mayOverlap(pathOf(item), path));
  };
}
