import { describeFault } from '../../workspace/listing';
import type { Place } from '../../workspace/text';
import { openFrame } from '../interpret/classes';
import { Session, type Grounds } from '../interpret/session';
import type { Modules, Progress } from '../link/modules';
import { carriedOver } from '../reuse/carry-over';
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

/** Walks the jobs that an edit has touched. Callers go first, so that most functions need no walk of their own. */
export function* traceJobs(modules: Modules): Generator<Progress, Traced> {
  const coverage = new Coverage();
  const ordered = modules.activeCallersFirst();
  for (const [index, module] of ordered.entries()) {
    const progress = { message: 'Following writes', fraction: 0.8 + (0.2 * index) / ordered.length };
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
