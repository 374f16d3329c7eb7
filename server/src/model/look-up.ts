// Indexes over a model, for work that would otherwise go through every write once for each finding.
import type { Call, FileFacts } from '../facts/terms';
import { indexedBy } from '../workspace/lists';
import { memoized } from '../workspace/memo';
import type { Model } from './model';
import type { Flow } from './rates/flows';
import { collectionId, mayOverlap } from './trace/paths';
import { sitesFrom, type Path, type ReadTrace } from './trace/traces';

export interface LookUp {
  /** The flows that may write a document of the path. */
  flowsTo(path: Path): Flow[];
  readsOf(path: Path): ReadTrace[];
  readsIn(facts: FileFacts): ReadTrace[];
  flowsAt(call: Call): Flow[];
  /** Whether a call writes, itself or through others. */
  leadsToWrite(call: Call): boolean;
}

export const lookUpIn = memoized(({ writes, reads }: Model): LookUp => {
  const flows = writes.flatMap((write) => (write.isEcho ? [] : write.flows));
  const byCall = indexedBy(flows, (flow) => flow.linked.trace.site.call);
  const readsByFile = indexedBy(reads, (read) => read.site.facts);
  const onRoutes = new Set(flows.flatMap((flow) => sitesFrom(flow.linked.trace, 0).map((site) => site.call)));
  return {
    flowsTo: byPath(flows, (flow) => flow.linked.trace.path),
    readsOf: byPath(reads, (read) => read.path),
    readsIn: (facts) => readsByFile.get(facts) ?? [],
    flowsAt: (call) => byCall.get(call) ?? [],
    leadsToWrite: (call) => onRoutes.has(call),
  };
});

function byPath<T>(items: T[], pathOf: (item: T) => Path): (path: Path) => T[] {
  const byCollection = indexedBy(items, (item) => collectionId(pathOf(item)));
  return (path) => {
    const id = collectionId(path);
    const candidates = id === undefined ? items : [id, undefined].flatMap((key) => byCollection.get(key) ?? []);
    return candidates.filter((item) => mayOverlap(pathOf(item), path));
  };
}
