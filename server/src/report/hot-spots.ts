import { certainRateOf, loadOf, type Document, type Load, type Write } from '../model/documents';
import type { Range } from '../model/indexes/ranges';
import { counted, isOver, rateText } from '../model/rates/factors';
import type { Flow } from '../model/rates/flows';
import { collectionText, documentText } from '../model/trace/paths';
import { append } from '../workspace/lists';
import type { Analysis } from './analysis';
import { basisText, budgetText } from './wording';

/** A path's busiest document, or the busiest end of an index. */
export interface HotSpot extends Load, Pick<Document, 'budget' | 'isHot' | 'breakEvenUsers'> {
  kind: 'document' | 'index range';
  name: string;
  flows: Flow[];
  /** The busiest first. */
  writers: Writer[];
}

export type Writer = Load & Pick<Write, 'op' | 'place'>;

/** The hottest first, by the part of its budget that each takes. */
export function hotSpotsIn(...analyses: Analysis[]): HotSpot[] {
  const spots = analyses.flatMap(({ writes, indexes }) => {
    const documents = new Set(writes.flatMap(({ document, isEcho }) => (document && !isEcho ? [document] : [])));
    return [...[...documents].map(documentSpot), ...indexes.ranges.map(rangeSpot)];
  });
  const usage = ({ rate, budget }: HotSpot): number => (rate === undefined ? -1 : rate / budget);
  return spots.sort((a, b) => Number(b.isHot) - Number(a.isHot) || usage(b) - usage(a));
}

/**
 * What is certain to be over budget with any number of users, or else the lowest break-even. A load that only the
 * assumed pace of a single user puts over budget is weaker evidence, so it yields to any other that is over.
 */
export function firstToBreak(spots: HotSpot[]): HotSpot | undefined {
  const growing = spots.filter((spot) => spot.breakEvenUsers).sort((a, b) => a.breakEvenUsers! - b.breakEvenUsers!);
  const constant = spots.filter((spot) => spot.isHot && !spot.breakEvenUsers);
  const certain = constant.find(({ flows, budget }) => isOver(certainRateOf(flows), budget));
  return certain ?? growing.find(({ isHot }) => isHot) ?? constant[0] ?? growing[0];
}

export function headline(spots: HotSpot[]): string {
  const first = firstToBreak(spots);
  if (!first) {
    const isRated = spots.some(({ rate }) => rate !== undefined);
    return isRated
      ? 'No rate that could be worked out for this code is over budget'
      : 'No document or index range has a known rate';
  }
  const name = titleOf(first);
  return first.breakEvenUsers
    ? `${name} reaches its budget first, at ${counted(first.breakEvenUsers, 'active user')}`
    : `${name} is already over budget, at ${rateText(first.rate!)}`;
}

export function titleOf({ kind, name }: HotSpot): string {
  return kind === 'document' ? name : `The index of ${name}`;
}

export function standingText(spot: HotSpot): string {
  return spot.rate === undefined ? 'not known' : `${budgetText(spot)} (${basisText(spot.basis, spot.flows)})`;
}

function documentSpot(document: Document): HotSpot {
  const flows = document.writes.flatMap((write) => write.flows.map((flow) => ({ write, flow })));
  return spotOf('document', documentText(document.path), document, flows);
}

function rangeSpot(range: Range): HotSpot {
  const { entry, scope, path, collection, field, inflows } = range;
  const fields =
    entry?.kind === 'index'
      ? entry.fields.map(({ path: own, mode }) => `${own.join('.')}${mode === 'DESCENDING' ? ' desc' : ''}`)
      : [field.join('.')];
  const owner = scope === 'COLLECTION' ? collectionText(path) : `…/${collection.id}`;
  const name = `${owner} (${fields.join(', ')})`;
  // With no traffic declared, the rule holds back on a sum of assumed rates. A ranking shows the sum as it is.
  const isHot = range.isHot || (range.breakEvenUsers !== undefined && isOver(range.rate, range.budget));
  return spotOf(
    'index range',
    name,
    { ...range, isHot },
    inflows.map((flow) => ({ write: flow.write, flow })),
  );
}

function spotOf(
  kind: HotSpot['kind'],
  name: string,
  figures: Omit<HotSpot, 'kind' | 'name' | 'flows' | 'writers'>,
  inflows: { write: Write; flow: Flow }[],
): HotSpot {
  const byWrite = new Map<Write, Flow[]>();
  for (const { write, flow } of inflows) append(byWrite, write, flow);
  const writers = [...byWrite]
    .map(([{ op, place }, flows]) => ({ op, place, ...loadOf(flows) }))
    .sort((a, b) => (b.rate ?? -1) - (a.rate ?? -1));
  const flows = inflows.map(({ flow }) => flow);
  return { ...figures, kind, name, flows, writers };
}
