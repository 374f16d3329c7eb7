import type { Call, FunctionTerm } from '../../facts/terms';
import { memoized } from '../../workspace/memo';
import { WRITE_NAMES } from '../sdk';
import type { Job } from './jobs';
import type { Trace } from './traces';

type Reachable = FunctionTerm | Call;

/** What the traces so far have been through. Walking a function alone adds nothing once its callers reach all of it. */
export class Coverage {
  private readonly reached = new Set<Reachable>();

  add(traces: Trace[]): void {
    if (traces.length) for (const term of reachedBy(traces)) this.reached.add(term);
  }

  covers(job: Job): boolean {
    return job.functions.length > 0 && toReach(job).every((term) => this.reached.has(term));
  }
}

const reachedBy = memoized((traces: Trace[]): Reachable[] => {
  const reached = new Set<Reachable>();
  for (const { site, route } of traces) {
    reached.add(site.call);
    for (const { via, fn } of route.hops) if (via) reached.add(fn).add(via.call);
  }
  return [...reached];
});

/** The callers' arguments may have hidden a write, or ruled out a branch that another caller takes. */
const toReach = memoized(({ module: { reach, writers }, functions }: Job): Reachable[] => {
  const mayBeMissed = (call: Call): boolean =>
    reach.writes.has(call.callee) && (!!call.enclosure || WRITE_NAMES.includes(call.name ?? ''));
  const callsIn = (fn: FunctionTerm): Call[] =>
    writers.has(fn) ? [...fn.calls.filter(mayBeMissed), ...fn.nested.flatMap(callsIn)] : [];
  return [...functions, ...functions.flatMap(callsIn)];
});
