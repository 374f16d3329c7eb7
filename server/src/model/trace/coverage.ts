import type { Call, FunctionTerm } from '../../facts/terms';
import { WRITE_NAMES } from '../sdk';
import type { Job } from './jobs';
import type { Trace } from './traces';

/** What the traces so far have been through. Walking a function alone adds nothing once its callers reach all of it. */
export class Coverage {
  private readonly called = new Set<FunctionTerm>();
  private readonly traced = new Set<Call>();

  add(traces: Trace[]): void {
    for (const { site, route } of traces) {
      this.traced.add(site.call);
      for (const { via, fn } of route.hops) if (via) this.called.add(fn);
    }
  }

  covers({ module, calls, functions }: Job): boolean {
    const isTraced = (call: Call): boolean =>
      this.traced.has(call) || !module.reach.writes.has(call.callee) || !WRITE_NAMES.includes(call.name ?? '');
    const isComplete = (fn: FunctionTerm): boolean =>
      !module.writers.has(fn) || (fn.calls.every(isTraced) && fn.nested.every(isComplete));
    return !calls.length && functions.every((fn) => this.called.has(fn) && isComplete(fn));
  }
}
