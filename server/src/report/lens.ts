import { contains } from '../facts/navigate';
import type { Document, Write } from '../model/documents';
import type { IndexEntry, Indexes } from '../model/indexes/indexes';
import { busiestFirst } from '../model/indexes/ranges';
import { counted, rateText } from '../model/rates/factors';
import { collectionText, documentText } from '../model/trace/paths';
import type { Transaction } from '../model/transactions/transaction';
import { groupedBy } from '../workspace/lists';
import { memoized } from '../workspace/memo';
import { comparePlaces, placeKey, type Place } from '../workspace/text';
import type { Analysis } from './analysis';
import { explainTransaction, explainWrites, type Explanation } from './explanation';
import { explainIndexEntry, indexSections } from './index-explanation';
import { entryParts, headroomText } from './index-lens';
import { basisText, budgetText, contentionText, loadText, whyUnknown } from './wording';
import { printable } from './printable';

const FLAME = '🔥 ';

export interface Lens {
  place: Place;
  /** Plain text, with users' words in it. */
  text: string;
  hot: boolean;
  explain(): Explanation;
}

/** The writes inside a transaction's callback share its lens. */
export function lensesIn(analysis: Analysis, file: string): Lens[] {
  return lensesWhere(
    analysis,
    ({ place }) => place.file === file,
    (write) => !isInsideTransaction(write),
  );
}

/** The lenses of a line, with one for a write that shares a transaction's. */
export function lensesAt(analysis: Analysis, file: string, line: number): Lens[] {
  return lensesWhere(
    analysis,
    ({ place }) => place.start.line === line && place.file === file,
    () => true,
  );
}

function lensesWhere(
  { writes, transactions, indexes }: Analysis,
  isHere: (one: { place: Place }) => boolean,
  hasLens: (write: Write) => boolean,
): Lens[] {
  const byCall = groupedBy(writes.filter(isHere).filter(hasLens), ({ place }) => placeKey(place));
  const lenses = [
    ...byCall.map((own) => withIndexes(writeLens(own), own, indexes)),
    ...transactions.filter(isHere).map((own) => withIndexes(transactionLens(own), own.writes, indexes)),
    ...groupedBy(
      indexes.entries.filter(({ entry }) => isHere(entry)),
      ({ entry }) => entry,
    ).map(indexLens),
  ];
  return lenses.sort((a, b) => comparePlaces(a.place, b.place));
}

function isInsideTransaction({ flows, site }: Write): boolean {
  return flows.every(
    ({
      linked: {
        trace: { transaction, through },
      },
    }) => through === 'transaction' && transaction?.facts === site.facts && contains(transaction.call, site.call),
  );
}

function lens(place: Place, hot: boolean, parts: string[], explain: (title: string) => Explanation): Lens {
  const text = printable(`${hot ? FLAME : ''}${parts.join(' · ')}`);
  return { place, text, hot, explain: () => explain(text) };
}

function writeLens(writes: Write[]): Lens {
  const shown = writes.find((write) => write.document?.isHot) ?? writes[0]!;
  const more = writes.length > 1 ? [counted(writes.length - 1, 'more path')] : [];
  return lens(shown.place, !!shown.document?.isHot, [...writeParts(shown), ...more], (title) =>
    explainWrites(title, writes),
  );
}

function writeParts(write: Write): string[] {
  const { document, path, sharing, total, flows, basis } = write;
  const isKnown = (document ? write : total).rate !== undefined;
  if (!isKnown) return [`Rate unknown on ${documentText(path)}`, whyUnknown(flows)];
  if (!document)
    return [
      `${loadText(total)} on ${collectionText(path)}`,
      `new documents (${basisText(total.basis, flows, 'total')})`,
    ];

  const own = `${loadText(write)} on ${documentText(path)}`;
  if (sharing.kind === 'single' && !document.isHot && basis !== 'measured') return [own, 'one writer'];
  const shards = sharing.kind === 'sharded' && sharing.shards ? [counted(sharing.shards, 'shard')] : [];
  const all =
    rateText(document.rate!) === rateText(write.rate!) ? [] : [`${loadText(document)} with its other writers`];
  const source = all.length ? basisOfAllWriters(document) : basisText(basis, flows);
  return [own, ...shards, ...all, `${budgetText(document)} (${source})`];
}

const basisOfAllWriters = memoized(({ basis, writes }: Document) =>
  basisText(
    basis,
    writes.flatMap(({ flows }) => flows),
  ),
);

function transactionLens(transaction: Transaction): Lens {
  const { place, reads, writes, contention } = transaction;
  const [busiest] = writes;
  const counts = `Transaction: ${counted(reads.length, 'read')}, ${counted(new Set(writes.map((write) => write.site.call)).size, 'write')}`;
  const parts = [
    counts,
    ...(busiest ? writeParts(busiest) : []),
    ...(contention && contention.value >= 0.01 ? [contentionText(contention)] : []),
  ];
  return lens(place, !!busiest?.document?.isHot, parts, (title) => explainTransaction(title, transaction));
}

/** Adds the headroom of the busiest index range that the writes feed, and their index entries to the explanation. */
function withIndexes(plain: Lens, writes: Write[], indexes: Indexes): Lens {
  const [range] = writes.flatMap((write) => indexes.rangesOf(write)).sort(busiestFirst);
  const parts = [plain.text.replace(FLAME, ''), ...(range?.rate ? [headroomText(range)] : [])];
  return lens(plain.place, plain.hot || !!range?.isHot, parts, (title) => ({
    title,
    sections: [...plain.explain().sections, ...writes.flatMap((write) => indexSections(indexes, write))],
  }));
}

/** A file that is deployed to several databases shows the busiest. */
function indexLens(entries: IndexEntry[]): Lens {
  const weight = ({ ranges, collection }: IndexEntry): number =>
    ranges[0]?.rate ?? (collection.writers.length ? 0 : -1);
  const shown = entries.reduce((a, b) => (weight(b) > weight(a) ? b : a));
  return lens(shown.entry.place, !!shown.ranges[0]?.isHot, entryParts(shown), (title) =>
    explainIndexEntry(title, shown),
  );
}
