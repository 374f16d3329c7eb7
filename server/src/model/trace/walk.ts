import { enclosuresOf, isInCatch, isModuleBody, methodCallOn } from '../../facts/navigate';
import type { Call, FunctionTerm } from '../../facts/terms';
import { interpretCall } from '../interpret/calls';
import { openFrame } from '../interpret/classes';
import { entry } from '../interpret/entry-points';
import { evaluate, truthOf } from '../interpret/evaluate';
import { enter, type Frame, type Session } from '../interpret/frame';
import type { Effect, Run } from '../interpret/outcome';
import { carriesFirestore, isHandedFirestore, mayMatter, mayUseFirestore } from '../interpret/relevance';
import type { Module } from '../link/modules';
import { fingerprintOf } from './fingerprint';
import { visitsDownTo, type Position, type Visit } from './visits';

export const MAX_CALL_DEPTH = 48;
export const MAX_RUNS_PER_FUNCTION = 5000;
/** From one entry point, a call is followed this often with like arguments. More routes to it add nothing but time. */
const MAX_LIKE_RUNS = 3;
/** A read needs no rate, so it is followed only far enough for a wrapper's callers to settle its path. */
const READ_DEPTH = 3;
const FUEL_PER_CALL = 400;

export interface Walk {
  effects: { effect: Effect; at: Position; visit: Visit }[];
  /** The functions whose calls were too deep or too many to follow to the end. */
  cutShort: Set<FunctionTerm>;
}

interface Made {
  fn: FunctionTerm;
  outer: Visit;
  context: Context;
}

interface Context {
  depth: number;
  /** How many top-level functions and methods have been called on the way. */
  calledDepth: number;
  isInTransaction: boolean;
  /** The runs since the last entry point. */
  likeRuns: Map<Call, Map<string, number>>;
}

/**
 * Follows every call that may lead to Firestore, from the module's top level and from each of its functions with the
 * parameters left open. Which of those functions have callers is settled later, across modules.
 */
export function walkModule(module: Module, session: Session): Walk {
  const walk: Walk = { effects: [], cutShort: new Set() };
  const wasRun = new Map<Frame | undefined, Set<FunctionTerm>>();
  const made: Made[] = [];
  let root = module.facts.body;
  let runsLeft = MAX_RUNS_PER_FUNCTION;

  function visitRun(visit: Visit, context: Context): void {
    const { frame } = visit;
    if (context.depth > MAX_CALL_DEPTH || runsLeft-- < 0) return void walk.cutShort.add(root);
    for (const call of frame.fn.calls) {
      if (context.depth === 0) runsLeft = MAX_RUNS_PER_FUNCTION;
      refuel(session);
      if (
        (isWorthInterpreting(call, frame) || (context.isInTransaction && mayWait(call))) &&
        !(visit.via && isRuledOut(call, frame))
      )
        visitCall({ call, frame }, visit, context);
    }
    for (const fn of context.depth ? frame.fn.nested : [])
      if (mayUseFirestore(fn, frame)) made.push({ fn, outer: visit, context });
  }

  /** A function that was made on the way and has not run by the end has no known caller. */
  function visitUncalled(): void {
    const isNamed = ({ fn }: Made): number => Number(fn.parent?.kind === 'definition');
    while (made.length) {
      // The anonymous ones may be the callers of the named ones.
      for (const { fn, outer, context } of made.splice(0).sort((a, b) => isNamed(a) - isNamed(b))) {
        if (wasRun.get(outer.frame)?.has(fn)) continue;
        const frame = openFrame(fn, outer.frame);
        const inner = { ...context, depth: context.depth + 1, isInTransaction: false };
        if (isWorthWalking(frame, inner)) visitRun({ outer, frame, how: { kind: 'uncalled' } }, inner);
      }
    }
  }

  function visitCall(at: Position, visit: Visit, context: Context): void {
    const outcome = interpretCall(at.call, at.frame);
    for (const effect of outcome.effects ?? []) {
      const isNeeded =
        effect.kind === 'outside' ? context.isInTransaction : effect.kind !== 'read' || needsReads(context);
      if (isNeeded) walk.effects.push({ effect, at, visit });
    }
    for (const run of outcome.runs?.() ?? []) {
      const { fn, scope } = run.frame;
      wasRun.set(scope, (wasRun.get(scope) ?? new Set()).add(fn));
      const inner: Context = {
        depth: context.depth + 1,
        calledDepth: context.calledDepth + Number(isModuleBody(fn.owner) && run.how.kind === 'call'),
        isInTransaction: run.how.kind === 'transaction' || (context.isInTransaction && run.how.kind !== 'entry'),
        likeRuns: run.how.kind === 'entry' || context.depth === 0 ? new Map() : context.likeRuns,
      };
      const next = isWorthWalking(run.frame, inner) && follow(run, at, visit);
      if (next && (at.call.args.includes(fn) || countRun(at.call, run.frame, inner) <= MAX_LIKE_RUNS))
        visitRun(next, inner);
    }
  }

  const top = session.frameOf(module);
  const start = (frame: Frame, depth: number): void => {
    [root, runsLeft] = [frame.fn, MAX_RUNS_PER_FUNCTION];
    visitRun(
      { frame, how: { kind: 'uncalled' } },
      { depth, calledDepth: 0, isInTransaction: false, likeRuns: new Map() },
    );
    visitUncalled();
  };
  start(top, 0);
  for (const fn of top.fn.nested) {
    const standsAlone = fn.parent?.kind === 'definition' || !!fn.memberOf || !wasRun.get(top)?.has(fn);
    if (standsAlone && mayUseFirestore(fn, top)) start(openFrame(fn, top), 1);
  }
  return walk;
}

export function refuel(session: Session): void {
  session.fuel = FUEL_PER_CALL;
}

function needsReads({ calledDepth, isInTransaction }: Context): boolean {
  return isInTransaction || calledDepth <= READ_DEPTH;
}

function isWorthWalking(frame: Frame, context: Context): boolean {
  const { writers, readers } = frame.module;
  return (
    context.isInTransaction ||
    writers.has(frame.fn) ||
    (readers.has(frame.fn) && needsReads(context)) ||
    isHandedFirestore(frame)
  );
}

/** Finding out what a callee is may mean parsing its file, so the arguments are looked at first. */
function isWorthInterpreting(call: Call, frame: Frame): boolean {
  if (!mayMatter(call, frame)) return call.args.some((arg) => arg.kind === 'function' && mayUseFirestore(arg, frame));
  return (
    mayMatter(call.callee, frame) ||
    call.args.some((arg) => mayMatter(arg, frame) && carriesFirestore(evaluate(arg, frame), frame))
  );
}

/** A call whose result is used as a plain value is a computation, and cannot be what a transaction waits for or repeats. */
function mayWait(call: Call): boolean {
  const { awaited, parent, args } = call;
  if (awaited || args.some((arg) => arg.kind === 'function' && arg.isAsync)) return true;
  if (parent?.kind === 'step') return parent.form === 'expression' || parent.form === 'return';
  if (parent?.kind === 'operation') return parent.operator === 'void' || parent.operator === '&&';
  return (
    parent?.kind === 'list' ||
    (parent?.kind === 'call' && parent.name === 'all') ||
    ['then', 'catch', 'finally'].includes(methodCallOn(call)?.name ?? '')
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

function countRun(call: Call, frame: Frame, { likeRuns }: Context): number {
  const counts = likeRuns.get(call) ?? new Map<string, number>();
  const key = `${frame.fn.start} ${fingerprintOf(frame)}`;
  likeRuns.set(call, counts.set(key, (counts.get(key) ?? 0) + 1));
  return counts.get(key)!;
}

/** Recursion ends the walk, unless it goes through a timeout: that is a timer. */
function follow(run: Run, via: Position, outer: Visit): Visit | undefined {
  const next: Visit = { outer, via, frame: run.frame, how: run.how, limit: run.closure.limit };
  const visits = visitsDownTo(next);
  const index = visits.findLastIndex((visit) => visit !== next && visit.frame.fn === run.frame.fn);
  const earlier = visits[index];
  if (!earlier) return next;

  const since = visits.slice(index + 1);
  const delay = since.find((visit) => visit.how.kind === 'delay');
  if (delay?.how.kind !== 'delay') return isHelperUsedAgain(earlier, since) ? next : undefined;
  // With no delay, a timeout only lets a long job yield between its steps.
  if (
    delay.how.seconds === 0 ||
    earlier.isRearmed ||
    isInCatch(delay.via!.call) ||
    since.some((visit) => visit.how.kind === 'entry')
  )
    return undefined;

  earlier.rearmedBy = since[0]!.via?.call;
  const label = delay.via!.call.name === 'setTimeout' ? 'a timeout that sets itself again' : 'an animation frame';
  const how = entry(label, { kind: 'timer', seconds: delay.how.seconds });
  return {
    outer,
    via: delay.via,
    how,
    rearmedBy: earlier.rearmedBy,
    isRearmed: true,
    frame: enter(run.closure, earlier.frame.args, via),
  };
}

/** In `retry(() => retry(write))` the helper is on the way twice, but only because it ran a callback that it was given. */
function isHelperUsedAgain(earlier: Visit, since: Visit[]): boolean {
  const given = earlier.via?.call.args ?? [];
  return since.some((visit) => given.includes(visit.frame.fn)) && earlier.via?.call !== since.at(-1)!.via?.call;
}
