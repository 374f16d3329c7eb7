import { likelyRateOf, loadOf, type Document, type Load, type Write } from '../model/documents';
import type { Model } from '../model/model';
import { isOver, rateText, shardsNeeded } from '../model/rates/factors';
import { pathText } from '../model/trace/paths';
import { addsToNumber, placeOf, sitesFrom } from '../model/trace/traces';
import { memoized } from '../workspace/memo';
import type { Related, RuleFinding } from './finding';
import { culpritsAmong, MAX_OTHER_WRITERS, overloadText } from './overload';

export function hotDocument({ writes }: Model): RuleFinding[] {
  const hot = new Set(writes.flatMap(({ document }) => (document?.isHot ? [document] : [])));
  return [...hot].flatMap((document) => {
    const loads = document.writes.map((write) => ({ write, rate: likelyRateOf(write.flows) }));
    const rate = likelyRateOf(document.writes.flatMap((write) => write.flows));
    return culpritsAmong(loads, { rate, budget: document.budget }).map(({ write }) => findingFor(write, document));
  });
}

function findingFor(write: Write, document: Document): RuleFinding {
  const isCertain =
    isOver(document.certainRate, document.budget) && write.flows.some((flow) => flow.rate && flow.basis !== 'assumed');
  return {
    rule: 'hot-document',
    severity: isCertain ? 'warning' : 'info',
    place: write.place,
    message: `${whatHappens(write, document, isCertain)} ${whatToDo(write, document)}`,
    related: relatedTo(write, document),
    site: write.site,
    routes: write.flows.map((flow) => sitesFrom(flow.linked.trace, 0)),
    write,
  };
}

/** A certain finding quotes the part of the rate that needs no assumption. */
function whatHappens(write: Write, document: Document, isCertain: boolean): string {
  const { load, growsWithUsers } = (isCertain ? certainPartOf : wholeOf)(document);
  const isLowerBound = load.isLowerBound || rateText(load.rate!) !== rateText(document.rate!);
  const users = growsWithUsers ? write.flows[0]!.config.traffic.activeUsers : undefined;
  return `${pathText(write.path) ?? 'This document'} gets ${overloadText({ ...load, isLowerBound }, users, document)}.`;
}

const wholeOf = memoized((document: Document) => ({
  load: document as Load,
  growsWithUsers: document.writes.some(({ flows }) => flows.some((flow) => flow.perUser)),
}));

const certainPartOf = memoized(({ writes }: Document) => {
  const flows = writes.flatMap((write) => write.flows).filter((flow) => flow.basis !== 'assumed');
  return { load: loadOf(flows), growsWithUsers: flows.some((flow) => flow.perUser) };
});

function whatToDo({ sharing, flows, rate }: Write, document: Document): string {
  const { payload, route } = flows[0]!.linked.trace;
  if (sharing.kind === 'sharded' && sharing.shards)
    return `Raise its ${sharing.shards} shards to ${shardsNeeded(document.rate! * sharing.shards, document.budget)}.`;
  if (sharing.kind === 'single' && isOver(rate, document.budget)) {
    return route.entry.pace.kind === 'timer'
      ? 'Write less often, or only when the value has changed.'
      : 'Throttle or debounce the write.';
  }
  if (payload.fields.some(addsToNumber)) {
    return 'Shard the counter, or count with an aggregation query instead.';
  }
  return 'Give each writer a document of its own, or write this one less often.';
}

function relatedTo(write: Write, document: Document): Related[] {
  const { site } = write.flows[0]!.linked.trace;
  const others = busiestWritesOf(document)
    .filter((other) => other !== write)
    .slice(0, MAX_OTHER_WRITERS);
  return [
    ...(site.call === write.site.call ? [] : [{ place: placeOf(site), message: 'The write itself' }]),
    ...others.map((other) => ({ place: other.place, message: `Also writes it: about ${rateText(other.rate!)}` })),
  ];
}

const busiestWritesOf = memoized(({ writes }: Document) =>
  writes.filter(({ rate }) => rate).sort((a, b) => b.rate! - a.rate!),
);
