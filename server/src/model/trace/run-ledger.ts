import type { Call, FunctionTerm } from '../../facts/terms';
import { cached, mapIn } from '../../workspace/memo';
import type { Frame } from '../interpret/frame';
import { fingerprintOf } from './fingerprint';
import type { Visit } from './visits';

/** From one entry point, a call is followed this often with like arguments. Routes may double with each helper. */
const MAX_LIKE_RUNS = 3;

/** What a run turned out to hold, from the least to the most. */
export const Yield = { nothing: 0, documentReads: 1, more: 2 } as const;

/** The outcome of walking a run. `reachesUpTo` is the depth of the outermost unfinished run that it calls back into. */
export interface Found {
  yield: number;
  reachesUpTo: number;
}

export const NOTHING: Found = { yield: Yield.nothing, reachesUpTo: Infinity };

export function merged(a: Found, b: Found): Found {
  return b === NOTHING ? a : { yield: Math.max(a.yield, b.yield), reachesUpTo: Math.min(a.reachesUpTo, b.reachesUpTo) };
}

/** Remembers the runs of one module's walk, so that it does not repeat those that can show nothing new. */
export class RunLedger {
  private readonly barren = new Set<FunctionTerm>();
  /** Barren so far, but in a cycle whose first run has not ended. */
  private readonly undecided: FunctionTerm[] = [];
  private readonly read = new Map<FunctionTerm, Set<string>>();

  /** Walks a run of a top-level function or method that was handed nothing of Firestore's, unless that is in vain. */
  walkPlain(frame: Frame, depth: number, walk: () => Found): Found {
    const { fn } = frame;
    if (this.barren.has(fn)) return NOTHING;
    if (this.read.get(fn)?.has(fingerprintOf(frame))) return { ...NOTHING, yield: Yield.documentReads };

    const start = this.undecided.length;
    const found = walk();
    if (found.yield === Yield.nothing) this.undecided.push(fn);
    if (found.reachesUpTo < depth) return found;
    for (const other of this.undecided.splice(start)) if (found.yield === Yield.nothing) this.barren.add(other);
    if (found.yield === Yield.documentReads) cached(this.read, fn, () => new Set()).add(fingerprintOf(frame));
    return { ...found, reachesUpTo: Infinity };
  }
}

/** The runs that one call starts with like arguments. */
export interface Likes {
  count: number;
  found: Found;
}

export function wereNotAllWalked(likes: Likes | undefined): boolean {
  return !!likes && likes.count > MAX_LIKE_RUNS;
}

/** Counts the runs since one entry point. */
export class LikeRuns {
  private readonly runs = new Map<Call, Map<string, Likes>>();

  walk(call: Call, visit: Visit, walk: () => Found): Found {
    const { frame } = visit;
    const byArguments = mapIn(this.runs, call);
    const likes = cached(byArguments, `${frame.fn.start} ${fingerprintOf(frame)}`, () => ({
      count: 0,
      found: NOTHING,
    }));
    visit.likes = likes;
    if (++likes.count <= MAX_LIKE_RUNS) likes.found = merged(likes.found, walk());
    return likes.found;
  }
}
