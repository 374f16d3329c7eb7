import { isModuleBody } from '../../facts/navigate';
import { describeFault } from '../../workspace/listing';
import { memoized } from '../../workspace/memo';
import type { Place } from '../../workspace/text';
import { openFrame } from '../interpret/classes';
import { Session, type Grounds } from '../interpret/session';
import type { Module, Modules, Progress } from '../link/modules';
import { carriedOver } from '../reuse/carry-over';
import { sameJobs } from '../reuse/same-jobs';
import { Coverage } from './coverage';
import { declaredEntry } from './declared-entries';
import { describe } from './describe';
import { jobsCallersFirst, jobsOf, type Job } from './jobs';
import type { Trace } from './traces';
import { walkJob } from './walk';

export interface Traced {
  traces: Trace[];
  /** The functions whose calls were too deep or too many to follow to the end. */
  cutShort: Place[];
}

interface Done extends Traced {
  wasCovered: boolean;
  grounds: Grounds;
}

const results = new WeakMap<Job, Done>();
const lastWalked = memoized<Modules, Map<string, Module>>(() => new Map());

/** Walks the jobs that an edit has touched. Callers go first, so that most functions need no walk of their own. */
export function* traceJobs(modules: Modules): Generator<Progress, Traced> {
  const coverage = new Coverage();
  const ordered = modules.activeCallersFirst();
  for (const [index, module] of ordered.entries()) {
    const progress = { message: 'Following writes', fraction: 0.8 + (0.2 * index) / ordered.length };
    inheritResults(module, lastWalked(modules));
    for (const job of jobsCallersFirst(module)) {
      const isCovered = coverage.covers(job);
      const known = results.get(job);
      try {
        const done = (known?.wasCovered === isCovered && carriedOver(known, modules)) || run(job, modules, isCovered);
        results.set(job, done);
        coverage.add(done.traces);
      } catch (error) {
        results.delete(job);
        modules.skip(module.facts.file.path, describeFault(error));
      }
      if (results.get(job) !== known) yield progress;
    }
  }

  const all: Traced = { traces: [], cutShort: [] };
  for (const module of modules.active) {
    for (const job of jobsOf(module)) {
      for (const trace of results.get(job)?.traces ?? []) all.traces.push(trace);
      for (const place of results.get(job)?.cutShort ?? []) all.cutShort.push(place);
    }
  }
  return all;
}

/** An edit to one function leaves most jobs of its file as they were. */
function inheritResults(module: Module, walked: Map<string, Module>): void {
  const { path } = module.facts.file;
  const before = walked.get(path);
  walked.set(path, module);
  for (const [old, job] of before && before !== module ? sameJobs(before, module) : []) {
    const done = results.get(old);
    if (done && !done.cutShort.length && !done.traces.some(runsOnLoad)) results.set(job, done);
  }
}

/** How often it runs then depends on the other statements of the file. Setting up a trigger has no rate. */
function runsOnLoad(trace: Trace): boolean {
  const { hops, entry } = trace.route;
  return isModuleBody(hops[entry.index]!.fn) && !(trace.kind === 'read' && trace.mode === 'trigger');
}

function run(job: Job, modules: Modules, wasCovered: boolean): Done {
  const session = new Session(modules);
  const top = session.frameOf(job.module);
  // A framework calls its entry points, whoever else does.
  const isNeeded = !wasCovered || job.functions.some((fn) => declaredEntry(openFrame(fn, top)));
  const walk = walkJob(job, top, isNeeded);
  return {
    traces: walk.effects.map(describe),
    cutShort: [...walk.cutShort].map((fn) => job.module.facts.file.place(fn)),
    wasCovered,
    grounds: session.grounds(),
  };
}
