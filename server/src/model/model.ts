import type { FileFacts } from '../facts/terms';
import type { Layout } from '../workspace/layout';
import type { Skipped } from '../workspace/listing';
import { groupWrites, type Write } from './documents';
import { buildIndexes, type Indexes } from './indexes/indexes';
import type { Modules, Progress } from './link/modules';
import { audiencesIn, type Audience } from './rates/audiences';
import { partlyAnalysed, type PartlyAnalysed } from './partly-analysed';
import { flowsOf } from './rates/flows';
import { withMeasurements } from './rates/measured';
import { linkTraces } from './trace/link-traces';
import { traceJobs } from './trace/trace-jobs';
import type { CommitTrace, OutsideTrace, Path, ReadTrace, WriteTrace } from './trace/traces';
import { groupTransactions, type Transaction } from './transactions/transaction';

/** Everything that is known of one workspace, for rules, fixes and reports to read. */
export interface Model {
  layout: Layout;
  /** The files that may lead to Firestore, or that hold a directive. */
  files: FileFacts[];
  writes: Write[];
  writeTraces: WriteTrace[];
  reads: ReadTrace[];
  commits: CommitTrace[];
  outsideCalls: OutsideTrace[];
  transactions: Transaction[];
  audienceOf: (path: Path) => Audience;
  indexes: Indexes;
  skipped: Skipped[];
  /** Files that were analysed, but not to the end. */
  partial: PartlyAnalysed[];
}

/** Yields between files, so that a caller can report progress, answer requests or stop. */
export function* buildModel(modules: Modules): Generator<Progress, Model> {
  yield* modules.refresh();
  const { layout, active } = modules;
  const { traces, cutShort } = yield* traceJobs(modules);
  const partial = partlyAnalysed(modules, cutShort);

  const linked = linkTraces(traces);
  const reads = linked.read.map((one) => one.trace);
  const audienceOf = audiencesIn(reads, layout);
  const estimates = flowsOf(linked.write, audienceOf, (path) => layout.configFor(path));
  const writes = groupWrites(layout.activeUsers ? estimates : withMeasurements(estimates, layout.measurements));
  const transactions = groupTransactions(
    linked.transaction.map((one) => one.trace),
    reads,
    writes,
    layout,
  );
  const files = active.map((module) => module.facts);
  const commits = linked.commit.map((one) => one.trace);
  const skipped = [...layout.skipped, ...modules.skipped()].sort((a, b) => (a.file < b.file ? -1 : 1));
  return {
    layout,
    files,
    writes,
    writeTraces: linked.write.map((one) => one.trace),
    reads,
    commits,
    outsideCalls: linked.outside.map((one) => one.trace),
    transactions,
    audienceOf,
    indexes: buildIndexes({ layout, files, writes, reads, commits }),
    skipped,
    partial,
  };
}
