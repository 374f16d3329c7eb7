import { certainRateOf, loadOf, type Load, type Write } from '../model/documents';
import { indexText, type Inflow, type Range } from '../model/indexes/ranges';
import type { Model } from '../model/model';
import { isOver, rateText, shardsNeeded } from '../model/rates/factors';
import { sitesFrom } from '../model/trace/traces';
import { groupedBy } from '../workspace/lists';
import { memoized } from '../workspace/memo';
import { isWithin } from '../workspace/paths';
import { distinctPlaces, type Related, type RuleFinding } from './finding';
import { culpritsAmong, MAX_OTHER_WRITERS, overloadText } from './overload';

/** What one call puts into one range. */
interface Share extends Load {
  range: Range;
  write: Write;
  inflows: Inflow[];
}

export function hotIndexRange({ indexes, layout }: Model): RuleFinding[] {
  const shares = indexes.ranges.flatMap(culpritsOf);
  const onWrites = groupedBy(shares, ({ write }) => write.site.call)
    .flatMap((own) => groupedBy(own, ({ range }) => range.collection))
    .map(onWrite);
  const listed = shares.filter(
    ({ range }) => range.isHot && range.entry && isWithin(layout.root, range.entry.place.file),
  );
  return [...onWrites, ...groupedBy(listed, ({ range }) => range.entry).map((own) => onEntry(own, onWrites))];
}

function culpritsOf(range: Range): Share[] {
  if (range.isHot) return culpritsAmong(sharesOf(range), range).filter((share) => !isOneHotDocument(share));
  return sharesAmong(
    range.inflows.filter(({ isBurst }) => isBurst),
    range,
  );
}

const sharesOf = memoized((range: Range) => sharesAmong(range.inflows, range));

function sharesAmong(all: Inflow[], range: Range): Share[] {
  return groupedBy(all, ({ write }) => write).map((inflows) => ({
    ...loadOf(inflows),
    range,
    write: inflows[0]!.write,
    inflows,
  }));
}

/** That is one fault, and hot-document reports it. */
function isOneHotDocument({ write }: Share): boolean {
  return !!write.document?.isHot && write.sharing.kind === 'global';
}

function onWrite(shares: Share[]): RuleFinding {
  const { range, write } = shares.find(isCertain) ?? shares[0]!;
  const ranges = [...new Set(shares.map((share) => share.range))];
  const fields = groupedBy(ranges, ({ field }) => field.join()).map(([first]) => first!.field);
  const others = sharesOf(range).filter((share) => share.write.site.call !== write.site.call);
  return {
    ...wordingOf(shares, ranges),
    place: write.place,
    related: distinctPlaces([
      ...ranges.flatMap(({ entry }) => (entry ? [{ place: entry.place, message: 'The index' }] : [])),
      ...writersOf(others, 'Also writes into it'),
    ]),
    site: write.site,
    write,
    indexed: { collection: range.collection, fields, ranges },
  };
}

/** It offers what its largest writer's finding does, since no fix cures one index of a field and not the others. */
function onEntry(shares: Share[], onWrites: RuleFinding[]): RuleFinding {
  const { range } = shares[0]!;
  const { write, indexed } = onWrites.find((finding) => finding.indexed!.ranges.includes(range))!;
  return {
    ...wordingOf(shares, indexed!.ranges),
    place: range.entry!.place,
    related: distinctPlaces(writersOf(sharesOf(range), 'Writes into it')),
    write,
    indexed,
  };
}

function wordingOf(shares: Share[], ranges: Range[]): Pick<RuleFinding, 'rule' | 'severity' | 'message' | 'routes'> {
  const certain = shares.find(isCertain);
  const { range } = certain ?? shares[0]!;
  return {
    rule: 'hot-index-range',
    severity: certain ? 'warning' : 'info',
    message: range.isHot
      ? `${(certain ? whatCertainlyHappens : whatMayHappen)(range)} ${whatToDo(range, ranges)}`
      : burstMessage(range),
    routes: shares.flatMap(({ inflows }) => inflows.map(({ linked }) => sitesFrom(linked.trace, 0))),
  };
}

function isCertain({ range, inflows }: Share): boolean {
  return isCertainlyOver(range) && inflows.some(({ rate, basis }) => rate && basis !== 'assumed');
}

const isCertainlyOver = memoized(({ inflows, budget }: Range) => isOver(certainRateOf(inflows), budget));

const whatMayHappen = memoized((range: Range) => whatHappens(range, range.inflows));

/** A certain finding quotes the part of the rate that needs no assumption. */
const whatCertainlyHappens = memoized((range: Range) =>
  whatHappens(
    range,
    range.inflows.filter(({ basis }) => basis !== 'assumed'),
  ),
);

function whatHappens(range: Range, inflows: Inflow[]): string {
  const users = inflows.some(({ perUser }) => perUser) ? inflows[0]!.config.traffic.activeUsers : undefined;
  return `"${range.field.join('.')}" rises with every write, so one end of ${indexText(range)} gets ${overloadText(loadOf(inflows), users, range)}.`;
}

function whatToDo(range: Range, ranges: Range[]): string {
  const { field, rate, budget, inflows } = range;
  const times = shardsNeeded(rate!, budget);
  const shards = inflows[0]!.shards;
  if (shards) return `Raise its ${shards} shards to ${shardsNeeded(rate! * shards, budget)}.`;
  return ranges.some(({ entry }) => entry?.kind === 'index')
    ? `Put a shard field with ${times} values ahead of "${field.join('.')}" in its indexes.`
    : `Exempt the field from indexing if no query needs it, or else put a shard field with ${times} values ahead of it.`;
}

function burstMessage(range: Range): string {
  const field = `"${range.field.join('.')}"`;
  return `This bulk load writes a rising ${field} into one end of ${indexText(range)}, whose budget is ${rateText(range.budget)} however slowly the load ramps up. Hold the load to that rate, or exempt ${field} from indexing first.`;
}

function writersOf(shares: Share[], verb: string): Related[] {
  return shares
    .filter(({ rate }) => rate)
    .slice(0, MAX_OTHER_WRITERS)
    .map(({ write, rate }) => ({ place: write.place, message: `${verb}: about ${rateText(rate!)}` }));
}
