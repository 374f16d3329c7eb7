import { areExclusive, isInCatch } from '../../facts/navigate';
import { entry } from '../interpret/entry-points';
import { enter } from '../interpret/frame';
import type { Run } from '../interpret/outcome';
import { positionsFrom, visitsDownTo, type Position, type Visit } from './visits';

/**
 * The visit that a run leads to. Recursion ends the walk, giving the depth of the run that is called again, unless it
 * goes through a timeout: that is a timer.
 */
export function follow(run: Run, via: Position, outer: Visit): Visit | number {
  const next: Visit = { outer, via, depth: outer.depth + 1, frame: run.frame, how: run.how, limit: run.closure.limit };
  let earlier: Visit | undefined = outer;
  // A timer's run starts afresh, so the helpers on the way to its timeout may run again.
  while (earlier && earlier.frame.fn !== run.frame.fn) earlier = earlier.isRearmed ? undefined : earlier.outer;
  if (!earlier) return next;

  const since = visitsDownTo(next).slice(earlier.depth + 1);
  const delay = since.find((visit) => visit.how.kind === 'delay');
  if (delay?.how.kind !== 'delay') return isHelperUsedAgain(earlier, since) ? next : earlier.depth;
  // With no delay, a timeout only lets a long job yield between its steps; in a `catch`, it is a retry.
  const isTimer =
    delay.how.seconds !== 0 && !isInCatch(delay.via!.call) && !since.some((visit) => visit.how.kind === 'entry');
  if (!isTimer || earlier.isRearmed) return earlier.depth;

  // Of several timeouts that run one function again, one is set at a time. The quickest stands for them.
  const seconds = delay.how.seconds ?? Infinity;
  if (earlier.timer && earlier.timer.seconds <= seconds) return earlier.depth;
  if (earlier.timer) earlier.timer.isOutrun = true;
  earlier.timer = { seconds, isOutrun: false };
  earlier.rearmedBy = since[0]!.via?.call;
  const label = delay.via!.call.name === 'setTimeout' ? 'a timeout that sets itself again' : 'an animation frame';
  const how = entry(label, { kind: 'timer', seconds: delay.how.seconds });
  return {
    ...next,
    via: delay.via,
    how,
    rearmedBy: earlier.rearmedBy,
    isRearmed: true,
    timer: earlier.timer,
    frame: enter(run.closure, earlier.frame.args, via),
  };
}

/** A function that sets a timeout for itself is walked twice. A call belongs to the timer unless it ends the cycle. */
export function isOnTheRightRun({ at, visit }: { at: Position; visit: Visit }): boolean {
  const visits = visitsDownTo(visit);
  if (visits.some(({ timer }) => timer?.isOutrun)) return false;
  const lastRearmed = visits.findLastIndex((one) => one.isRearmed);
  return visits.every(({ rearmedBy, isRearmed = false }, index) => {
    if (!rearmedBy || index < lastRearmed) return true;
    return areExclusive(positionsFrom(visits, index, at)[0]!.call, rearmedBy) !== isRearmed;
  });
}

/** In `retry(() => retry(write))` the helper is on the way twice, but only because it ran a callback that it was given. */
function isHelperUsedAgain(earlier: Visit, since: Visit[]): boolean {
  const given = earlier.via?.call.args ?? [];
  return since.some((visit) => given.includes(visit.frame.fn)) && earlier.via?.call !== since.at(-1)!.via?.call;
}
