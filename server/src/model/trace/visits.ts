import type { Call } from '../../facts/terms';
import type { Frame } from '../interpret/frame';
import type { How } from '../interpret/outcome';
import type { Closure } from '../interpret/values';
import type { Likes } from './run-ledger';
import type { Site } from './traces';

/** One run on the walk's way down, with the runs above it. */
export interface Visit {
  outer?: Visit;
  /** How many runs are above it. */
  depth: number;
  frame: Frame;
  how: How | { kind: 'uncalled' };
  via?: Position;
  limit?: Closure['limit'];
  likes?: Likes;
  /** The call by which this function sets a timeout to run itself again. */
  rearmedBy?: Call;
  /** This is the run that such a timeout starts. */
  isRearmed?: boolean;
  /** Shared by the two runs. */
  timer?: { seconds: number; isOutrun: boolean };
}

export interface Position {
  call: Call;
  frame: Frame;
}

/** Outermost first. */
export function visitsDownTo(visit: Visit): Visit[] {
  const visits: Visit[] = [];
  for (let one: Visit | undefined = visit; one; one = one.outer) visits.push(one);
  return visits.reverse();
}

/** The calls from the run at `index` down to `end`. */
export function positionsFrom(visits: Visit[], index: number, end: Position): Position[] {
  const positions: Position[] = [];
  for (const { via, depth } of visits) if (via && depth > index) positions.push(via);
  positions.push(end);
  return positions;
}

export function siteOf({ call, frame }: Position): Site {
  return { facts: frame.module.facts, call };
}
