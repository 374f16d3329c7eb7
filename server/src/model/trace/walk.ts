import { isModuleBody } from '../../facts/navigate';
import type { FunctionTerm } from '../../facts/terms';
import { interpretCall } from '../interpret/calls';
import { openFrame } from '../interpret/classes';
import type { Frame, Session } from '../interpret/frame';
import type { Effect, Run } from '../interpret/outcome';
import { isHandedFirestore, mayUseFirestore } from '../interpret/relevance';
import type { Module } from '../link/modules';
import { follow } from './recursion';
import { LikeRuns, merged, NOTHING, RunLedger, Yield, type Found } from './run-ledger';
import type { Position, Visit } from './visits';
import { isRuledOut, mayReachFirestore, mayWait } from './worth-following';

export const MAX_CALL_DEPTH = 48;
export const MAX_RUNS_PER_FUNCTION = 5000;
/** A read needs no rate, so it is followed only far enough for a wrapper's callers to settle its path. */
const READ_DEPTH = 3;
const MORE: Found = { ...NOTHING, yield: Yield.more };
const DOCUMENT_READS: Found = { ...NOTHING, yield: Yield.documentReads };

export interface Reached {
  effect: Effect;
  at: Position;
  visit: Visit;
}

export interface Walked {
  effects: Reached[];
  /** The functions whose calls were too deep or too many to follow to the end. */
  cutShort: Set<FunctionTerm>;
}

interface Context {
  /** How many top-level functions and methods have been called on the way. */
  calledDepth: number;
  isInTransaction: boolean;
  likeRuns: LikeRuns;
}

/**
 * Follows every call that may lead to Firestore, from the module's top level and from each of its functions with the
 * parameters left open. Which of those functions have callers is settled later, across modules.
 */
export function walkModule(module: Module, session: Session): Walked {
  const walk = new Walk(module.facts.body);
  const top = session.frameOf(module);
  walk.start(top);
  for (const fn of top.fn.nested) {
    const standsAlone = fn.parent?.kind === 'definition' || !!fn.memberOf || !walk.hasRun(fn, top);
    if (standsAlone && mayUseFirestore(fn, top)) walk.start(openFrame(fn, top));
  }
  return walk;
}

class Walk implements Walked {
  readonly effects: Reached[] = [];
  readonly cutShort = new Set<FunctionTerm>();
  private readonly ledger = new RunLedger();
  private readonly ran = new Map<Frame | undefined, Set<FunctionTerm>>();
  /** Functions that were made on the way, and may yet be called. */
  private readonly made: { fn: FunctionTerm; outer: Visit; context: Context }[] = [];
  private root: FunctionTerm;
  private runsLeft = 0;

  constructor(root: FunctionTerm) {
    this.root = root;
  }

  start(frame: Frame): void {
    [this.root, this.runsLeft] = [frame.fn, MAX_RUNS_PER_FUNCTION];
    this.visitRun(
      { frame, depth: 0, how: { kind: 'uncalled' } },
      { calledDepth: 0, isInTransaction: false, likeRuns: new LikeRuns() },
    );
    while (this.made.length) this.visitUncalled();
  }

  hasRun(fn: FunctionTerm, scope: Frame): boolean {
    return this.ran.get(scope)?.has(fn) ?? false;
  }

  private visitRun(visit: Visit, context: Context): Found {
    const { frame } = visit;
    if (visit.depth > MAX_CALL_DEPTH || this.runsLeft-- < 0) {
      this.cutShort.add(this.root);
      return MORE;
    }
    const isTop = isModuleBody(frame.fn);
    let found = NOTHING;
    for (const call of frame.fn.calls) {
      // Each statement of a module is a job of its own.
      if (isTop) [this.runsLeft, context] = [MAX_RUNS_PER_FUNCTION, { ...context, likeRuns: new LikeRuns() }];
      frame.session.refuel();
      const matters = mayReachFirestore(call, frame) || (context.isInTransaction && mayWait(call));
      if (matters && !isRuledOut(call, frame)) found = merged(found, this.visitCall({ call, frame }, visit, context));
    }
    for (const fn of isTop ? [] : frame.fn.nested) {
      if (this.hasRun(fn, frame) || !mayUseFirestore(fn, frame)) continue;
      this.made.push({ fn, outer: visit, context: { ...context, isInTransaction: false } });
      // What it holds is not known until the end, but with the same arguments it will hold the same.
      found = merged(found, DOCUMENT_READS);
    }
    return found;
  }

  private visitCall(at: Position, visit: Visit, context: Context): Found {
    const outcome = interpretCall(at.call, at.frame);
    let found = NOTHING;
    for (const effect of outcome.effects ?? []) {
      if (effect.kind === 'outside' && !context.isInTransaction) continue;
      const isNeeded = effect.kind !== 'read' || needsReads(context);
      if (isNeeded) this.effects.push({ effect, at, visit });
      found = merged(
        found,
        isNeeded && effect.kind === 'read' && effect.target.level === 'document' ? DOCUMENT_READS : MORE,
      );
    }
    for (const run of outcome.runs?.() ?? []) found = merged(found, this.visitCallee(run, at, visit, context));
    return found;
  }

  private visitCallee(
    run: Run,
    at: Position,
    outer: Visit,
    { calledDepth, isInTransaction, likeRuns }: Context,
  ): Found {
    const { frame, how } = run;
    const { fn, scope, module } = frame;
    this.ran.set(scope, (this.ran.get(scope) ?? new Set()).add(fn));
    const isTopLevelCall = isModuleBody(fn.owner) && how.kind === 'call';
    const context: Context = {
      calledDepth: calledDepth + Number(isTopLevelCall),
      isInTransaction: how.kind === 'transaction' || (isInTransaction && how.kind !== 'entry'),
      likeRuns: how.kind === 'entry' ? new LikeRuns() : likeRuns,
    };

    const isPlain = !context.isInTransaction && !isHandedFirestore(frame);
    if (isPlain && !module.writers.has(fn) && !(module.readers.has(fn) && needsReads(context)))
      return module.readers.has(fn) ? DOCUMENT_READS : NOTHING;
    const next = follow(run, at, outer);
    if (typeof next === 'number') return { ...NOTHING, reachesUpTo: next };

    const walk = (): Found => this.visitRun(next, context);
    const counted = at.call.args.includes(fn) ? walk : () => likeRuns.walk(at.call, frame, walk);
    // A branch that a missing argument rules out, or a method that a subclass overrides, may hold more for the next caller.
    const mayDiffer =
      module.writers.has(fn) &&
      ((frame.args?.length ?? Infinity) < fn.parameters.length ||
        (frame.self?.kind === 'instance' && frame.self.of.term !== fn.memberOf));
    const isSameForAll = isPlain && isTopLevelCall && !mayDiffer;
    return isSameForAll ? this.ledger.walkPlain(frame, next.depth, counted) : counted();
  }

  /** A function that was made on the way and has not run by the end has no known caller. */
  private visitUncalled(): void {
    const isNamed = (fn: FunctionTerm): number => Number(fn.parent?.kind === 'definition');
    // The anonymous ones may be the callers of the named ones.
    for (const { fn, outer, context } of this.made.splice(0).sort((a, b) => isNamed(a.fn) - isNamed(b.fn))) {
      if (this.hasRun(fn, outer.frame)) continue;
      const frame = openFrame(fn, outer.frame);
      if (frame.module.writers.has(fn) || needsReads(context) || isHandedFirestore(frame)) {
        this.visitRun({ outer, frame, depth: outer.depth + 1, how: { kind: 'uncalled' } }, context);
      }
    }
  }
}

function needsReads({ calledDepth, isInTransaction }: Context): boolean {
  return isInTransaction || calledDepth <= READ_DEPTH;
}
