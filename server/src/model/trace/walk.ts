import { enclosuresOf, isInCatch, isModuleBody } from '../../facts/navigate';
import type { Call, FunctionTerm } from '../../facts/terms';
import { interpretCall } from '../interpret/calls';
import { openFrame } from '../interpret/classes';
import { entry } from '../interpret/entry-points';
import { evaluate, truthOf } from '../interpret/evaluate';
import { enter, type Frame, type Session } from '../interpret/frame';
import type { Effect, Run } from '../interpret/outcome';
import { carriesFirestore, isWorthWalking, mayMatter } from '../interpret/relevance';
import type { Module } from '../link/modules';
import { visitsDownTo, type Position, type Visit } from './visits';

export const MAX_CALL_DEPTH = 32;
export const MAX_RUNS_PER_FUNCTION = 5000;
const FUEL_PER_CALL = 400;

export interface Walk {
  effects: { effect: Effect; at: Position; visit: Visit }[];
  /** The functions whose calls were too deep or too many to follow to the end. */
  cutShort: Set<FunctionTerm>;
}

/**
 * Follows every call that may lead to Firestore, from the module's top level and from each of its functions with the
 * parameters left open. Which of those functions have callers is settled later, across modules.
 */
export function walkModule(module: Module, session: Session): Walk {
  const walk: Walk = { effects: [], cutShort: new Set() };
  const wasRun = new Map<Frame | undefined, Set<FunctionTerm>>();
  let root = module.facts.body;
  let runsLeft = MAX_RUNS_PER_FUNCTION;

  function visitRun(visit: Visit, depth: number): void {
    const { frame } = visit;
    const isTop = depth === 0;
    if (depth > MAX_CALL_DEPTH || runsLeft-- < 0) return void walk.cutShort.add(root);
    wasRun.set(frame.scope, (wasRun.get(frame.scope) ?? new Set()).add(frame.fn));

    for (const call of frame.fn.calls) {
      if (isTop) runsLeft = MAX_RUNS_PER_FUNCTION;
      refuel(session);
      if (!isWorthInterpreting(call, frame) || (visit.via && isRuledOut(call, frame))) continue;
      const outcome = interpretCall(call, frame);
      for (const effect of outcome.effects ?? []) walk.effects.push({ effect, at: { call, frame }, visit });
      for (const run of outcome.runs?.() ?? []) {
        const next = isWorthWalking(run.frame) && follow(run, { call, frame }, visit);
        if (next) visitRun(next, depth + 1);
      }
    }

    for (const fn of frame.fn.nested) {
      const standsAlone = isTop && (fn.parent?.kind === 'definition' || !!fn.memberOf);
      if (!standsAlone && wasRun.get(frame)?.has(fn)) continue;
      if (!frame.module.walked.has(fn) && !fn.calls.some((call) => mayMatter(call, frame))) continue;
      if (isTop) [root, runsLeft] = [fn, MAX_RUNS_PER_FUNCTION];
      visitRun({ outer: isTop ? undefined : visit, frame: openFrame(fn, frame), how: { kind: 'uncalled' } }, depth + 1);
    }
  }

  visitRun({ frame: session.frameOf(module), how: { kind: 'uncalled' } }, 0);
  return walk;
}

export function refuel(session: Session): void {
  session.fuel = FUEL_PER_CALL;
}

/** Finding out what a callee is may mean parsing its file, so the arguments are looked at first. */
function isWorthInterpreting(call: Call, frame: Frame): boolean {
  if (!mayMatter(call, frame)) return call.args.some((arg) => arg.kind === 'function' && usesCarried(arg, frame));
  return (
    mayMatter(call.callee, frame) ||
    call.args.some((arg) => mayMatter(arg, frame) && carriesFirestore(evaluate(arg, frame), frame))
  );
}

function usesCarried(fn: FunctionTerm, frame: Frame): boolean {
  return (
    !isModuleBody(frame.fn) &&
    (fn.calls.some((call) => mayMatter(call, frame)) || fn.nested.some((inner) => usesCarried(inner, frame)))
  );
}

/** `if (transaction) ... else ...` takes one way for each caller. */
function isRuledOut(call: Call, frame: Frame): boolean {
  if (!isModuleBody(frame.fn.owner)) return false;
  return enclosuresOf(call).some(
    (one) =>
      one.kind === 'branch' && one.decision.form === 'test' && truthOf(one.decision.test!, frame) === (one.arm === 1),
  );
}

/** Recursion ends the walk, unless it goes through a timeout: that is a timer. */
function follow(run: Run, via: Position, outer: Visit): Visit | undefined {
  const next: Visit = { outer, via, frame: run.frame, how: run.how, limit: run.closure.limit };
  const visits = visitsDownTo(next);
  const earlier = visits.slice(0, -1).findLastIndex((visit) => visit.frame.fn === run.frame.fn);
  if (earlier < 0) return next;

  const since = visits.slice(earlier + 1);
  const delay = since.find((visit) => visit.how.kind === 'delay');
  // A helper such as `retry(fn)` may be on the way twice, with different callbacks.
  const isOtherCallback =
    run.frame.scope !== visits[earlier]!.frame.scope || since.some((visit) => visit.frame.fn.parent?.kind === 'call');
  if (delay?.how.kind !== 'delay')
    return isOtherCallback && visits.filter((visit) => visit.via?.call === via.call).length === 1 && !isSelfCall(since)
      ? next
      : undefined;
  if (visits[earlier]!.isRearmed || isInCatch(delay.via!.call) || since.some((visit) => visit.how.kind === 'entry'))
    return undefined;

  const rearmedBy = since[0]!.via?.call;
  visits[earlier]!.rearmedBy = rearmedBy;
  const how = entry(delay.via!.call.name === 'setTimeout' ? 'a timeout that sets itself again' : 'an animation frame', {
    kind: 'timer',
    seconds: delay.how.seconds,
  });
  return {
    outer,
    via: delay.via,
    how,
    rearmedBy,
    isRearmed: true,
    frame: enter(run.closure, visits[earlier]!.frame.args, via),
  };
}

function isSelfCall(since: Visit[]): boolean {
  return since
    .slice(0, -1)
    .every((visit) => visit.frame.scope?.fn === since.at(-1)!.frame.fn || !visit.frame.scope?.scope);
}
