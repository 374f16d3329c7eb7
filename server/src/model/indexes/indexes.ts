import type { Composite, Override } from '../../facts/index-facts';
import type { FileFacts } from '../../facts/terms';
import type { Layout } from '../../workspace/layout';
import { append } from '../../workspace/lists';
import { once } from '../../workspace/memo';
import { placeKey } from '../../workspace/text';
import type { Write } from '../documents';
import type { Flow } from '../rates/flows';
import { isUnbounded } from '../trace/fan-out';
import type { CommitTrace, ReadTrace, WriteTrace } from '../trace/traces';
import { collectionsOf, type Collection, type QueryTrace } from './collections';
import { busiestFirst, rangesOf, type Range } from './ranges';
import { strayClauses, type StrayClause } from './stray-clauses';

/** The index files, the fields that code writes and the queries that it runs, as one model. */
export interface Indexes {
  collections: Collection[];
  /** An index file that is deployed to several databases has each of its entries here once for each. */
  entries: IndexEntry[];
  /** The busiest first. */
  ranges: Range[];
  /** With those whose collection is not known. */
  queries: QueryTrace[];
  collectionOf(flow: Flow): Collection | undefined;
  rangesOf(write: Write): Range[];
  strayClauses(): StrayClause[];
}

export interface IndexEntry {
  entry: Composite | Override;
  collection: Collection;
  ranges: Range[];
}

interface Input {
  layout: Layout;
  files: FileFacts[];
  writes: Write[];
  reads: ReadTrace[];
  commits: CommitTrace[];
}

export function buildIndexes({ layout, files, writes, reads, commits }: Input): Indexes {
  const queries = reads.filter((read): read is QueryTrace => !!read.query && read.mode !== 'trigger');
  const collections = collectionsOf(layout, writes, queries);
  const isBulk = bulkTest(commits, layout);
  const ranges = collections.flatMap((collection) => rangesOf(collection, isBulk)).sort(busiestFirst);

  const byFlow = new Map<Flow, Range[]>();
  const byCollection = new Map<Collection, Range[]>();
  for (const range of ranges) {
    append(byCollection, range.collection, range);
    for (const { flow } of range.inflows) append(byFlow, flow, range);
  }
  const entries = collections.flatMap((collection) =>
    [...collection.composites, ...collection.overrides].map((entry) => ({
      entry,
      collection,
      ranges: byCollection.get(collection)?.filter((range) => range.entry === entry) ?? [],
    })),
  );
  const owners = once(() => new Map(collections.flatMap((one) => one.writers.map(({ flow }) => [flow, one] as const))));
  return {
    collections,
    entries,
    ranges,
    queries,
    collectionOf: (flow) => owners().get(flow),
    rangesOf: ({ flows }) => [...new Set(flows.flatMap((flow) => byFlow.get(flow) ?? []))].sort(busiestFirst),
    strayClauses: once(() => strayClauses(layout, files, queries)),
  };
}

/** A BulkWriter paces itself, but only for a few minutes does it stay as low as an index range's budget. */
function bulkTest(commits: CommitTrace[], layout: Layout): (trace: WriteTrace) => boolean {
  const startOf = ({ route }: CommitTrace | WriteTrace): string => placeKey(route.entry.place);
  const bursting = new Set(commits.filter(isUnbounded).map(startOf));
  return (trace) => {
    // A plain update in a loop is, as a rule, a clean-up that touches few of the documents.
    if (!trace.isInLoop || !trace.through) return trace.op !== 'update' && isUnbounded(trace);
    if (trace.through === 'batch') return bursting.has(startOf(trace));
    return trace.through === 'bulk' && !trace.route.hops.some(({ facts }) => capsBulkWriter(facts, layout));
  };
}

/** A cap that is not written as a number is taken to be low enough. */
function capsBulkWriter({ file }: FileFacts, layout: Layout): boolean {
  const cap = /\bmaxOpsPerSecond\b(?:\s*:\s*(\d[\d_]*))?/.exec(file.text);
  return !!cap && Number(cap[1]?.replaceAll('_', '') ?? 0) <= layout.configFor(file.path).budgets.indexRange;
}
