import { append } from '../facts/builder';
import { comparePlaces, type Place } from '../workspace/text';
import { isOver, rounded, weakest, type Basis } from './rates/factors';
import type { Flow } from './rates/flows';
import type { Sharing } from './rates/sharing';
import { sumOnce } from './rates/sum';
import type { WriteOp } from './sdk';
import { collectionsKey, hasKnownCollections, pathKey } from './trace/paths';
import { placeOf, siteKey, type Path, type Site } from './trace/traces';

/** Writes per second. */
export interface Load {
  rate: number | undefined;
  basis: Basis;
  /** Some of it could not be counted. */
  isLowerBound: boolean;
}

/** One call's writes to one path. */
export interface Write extends Load {
  site: Site;
  place: Place;
  op: WriteOp;
  path: Path;
  /** The busiest first. */
  flows: Flow[];
  sharing: Sharing;
  /** Undefined for writes that make new documents. */
  document: Document | undefined;
  /** On all documents of the path. */
  total: Load;
  /** A write in a generic wrapper shows twice: there, and at the call that settles its path. Only one of them counts. */
  isEcho: boolean;
}

/** The busiest document of a path, with all its writers. */
export interface Document extends Load {
  path: Path;
  writes: Write[];
  budget: number;
  isHot: boolean;
  /** The part of the rate that rests on no assumption. */
  certainRate: number;
  /** Undefined if the rate does not depend on the number of users. */
  breakEvenUsers: number | undefined;
}

export function groupWrites(flows: Flow[]): Write[] {
  const collectionsAt = new Map<string, Set<string>>();
  for (const {
    linked: { trace },
  } of flows) {
    collectionsAt.set(
      siteKey(trace.site),
      (collectionsAt.get(siteKey(trace.site)) ?? new Set()).add(collectionsKey(trace.path)),
    );
  }

  const groups = new Map<string, { site: Site; isEcho: boolean; flows: Flow[] }>();
  const add = (site: Site, flow: Flow, isEcho: boolean): void => {
    const { path, op } = flow.linked.trace;
    const key = `${siteKey(site)} ${op} ${pathKey(path)} ${isEcho}`;
    if (!groups.has(key)) groups.set(key, { site, isEcho, flows: [] });
    groups.get(key)!.flows.push(flow);
  };
  for (const flow of flows) {
    const { trace, anchor } = flow.linked;
    const belongsToCaller = !!anchor && collectionsAt.get(siteKey(trace.site))!.size > 1;
    add(trace.site, flow, belongsToCaller);
    if (anchor) add(anchor, flow, !belongsToCaller);
  }

  const writes = [...groups.values()].map(({ site, isEcho, flows: own }) => writeOf(site, own, isEcho));
  writes.sort((a, b) => comparePlaces(a.place, b.place) || (b.rate ?? -1) - (a.rate ?? -1));
  attachDocuments(writes);
  return writes;
}

export function loadOf(flows: Flow[], measure: 'rate' | 'total' = 'rate'): Load {
  const known = flows.filter((flow) => flow[measure] !== undefined);
  const isSteady = (flow: Flow): boolean => flow.linked.trace.route.entry.pace.kind !== 'script';
  return {
    rate: known.length ? rounded(sumOnce(known, (flow) => flow[measure])) : undefined,
    basis: weakest(known.map((flow) => (measure === 'rate' ? flow.basis : flow.totalBasis))),
    isLowerBound: flows.some((flow) =>
      flow[measure] === undefined ? isSteady(flow) : flow.factors.some((factor) => factor.isLowerBound),
    ),
  };
}

export function certainRateOf(flows: Flow[]): number {
  return rounded(sumOnce(flows, (flow) => (flow.basis === 'assumed' ? 0 : flow.rate)));
}

export function breakEvenOf(flows: Flow[], budget: number): number | undefined {
  const perUser = sumOnce(flows, (flow) => flow.perUser);
  const steady = flows.filter((flow) => !flow.perUser);
  const sum = sumOnce(steady, (flow) => flow.rate);
  const fixed = isOver(sum, budget) ? likelyRateOf(steady) : sum;
  return perUser ? Math.max(0, Math.ceil(rounded((budget - fixed) / perUser))) : undefined;
}

/** One person cannot press all of an app's buttons at once, however many of them write that person's document. */
export function likelyRateOf(flows: Flow[]): number {
  const isOwnPace = (flow: Flow): boolean => flow.sharing.kind === 'single' && flow.basis === 'assumed';
  return (
    sumOnce(flows, (flow) => (isOwnPace(flow) ? 0 : flow.rate)) +
    Math.max(0, ...flows.filter(isOwnPace).map((flow) => (flow.rate ?? 0) * (flow.runs.largestShare ?? 1)))
  );
}

function writeOf(site: Site, flows: Flow[], isEcho: boolean): Write {
  flows.sort((a, b) => (b.rate ?? -1) - (a.rate ?? -1));
  const {
    sharing,
    linked: { trace },
  } = flows[0]!;
  return {
    ...loadOf(flows),
    site,
    place: placeOf(site),
    op: trace.op,
    path: trace.path,
    flows,
    sharing,
    document: undefined,
    total: loadOf(flows, 'total'),
    isEcho,
  };
}

function attachDocuments(writes: Write[]): void {
  const byDocument = new Map<string, Write[]>();
  for (const write of writes) {
    if (write.sharing.kind === 'fresh') continue;
    // Two paths with open collection names need not be one path.
    const scope = hasKnownCollections(write.path) ? '' : siteKey(write.flows[0]!.linked.trace.site);
    append(byDocument, `${pathKey(write.path)} ${scope}`, write);
  }
  for (const all of byDocument.values()) {
    const counted = all.filter((write) => !write.isEcho);
    const document = documentOf(counted.length ? counted : all);
    for (const write of all) write.document = document;
  }
}

function documentOf(writes: Write[]): Document {
  const flows = writes.flatMap((write) => write.flows).filter((flow) => flow.sharing.kind !== 'fresh');
  const busiest = writes.reduce((a, b) => ((b.rate ?? 0) > (a.rate ?? 0) ? b : a));
  const budget = busiest.flows[0]!.config.budgets.document;
  const load = loadOf(flows);
  return {
    ...load,
    isHot: isOver(load.rate, budget) && isOver(likelyRateOf(flows), budget),
    path: busiest.path,
    writes,
    budget,
    certainRate: certainRateOf(flows),
    breakEvenUsers: breakEvenOf(flows, budget),
  };
}
