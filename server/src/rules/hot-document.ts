import { likelyRateOf, loadOf, type Document, type Write } from '../model/documents';
import type { Model } from '../model/model';
import { isOver, rateText, shardsNeeded } from '../model/rates/factors';
import { pathText } from '../model/trace/paths';
import { addsToNumber, placeOf, sitesFrom } from '../model/trace/traces';
import type { Related, RuleFinding } from './finding';
import { culpritsAmong, overloadText } from './overload';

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
  const flows = document.writes.flatMap((one) => one.flows).filter((flow) => !isCertain || flow.basis !== 'assumed');
  const load = isCertain ? loadOf(flows) : document;
  const isLowerBound = load.isLowerBound || rateText(load.rate!) !== rateText(document.rate!);
  const users = flows.some((flow) => flow.perUser) ? write.flows[0]!.config.traffic.activeUsers : undefined;
  return `${pathText(write.path) ?? 'This document'} gets ${overloadText({ ...load, isLowerBound }, users, document)}.`;
}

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

function relatedTo(write: Write, { writes }: Document): Related[] {
  const { site } = write.flows[0]!.linked.trace;
  const others = writes.filter((other) => other !== write && other.rate).sort((a, b) => b.rate! - a.rate!);
  return [
    ...(site.call === write.site.call ? [] : [{ place: placeOf(site), message: 'The write itself' }]),
    ...others.map((other) => ({ place: other.place, message: `Also writes it: about ${rateText(other.rate!)}` })),
  ];
}
