import { groupedBy, indexedBy } from '../../workspace/lists';
import { memoized, memoizedByItems } from '../../workspace/memo';
import type { Change } from '../interpret/outcome';
import type { WriteOp } from '../sdk';
import { settlesItsGuard } from '../trace/guards';
import type { Linked } from '../trace/link-traces';
import { collectionId, documentText, hasKnownCollections, mayOverlap, pathKey } from '../trace/paths';
import { placeOf, type Path, type Segment, type WriteTrace } from '../trace/traces';
import { counted, product, rateText, weakest, type Factor } from './factors';
import type { Flow } from './flows';
import type { Inheritance, Sharing } from './sharing';
import { sumOnce } from './sum';

/** The writes of one kind that start a trigger or a listener. `source` stands for them all. */
export interface Inflow {
  source: Flow;
  factor: Factor;
  /** The part of them that the busiest entry point makes. */
  largestShare: number;
}

type Write = Linked<WriteTrace>;

const CHANGES: Record<WriteOp, readonly Change[]> = {
  add: ['create'],
  create: ['create'],
  set: ['create', 'update'],
  update: ['update'],
  delete: ['delete'],
};
const UNSEEN: Sharing = { kind: 'single', base: 'single', why: 'nothing suggests many writers' };

/** Whether a write starts the triggers or listeners of a path. */
export function starts(source: WriteTrace, watches: Path, on: readonly Change[]): boolean {
  const changes =
    source.op === 'set' && source.path.segments.at(-1)?.kind === 'new' ? CHANGES.create : CHANGES[source.op];
  return (
    !watches.unknown &&
    changes.some((change) => on.includes(change)) &&
    mayOverlap(source.path, watches) &&
    hasKnownCollections(source.path)
  );
}

/**
 * For a write that inherits its rate, the writes that start it; one array for all that watch the same thing.
 * A source that the watcher itself sets off is left out, or a cycle would feed on itself.
 */
export function sourcesAmong(writes: Write[]): (write: Write) => Write[] | undefined {
  const byCollection = indexedBy(writes, (write) => collectionId(write.trace.path));

  const keys = new Map<Write, string | undefined>();
  for (const write of writes) if (write.trace.route.entry.watches) keys.set(write, watchKey(write));
  const starters = new Map<string, Write[]>();
  for (const [{ trace }, key] of keys) {
    const { watches, pace } = trace.route.entry;
    if (!key || starters.has(key) || !watches || !('on' in pace)) continue;
    const candidates = collectionId(watches) === undefined ? writes : (byCollection.get(collectionId(watches)) ?? []);
    starters.set(
      key,
      candidates.filter((source) => starts(source.trace, watches, pace.on)),
    );
  }

  const upstream = new Map([...starters.keys()].map((key) => [key, new Set([key])]));
  for (const found of upstream.values())
    for (const key of found)
      for (const source of starters.get(key)!) if (keys.get(source)) found.add(keys.get(source)!);
  const acyclic = new Map(
    [...starters].map(([key, sources]) => [
      key,
      sources.filter((source) => !upstream.get(keys.get(source) ?? '')?.has(key)),
    ]),
  );
  return (write) => acyclic.get(keys.get(write) ?? '');
}

const inflowsFrom = memoized((watches: Path) => memoizedByItems((sources: Flow[]) => groupInflows(sources, watches)));

export function inflowsOf(sources: Flow[], watches: Path): Inflow[] {
  return inflowsFrom(watches)(sources);
}

function groupInflows(sources: Flow[], watches: Path): Inflow[] {
  const rated = sources.filter((one) => product(one.runs.factors) !== undefined);
  const kindOf = (source: Flow): string =>
    [
      source.runs.per,
      source.sharing.base,
      isForStaff(source),
      ...segmentsOf(source).map((segment) => segment.kind),
    ].join();
  return groupedBy(rated, kindOf).map((group) => {
    const source = group[0]!;
    const value = sumOnce(group, (one) => product(one.runs.factors));
    const calls = new Set(group.map((one) => one.linked.trace.site.call)).size;
    const factors = group.flatMap((one) => one.runs.factors);
    const factor: Factor = {
      value,
      text: `${rateText(value)}${source.runs.per === 'user' ? ' per user' : ''} to ${documentText(watches)}, from ${counted(calls, 'call')}`,
      basis: weakest(factors.map((one) => one.basis)),
      place: placeOf(source.linked.trace.site),
      isLowerBound: factors.some((one) => one.isLowerBound),
    };
    const largest = group.reduce(
      (most, { runs }) => Math.max(most, product(runs.factors)! * (runs.largestShare ?? 1)),
      0,
    );
    return { source, factor, largestShare: value ? largest / value : 1 };
  });
}

/** What the write of a trigger or a listener takes over from the write that starts it, if that is in view. */
export function inheritanceOf({ path, route }: WriteTrace, source?: Flow): Inheritance {
  const watches = route.entry.watches!;
  const keyIndex = ({ ids }: Segment): number =>
    watches.segments.findIndex((watched) => watched.ids.some((id) => ids.includes(id)));
  const originals = source ? segmentsOf(source) : watches.segments;
  const isSourcesActor = ({ fromField }: Segment): boolean =>
    !!fromField &&
    !!source?.linked.trace.payload.fields.some((one) => one.carriesActor && one.path.join() === fromField);
  const segments = path.segments.map((segment): Segment => {
    if (segment.kind === 'variable' && isSourcesActor(segment)) return { ...segment, kind: 'actor' };
    const original =
      segment.kind === 'new' || (!source && segment.ids.length !== 1) ? undefined : originals[keyIndex(segment)];
    // What a source knows of the acting user outranks the name of a wildcard, either way.
    if (!original || original.kind === 'shard') return segment;
    return { ...segment, kind: original.kind === 'constant' ? 'common' : original.kind, byName: original.byName };
  });
  const reusesKey =
    path.segments.some((segment) => keyIndex(segment) === watches.segments.length - 1) ||
    (pathKey(path) === pathKey(watches) && !watches.segments.at(-1)?.ids.length);
  // From `users/{uid}/likes/{postId}` to `posts/{postId}`, the writes of all users come together.
  const dropsActor = originals.some(
    ({ kind }, index) => kind === 'actor' && !path.segments.some((segment) => keyIndex(segment) === index),
  );
  const converges = dropsActor && pathKey(path) !== pathKey(watches);
  return {
    segments,
    kept: reusesKey && !converges ? (source?.sharing ?? UNSEEN) : undefined,
    isForStaff: source && isForStaff(source),
  };
}

/** A write that runs only when something particular changes is counted like a click, and inherits nothing. */
export function isOccasional(trace: WriteTrace): boolean {
  const { guard, watches } = trace.route.entry;
  if (guard?.kind === 'changed') return true;
  if (!watches || guard?.kind !== 'stored') return false;
  // A guarded write to the watched document itself has to be rare, or it would never stop.
  return pathKey(trace.path) === pathKey(watches) || settlesItsGuard(trace);
}

const watchKey = memoized(({ trace, directive }: Write): string | undefined => {
  const { watches, pace } = trace.route.entry;
  return watches && 'on' in pace && !directive && !isOccasional(trace)
    ? `${pace.on.join()} ${documentText(watches)} ${watches.database}`
    : undefined;
});

function isForStaff({ runs, linked }: Flow): boolean {
  return linked.trace.route.entry.access.isForStaff || !!runs.inheritance?.isForStaff;
}

function segmentsOf({ runs, linked }: Flow): Segment[] {
  return runs.inheritance?.segments ?? linked.trace.path.segments;
}
