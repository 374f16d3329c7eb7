import type { Config } from '../../workspace/config';
import { append, haveSameItems } from '../../workspace/lists';
import { cached } from '../../workspace/memo';
import type { Linked } from '../trace/link-traces';
import { HISTORY_COLLECTION } from '../known-names';
import { collectionId, idsOf, parentKey, pathKey } from '../trace/paths';
import type { Entry, Path, WriteTrace } from '../trace/traces';
import type { Audience } from './audiences';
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
import type { Measured } from './measured';
import { sharingOf, type Inheritance, type Sharing, type Surroundings } from './sharing';
import { inflowsOf, inheritanceOf, sourcesAmong, type Inflow } from './triggers';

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
  /** Set where a log's rate has taken the estimate's place. */
  measured?: Measured;
}

/** How often a call runs, and who makes it run. */
export interface Runs {
  /** `user`: for each active user. `traffic`: across the app, spread as users spread. `document`: on one document. */
  per: 'user' | 'traffic' | 'document';
  factors: Factor[];
  inheritance?: Inheritance;
  /** For inherited runs, the part of them that the busiest entry point starts. */
  largestShare?: number;
}

const MORE_ROUTES: Factor = { value: 1, text: 'further routes like this one are not counted', isLowerBound: true };

/** A flow keeps its identity through edits while its inputs do, and so do the sums that it is in. */
const rated = new WeakMap<Linked, { inputs: unknown[]; flows: Flow[] }>();

/** Rates every write. A trigger's rate needs those of the writes that start it. */
export function flowsOf(
  writes: Linked<WriteTrace>[],
  audienceOf: (path: Path) => Audience,
  configFor: (path: string) => Config,
): Flow[] {
  const sourcesOf = sourcesAmong(writes);
  const parentsOfNew = new Map<string, Path[]>();
  for (const { origin, trace } of writes) {
    const { path } = trace;
    if (path.segments.at(-1)?.kind === 'new' && !HISTORY_COLLECTION.test(collectionId(path) ?? ''))
      append(parentsOfNew, origin, path);
  }
  const inflows = new Map<Linked[], Inflow[]>();

  function flowsFor(linked: Linked<WriteTrace>): Flow[] {
    const { trace, origin } = linked;
    const config = configFor(trace.site.facts.file.path);
    const addsChild = !!parentsOfNew.get(origin)?.some((child) => isChildOf(child, trace.path));
    const audience = audienceOf(trace.path);
    const starters = inflowsFor(linked);
    const inputs = [config, addsChild, audience, ...starters];
    const known = rated.get(linked);
    if (known && haveSameItems(known.inputs, inputs)) return known.flows;

    const inherited = starters.map((inflow) => inheritedRuns(trace, inflow));
    const runs = inherited.length ? inherited : [ownRuns(linked, config)];
    const flows = runs.map((one) => flowOf(linked, one, config, { addsChild, audience }));
    rated.set(linked, { inputs, flows });
    return flows;
  }

  function inflowsFor(linked: Linked<WriteTrace>): Inflow[] {
    const sources = sourcesOf(linked);
    const { watches } = linked.trace.route.entry;
    return sources ? cached(inflows, sources, () => inflowsOf(sources.flatMap(flowsFor), watches!)) : [];
  }

  return writes.flatMap(flowsFor);
}

function isChildOf(child: Path, parent: Path): boolean {
  return parentKey(child) === pathKey(parent) && idsOf(child.segments.slice(0, -2)) === idsOf(parent.segments);
}

function inheritedRuns(trace: WriteTrace, { source, factor, largestShare }: Inflow): Runs {
  return {
    per: source.runs.per,
    factors: [factor, ...repeatFactors(trace)],
    inheritance: inheritanceOf(trace, source),
    largestShare,
  };
}

function ownRuns({ trace, directive }: Linked<WriteTrace>, config: Config): Runs {
  const { entry } = trace.route;
  const inheritance = entry.watches && inheritanceOf(trace);
  if (directive) {
    const { perSecond, isTotal } = directive.rate;
    const text = `${rateText(perSecond)} ${isTotal ? 'across the app' : 'by a directive'}`;
    return {
      per: isTotal || fillsWholeCollection(trace) ? 'traffic' : 'document',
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

/** A directive on new documents gives their collection's rate, which a trigger then spreads over the keys in them. */
function fillsWholeCollection({ path: { segments } }: WriteTrace): boolean {
  return segments.at(-1)?.kind === 'new' && segments.slice(0, -1).every(({ kind }) => kind === 'constant');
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

function repeatFactors({ repeats, hasMoreRoutes }: WriteTrace): Factor[] {
  const loops = repeats.map(({ count, place }): Factor =>
    count === undefined
      ? { value: 1, text: 'at least one pass of a loop on the same document', place, isLowerBound: true }
      : { value: count, text: `${counted(count, 'time')} in a loop on the same document`, place },
  );
  return hasMoreRoutes ? [...loops, MORE_ROUTES] : loops;
}

function flowOf(linked: Linked<WriteTrace>, runs: Runs, config: Config, surroundings: Surroundings): Flow {
  const sharing = sharingOf(linked.trace, config, runs.inheritance, surroundings);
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
