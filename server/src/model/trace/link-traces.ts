import type { RateDirective } from '../../facts/directives';
import { contains } from '../../facts/navigate';
import type { Call, FileFacts } from '../../facts/terms';
import { countBefore } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import type { Place } from '../../workspace/text';
import { pathKey } from './paths';
import { EMPTY_ROUTE, type RouteKey } from './route-keys';
import { keyOf, siteKey, sitesFrom, type Site, type Trace } from './traces';

/** A trace that stands for real runs of its call, once each. */
export interface Linked<T extends Trace = Trace> {
  trace: T;
  /** What sets it going: its entry point, or the directive that stands in for one. */
  origin: string;
  /** The calls from the origin down to the trace's own. */
  sites: Site[];
  directive?: { rate: RateDirective; place: Place };
}

export type LinkedByKind = { [T in Trace as T['kind']]: Linked<T>[] };

interface Keys {
  kind: Trace['kind'];
  /** The route down from each hop that has a caller, and from each that is taken to have none. */
  calledTails: RouteKey[];
  uncalledTails: RouteKey[];
  linked: Linked;
  /** Equal for traces that are one run seen from two places. */
  identity: RouteKey;
}

const keysOf = memoized(computeKeys);

/** Drops the traces that began at a function which has callers after all, and those that repeat another. */
export function linkTraces(traces: Trace[]): LinkedByKind {
  const keys = traces.map(keysOf);
  const called = new Set<RouteKey>();
  for (const { calledTails } of keys) for (const tail of calledTails) called.add(tail);
  const kept: LinkedByKind = { write: [], read: [], transaction: [], commit: [], outside: [] };
  const seen = new Set<RouteKey>();
  for (const { kind, uncalledTails, linked, identity } of keys) {
    if (seen.has(identity) || uncalledTails.some((tail) => called.has(tail))) continue;
    seen.add(identity);
    (kept[kind] as Linked[]).push(linked);
  }
  return kept;
}

function computeKeys(trace: Trace): Keys {
  const { kind } = trace;
  const { hops, entry } = trace.route;
  const tails: RouteKey[] = [];
  const end = EMPTY_ROUTE.with(trace.site.call).with(trace.kind);
  for (let index = hops.length - 1, tail = end; index >= 0; index--) {
    const { fn, via } = hops[index]!;
    tails[index] = tail = tail.with(fn);
    if (via) tail = tail.with(via.call);
  }

  const calledTails = tails.filter((_, index) => hops[index]!.via);
  const uncalledTails = tails.filter((_, index) => hops[index]!.kind === 'uncalled');

  // One read may run several queries, as after `if (since) q = q.where(...)`.
  const clauses = trace.kind === 'read' ? trace.query?.clauses.map(({ site, field }) => [site?.call.end, field]) : [];
  const target = !('path' in trace) ? '' : `${pathKey(trace.path)} ${clauses?.join() ?? ''}`;
  const linked = underDirective(trace);
  if (linked)
    return { kind, calledTails, uncalledTails, linked, identity: end.with(linked.directive!.rate).with(target) };

  const start = hops[entry.index]!;
  const origin = `${start.via ? siteKey(start.via) : ''} ${keyOf(start.facts, start.fn)}`;
  const kinds = !('path' in trace) ? '' : trace.path.segments.map((segment) => segment.kind).join();
  return {
    kind,
    calledTails,
    uncalledTails,
    linked: { trace, origin, sites: sitesFrom(trace, entry.index) },
    identity: tails[entry.index]!.with(start.via?.call ?? '').with(`${target} ${kinds}`),
  };
}

/** The directive nearest to the call wins. */
function underDirective(trace: Trace): Linked | undefined {
  const all = sitesFrom(trace, 0);
  for (const site of all.toReversed()) {
    const rate = rateOver(site);
    if (!rate) continue;
    const isCovered = ({ facts, call }: Site): boolean => facts === site.facts && contains(rate.covers, call.nameSpan);
    return {
      trace,
      origin: keyOf(site.facts, rate.span),
      sites: all.slice(all.findIndex(isCovered)),
      directive: { rate, place: site.facts.file.place(rate.span) },
    };
  }
  return undefined;
}

function rateOver({ facts, call }: Site): RateDirective | undefined {
  return facts.directives.rates.length ? ratesByCall(facts).get(call) : undefined;
}

/** Directives are in the order of the text, so an inner one replaces an outer. */
const ratesByCall = memoized(({ directives, calls }: FileFacts) => {
  const inOrder = calls.toSorted((a, b) => a.nameSpan.start - b.nameSpan.start);
  const rates = new Map<Call, RateDirective>();
  for (const rate of directives.rates) {
    const first = countBefore(inOrder, (call) => call.nameSpan.start < rate.covers.start);
    const end = countBefore(inOrder, (call) => call.nameSpan.start < rate.covers.end);
    for (const call of inOrder.slice(first, end)) if (contains(rate.covers, call.nameSpan)) rates.set(call, rate);
  }
  return rates;
});
