import { append } from '../../facts/builder';
import type { Config } from '../../workspace/config';
import type { Change } from '../interpret/outcome';
import type { WriteOp } from '../sdk';
import type { Linked } from '../trace/link-traces';
import { hasKnownCollections, mayOverlap, pathKey, pathText } from '../trace/paths';
import { placeOf, type Entry, type Path, type WriteTrace } from '../trace/traces';
import {
  counted,
  product,
  rateText,
  rounded,
  shareText,
  trafficFactor,
  weakest,
  type Basis,
  type Factor,
} from './factors';
import { sharingOf, type Inheritance, type Sharing } from './sharing';
import { sumOnce } from './sum';

/** The writes that one call makes for one reason. */
export interface Flow {
  linked: Linked<WriteTrace>;
  config: Config;
  runs: Runs;
  sharing: Sharing;
  /** Their product is `rate`. For new documents it is `total` instead. */
  factors: Factor[];
  /** Per second on the busiest document. */
  rate: number | undefined;
  /** Per second on all documents. */
  total: number | undefined;
  basis: Basis;
  totalBasis: Basis;
  /** The part of `rate` that each active user adds. */
  perUser: number;
}

/** How often a call runs, and who makes it run. */
export interface Runs {
  /** `user`: for each active user. `traffic`: across the app, spread as users spread. `document`: on one document. */
  per: 'user' | 'traffic' | 'document';
  factors: Factor[];
  inheritance?: Inheritance;
}

const CHANGES: Record<WriteOp, readonly Change[]> = {
  add: ['create'],
  create: ['create'],
  set: ['create', 'update'],
  update: ['update'],
  delete: ['delete'],
};

/** Rates every write. A trigger's rate needs those of the writes that start it; a cycle is followed once. */
export function flowsOf(writes: Linked<WriteTrace>[], configFor: (path: string) => Config): Flow[] {
  const known = new Map<Linked, Flow[]>();
  const watching = new Set<string>();

  function flowsFor(linked: Linked<WriteTrace>): Flow[] {
    let flows = known.get(linked);
    if (!flows) {
      const config = configFor(linked.trace.site.facts.file.path);
      const runs = inheritedRuns(linked) ?? [ownRuns(linked, config)];
      known.set(linked, (flows = runs.map((one) => flowOf(linked, one, config))));
    }
    return flows;
  }

  function inheritedRuns({ trace, origin, directive }: Linked<WriteTrace>): Runs[] | undefined {
    const { pace, watches, guard } = trace.route.entry;
    if (directive || !watches || guard?.kind === 'changed' || !('on' in pace)) return undefined;
    watching.add(origin);
    const sources = writes
      .filter((source) => !watching.has(source.origin) && starts(source.trace, watches, pace.on))
      .flatMap(flowsFor)
      .filter((source) => product(source.runs.factors) !== undefined);
    watching.delete(origin);

    const groups = new Map<string, Flow[]>();
    for (const source of sources)
      append(
        groups,
        [source.runs.per, source.sharing.base, ...segmentsOf(source).map((segment) => segment.kind)].join(),
        source,
      );
    return sources.length ? [...groups.values()].map((group) => runsFrom(group, trace, watches)) : undefined;
  }

  return writes.flatMap(flowsFor);
}

/** Whether a write starts the triggers or listeners of a path. */
export function starts(source: WriteTrace, watches: Path, on: readonly Change[]): boolean {
  const isNew = source.path.segments.at(-1)?.kind === 'new' && source.op === 'set';
  const changes = isNew ? CHANGES.create : CHANGES[source.op];
  return (
    hasKnownCollections(source.path) &&
    !watches.unknown &&
    mayOverlap(source.path, watches) &&
    changes.some((change) => on.includes(change))
  );
}

function segmentsOf({ runs, linked }: Flow): Path['segments'] {
  return runs.inheritance?.segments ?? linked.trace.path.segments;
}

function runsFrom(sources: Flow[], trace: WriteTrace, watches: Path): Runs {
  const first = sources[0]!;
  const { per } = first.runs;
  const value = sumOnce(sources, (source) => product(source.runs.factors));
  const calls = new Set(sources.map((source) => source.linked.trace.site.call)).size;
  const factor: Factor = {
    value,
    text: `${rateText(value)}${per === 'user' ? ' per user' : ''} to ${pathText(watches)}, from ${counted(calls, 'call')}`,
    basis: weakest(sources.flatMap((source) => source.runs.factors.map((one) => one.basis))),
    place: placeOf(first.linked.trace.site),
    isLowerBound: sources.some((source) => source.runs.factors.some((one) => one.isLowerBound)),
  };
  return { per, factors: [factor, ...repeatFactors(trace)], inheritance: inheritanceOf(trace, watches, first) };
}

function inheritanceOf({ path }: WriteTrace, watches: Path, source?: Flow): Inheritance {
  const keyIndex = (ids: string[]): number =>
    watches.segments.findIndex((watched) => watched.ids.some((id) => ids.includes(id)));
  const segments = path.segments.map((segment) => {
    const taken = source && segment.kind !== 'new' && watches.segments[keyIndex(segment.ids)];
    const original = taken && segmentsOf(source)[keyIndex(segment.ids)];
    // What a source knows of the acting user outranks the name of a wildcard, either way.
    return original
      ? {
          ...segment,
          kind: original.kind === 'constant' ? 'common' : original.kind === 'shard' ? segment.kind : original.kind,
          byName: original.byName,
        }
      : segment;
  });
  const reusesKey =
    pathKey(path) === pathKey(watches) ||
    path.segments.some((segment) => keyIndex(segment.ids) === watches.segments.length - 1);
  const unseen: Sharing = { kind: 'single', base: 'single', why: 'nothing suggests many writers' };
  return { segments, kept: reusesKey ? (source?.sharing ?? unseen) : undefined };
}

function ownRuns({ trace, directive }: Linked<WriteTrace>, config: Config): Runs {
  const { entry } = trace.route;
  const inheritance = entry.watches && inheritanceOf(trace, entry.watches);
  if (directive) {
    const { perSecond, isTotal } = directive.rate;
    const text = `${rateText(perSecond)} ${isTotal ? 'across the app' : 'by a directive'}`;
    return {
      per: isTotal ? 'traffic' : 'document',
      factors: [{ value: perSecond, text, basis: 'declared', place: directive.place }],
      inheritance,
    };
  }
  const per =
    entry.pace.kind === 'schedule' || entry.pace.kind === 'script'
      ? 'document'
      : entry.pace.kind === 'queue'
        ? 'traffic'
        : 'user';
  return { per, factors: [...capped(paceFactor(entry, config), entry), ...repeatFactors(trace)], inheritance };
}

function paceFactor({ pace, place }: Entry, config: Config): Factor {
  switch (pace.kind) {
    case 'script':
      return { value: undefined, text: 'a script has no steady rate', basis: 'unknown' };
    case 'timer':
    case 'schedule':
    case 'queue':
      return pace.seconds === undefined
        ? { value: undefined, text: 'its period is not a constant', basis: 'unknown', place }
        : {
            value: 1 / Math.max(pace.seconds, 0.001),
            text: `${pace.kind === 'queue' ? 'at most ' : ''}one run every ${durationText(pace.seconds)}`,
            basis: 'derived',
            place,
          };
    default:
      return trafficFactor(
        config,
        pace.kind === 'view' ? 'viewsPerMinute' : pace.kind === 'input' ? 'inputsPerSecond' : 'actionsPerMinute',
      );
  }
}

function capped(pace: Factor, { cap }: Entry): Factor[] {
  if (!cap || pace.value === undefined || pace.value <= 1 / cap.seconds) return [pace];
  return [
    pace,
    {
      value: 1 / cap.seconds / pace.value,
      text: `held to one run every ${durationText(cap.seconds)}`,
      place: cap.place,
    },
  ];
}

function repeatFactors({ repeats }: WriteTrace): Factor[] {
  return repeats.map(({ count, place }) =>
    count === undefined
      ? { value: 1, text: 'at least one pass of a loop on the same document', place, isLowerBound: true }
      : { value: count, text: `${counted(count, 'time')} in a loop on the same document`, place },
  );
}

function flowOf(linked: Linked<WriteTrace>, runs: Runs, config: Config): Flow {
  const sharing = sharingOf(linked.trace, config, runs.inheritance);
  const users = trafficFactor(config, 'activeUsers');
  const everywhere = runs.per === 'user' ? [...runs.factors, users] : runs.factors;
  const factors =
    sharing.kind === 'fresh'
      ? everywhere
      : [...runs.factors, ...shareFactors(runs, sharing, users, config), ...shardFactors(sharing)];
  const rate = sharing.kind === 'fresh' ? 0 : product(factors);
  const perUser = rate && factors.some((factor) => factor.growsWithUsers) ? rate / config.traffic.activeUsers : 0;
  const [basis, totalBasis] = [factors, everywhere].map((list) => weakest(list.map((factor) => factor.basis))) as [
    Basis,
    Basis,
  ];
  return { linked, config, runs, sharing, factors, rate, total: product(everywhere), basis, totalBasis, perUser };
}

function shareFactors({ per }: Runs, { base, hottestShare, why }: Sharing, users: Factor, config: Config): Factor[] {
  if (per === 'document') return [];
  if (base === 'unknown') return [{ value: undefined, text: why, basis: 'unknown' }];
  if (base === 'single') {
    return per === 'user'
      ? []
      : [{ ...users, value: 1 / users.value!, text: `divided among ${users.text}`, growsWithUsers: false }];
  }
  const share: Factor = hottestShare
    ? { ...hottestShare, text: shareText(hottestShare.value), basis: 'declared' }
    : trafficFactor(config, 'hottestShare');
  return [...(per === 'user' ? [users] : []), ...(base === 'shared' ? [share] : [])];
}

function shardFactors({ kind, shards }: Sharing): Factor[] {
  if (kind !== 'sharded') return [];
  return [
    shards
      ? { value: 1 / shards, text: `divided among ${counted(shards, 'shard')}` }
      : { value: undefined, text: 'the number of shards is not a constant', basis: 'unknown' },
  ];
}

function durationText(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  const [unit, size] = seconds >= 3600 ? ['h', 3600] : seconds >= 60 ? ['min', 60] : ['s', 1];
  return `${rounded(seconds / size)} ${unit}`;
}
