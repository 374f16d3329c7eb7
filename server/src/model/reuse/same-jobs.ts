import { stepOf } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import { isComponentFile } from '../../workspace/file-kinds';
import { haveSameItems } from '../../workspace/lists';
import type { Module } from '../link/modules';
import { jobsOf, type Job } from '../trace/jobs';
import { counterpartsOf, type Node } from './counterparts';

/** Pairs each job of a module with the job of its new version that starts from the same, unchanged code. */
export function sameJobs(before: Module, after: Module): [Job, Job][] {
  // What starts a handler stands in the markup, which is in no part.
  if (isComponentFile(after.facts.file.path)) return [];
  const lookUp = counterpartsOf(before, after);
  const inNewVersion = (term: Term): Node | undefined =>
    lookUp.offset((stepOf(term) ?? term).start) === undefined ? undefined : lookUp.node(term);
  const byStart = new Map<Node | undefined, Job>(unconditionalJobs(after).map((job) => [startsOf(job)[0], job]));
  return unconditionalJobs(before).flatMap((old) => {
    const starts = startsOf(old).map(inNewVersion);
    const job = byStart.get(starts[0]);
    return job && haveSameItems(startsOf(job), starts) ? [[old, job]] : [];
  });
}

/** A condition may come from an earlier statement. */
function unconditionalJobs(module: Module): Job[] {
  return jobsOf(module).filter(({ calls }) => calls.every(({ enclosure }) => !enclosure));
}

function startsOf({ calls, functions }: Job): Term[] {
  return [...calls, ...functions];
}
