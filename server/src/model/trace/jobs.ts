import { isModuleBody, stepOf, topFunctionOf } from '../../facts/navigate';
import type { Call, FunctionTerm, Step, Term } from '../../facts/terms';
import { cached, memoized } from '../../workspace/memo';
import { callersFirst } from '../link/callers-first';
import type { Module } from '../link/modules';

/** What is walked in one go, and kept as one: a statement at a module's top level, or one of its functions. */
export interface Job {
  module: Module;
  calls: Call[];
  /** Walked with their parameters left open, unless the calls ran them. */
  functions: FunctionTerm[];
}

export const jobsOf = memoized((module: Module): Job[] => {
  const { facts, reach, writers, readers } = module;
  const mayMatter = (term: Term): boolean =>
    term.kind === 'function'
      ? writers.has(term) || readers.has(term)
      : reach.writes.has(term) || reach.handles.has(term);
  const jobs = new Map<object, Job>();
  const jobFor = (key: object): Job => cached(jobs, key, () => ({ module, calls: [], functions: [] }));

  for (const call of facts.body.calls) {
    if (mayMatter(call) || call.args.some(mayMatter)) jobFor(stepOf(call) ?? facts).calls.push(call);
  }
  for (const fn of facts.body.nested.filter(mayMatter)) {
    const standsAlone = fn.parent?.kind === 'definition' || !!fn.memberOf;
    jobFor(standsAlone ? fn : (stepOf(fn) ?? facts)).functions.push(fn);
  }
  return [...jobs.values()];
});

/** As far as names tell. */
export const jobsCallersFirst = memoized((module: Module): Job[] => {
  const jobs = jobsOf(module);
  const byPart = new Map<object | undefined, Job>();
  for (const job of jobs) {
    for (const call of job.calls) byPart.set(stepOf(call), job);
    for (const fn of job.functions) byPart.set(fn, job);
  }
  const callersOf = ({ functions }: Job): Job[] =>
    functions.flatMap(({ parent, name = '' }) => {
      const variable = parent?.kind === 'definition' ? parent.variable : undefined;
      const uses: Term[] = (variable?.isMember ? module.facts.members.get(name) : variable?.references) ?? [];
      return uses.flatMap((use) => byPart.get(partAround(use)) ?? []);
    });
  return callersFirst(jobs, callersOf);
});

function partAround(term: Term): FunctionTerm | Step | undefined {
  const fn = topFunctionOf(term);
  return isModuleBody(fn) ? stepOf(term) : fn;
}
