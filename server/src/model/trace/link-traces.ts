import { append } from '../../facts/builder';
import type { RateDirective } from '../../facts/directives';
import { contains, isModuleBody, throughNames } from '../../facts/navigate';
import { memoized } from '../../workspace/memo';
import type { Place } from '../../workspace/text';
import { collectionsKey, pathKey } from './paths';
import { EMPTY_ROUTE, type RouteKey } from './route-keys';
import { keyOf, siteKey, sitesFrom, type Hop, type Site, type Trace, type WriteTrace } from './traces';

/** A trace that stands for real runs of its call, once each. */
export interface Linked<T extends Trace = Trace> {
  trace: T;
  /** What sets it going: its entry point, or the directive that stands in for one. */
  origin: string;
  /** The calls from the origin down to the trace's own. */
  sites: Site[];
  directive?: { rate: RateDirective; place: Place };
  /** For a write in a generic wrapper, the call that settles its collection. */
  anchor?: Site;
}

interface Keys {
  /** For each hop, the route from there down. */
  tails: RouteKey[];
  linked: Linked;
  /** Equal for traces that are one run seen from two places. */
  identity: RouteKey;
}

const keysOf = memoized(computeKeys);

/** Drops the traces that began at a function which has callers after all, and those that repeat another. */
export function linkTraces(traces: Trace[]): Linked[] {
  const called = new Set<RouteKey>();
  const standalone = new Map<RouteKey, string[]>();
  for (const trace of traces) {
    const { tails } = keysOf(trace);
    trace.route.hops.forEach((hop, index) => hop.via && called.add(tails[index]!));
    if (trace.kind !== 'write') continue;
    // A function that a factory hands out is first seen alone inside that factory.
    for (const [index, hop] of trace.route.hops.entries()) {
      if (hop.via) break;
      append(standalone, tails[index]!, collectionsKey(trace.path));
    }
  }

  const kept = new Map<RouteKey, Linked>();
  for (const trace of traces) {
    const { tails, linked, identity } = keysOf(trace);
    const { hops } = trace.route;
    if (kept.has(identity) || hops.some((hop, index) => hop.kind === 'uncalled' && called.has(tails[index]!))) continue;
    const anchor =
      trace.kind === 'write' && !trace.path.unknown
        ? anchorOf(trace, (index) => standalone.get(tails[index]!))
        : undefined;
    kept.set(identity, anchor ? { ...linked, anchor } : linked);
  }
  return [...kept.values()];
}

/** The innermost function that knows the collection by itself makes the call that settles it. */
function anchorOf(
  { path, route: { hops } }: WriteTrace,
  aloneFrom: (hopIndex: number) => string[] | undefined,
): Site | undefined {
  const collections = collectionsKey(path);
  const knowing = hops.findLastIndex((_, index) => aloneFrom(index)?.includes(collections));
  const callsByName = ({ fn, facts, kind, via }: Hop): boolean =>
    kind === 'call' &&
    !!via?.call.name &&
    (isModuleBody(fn.owner) || facts !== via.facts || !contains(fn.owner, via.call)) &&
    !via.call.args.includes(fn) &&
    throughNames(via.call.callee).kind !== 'parameter';
  return hops.slice(knowing + 1).find(callsByName)?.via;
}

function computeKeys(trace: Trace): Keys {
  const { hops, entry } = trace.route;
  const tails: RouteKey[] = [];
  const end = EMPTY_ROUTE.with(trace.site.call).with(trace.kind);
  for (let index = hops.length - 1, tail = end; index >= 0; index--) {
    const { fn, via } = hops[index]!;
    tails[index] = tail = tail.with(fn);
    if (via) tail = tail.with(via.call);
  }

  // One read may run several queries, as after `if (since) q = q.where(...)`.
  const clauses = trace.kind === 'read' ? trace.query?.clauses.map(({ site, field }) => [site?.call.end, field]) : [];
  const target = !('path' in trace) ? '' : `${pathKey(trace.path)} ${clauses?.join() ?? ''}`;
  const linked = underDirective(trace);
  if (linked) return { tails, linked, identity: end.with(linked.directive!.rate).with(target) };

  const start = hops[entry.index]!;
  const origin = `${start.via ? siteKey(start.via) : ''} ${keyOf(start.facts, start.fn)}`;
  const kinds = !('path' in trace) ? '' : trace.path.segments.map((segment) => segment.kind).join();
  return {
    tails,
    linked: { trace, origin, sites: sitesFrom(trace, entry.index) },
    identity: tails[entry.index]!.with(start.via?.call ?? '').with(`${target} ${kinds}`),
  };
}

/** The directive nearest to the call wins. */
function underDirective(trace: Trace): Linked | undefined {
  const all = sitesFrom(trace, 0);
  const covers = (rate: RateDirective, { facts, call }: Site): boolean =>
    facts.directives.rates.includes(rate) && contains(rate.covers, call.nameSpan);
  for (const site of all.toReversed()) {
    const rate = site.facts.directives.rates.findLast((one) => covers(one, site));
    if (!rate) continue;
    const sites = all.slice(all.findIndex((one) => covers(rate, one)));
    return {
      trace,
      origin: keyOf(site.facts, rate.span),
      sites,
      directive: { rate, place: site.facts.file.place(rate.span) },
    };
  }
  return undefined;
}
