import type { Call, FunctionTerm } from '../../facts/terms';
import type { Frame } from '../interpret/frame';
import { fingerprintOf } from './fingerprint';

/** From one entry point, a call is followed this often with like arguments. More routes to it add nothing but time. */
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
    if (found.yield === Yield.documentReads)
      this.read.set(fn, (this.read.get(fn) ?? new Set()).add(fingerprintOf(frame)));
    return { ...found, reachesUpTo: Infinity };
  }
}

/** Counts the runs since one entry point. */
export class LikeRuns {
  private readonly runs = new Map<Call, Map<string, { count: number; found: Found }>>();

  walk(call: Call, frame: Frame, walk: () => Found): Found {
    const byArguments = this.runs.get(call) ?? new Map<string, { count: number; found: Found }>();
    const key = `${frame.fn.start} ${fingerprintOf(frame)}`;
    const like = byArguments.get(key) ?? { count: 0, found: NOTHING };
    this.runs.set(call, byArguments.set(key, like));
    if (++like.count <= MAX_LIKE_RUNS) like.found = merged(like.found, walk());
    return like.found;
  }
}
