import { fieldPathText } from '../facts/index-facts';
import { loadOf, type Write } from '../model/documents';
import { singleIndexesOf, type Collection } from '../model/indexes/collections';
import { queriesOf, writersOf } from '../model/indexes/entry-users';
import type { IndexEntry, Indexes } from '../model/indexes/indexes';
import { indexText, type Range } from '../model/indexes/ranges';
import { fieldsByName, mayHold } from '../model/indexes/spread';
import { counted, rateText } from '../model/rates/factors';
import type { Query } from '../model/trace/describe-query';
import { documentText } from '../model/trace/paths';
import { placeOf, type Field, type WriteTrace } from '../model/trace/traces';
import { groupedBy, startsWith } from '../workspace/lists';
import { breakEvenText, factorLines, type Explanation, type Section } from './explanation';
import { loadText } from './wording';

const MAX_RANGES = 4;
const MAX_LINES = 12;

export function explainIndexEntry(title: string, entry: IndexEntry): Explanation {
  const writers = writersOf(entry).map((write) => ({
    text: `${write.op}: ${loadText(write.total)} (${write.total.basis}) to ${documentText(write.path)}`,
    place: write.place,
  }));
  const queries = queriesOf(entry).map(({ query, site }) => ({ text: queryText(query), place: placeOf(site) }));
  const orNone = (lines: Section['lines']): Section['lines'] =>
    lines.length ? lines : [{ text: 'None were found in this workspace.' }];
  return {
    title,
    sections: [
      ...entry.ranges.slice(0, MAX_RANGES).map((range) => rangeSection(range, range.inflows[0]!.write)),
      { heading: 'Its writers', lines: orNone(writers) },
      { heading: 'Its queries', lines: orNone(queries) },
    ],
  };
}

/** The index entries that a write costs, and the ranges that it puts a rising value into. */
export function indexSections(indexes: Indexes, write: Write): Section[] {
  const [flow] = write.flows;
  const collection = indexes.collectionOf(flow!);
  if (!collection || write.op === 'delete') return [];
  const ranges = indexes.rangesOf(write).slice(0, MAX_RANGES);
  return [costSection(collection, flow!.linked.trace), ...ranges.map((range) => rangeSection(range, write))];
}

function rangeSection(range: Range, write: Write): Section {
  const { inflows, budget, basis, breakEvenUsers, rate, entry } = range;
  const own = inflows.find(({ flow }) => write.flows.includes(flow)) ?? inflows[0]!;
  const others = groupedBy(inflows, (inflow) => inflow.write).filter(([first]) => first!.write !== own.write);
  return {
    heading: `"${range.field.join('.')}" at the busiest end of ${indexText(range)}: ${loadText(range)} from all writers (${basis})`,
    lines: [
      { text: `It rises, so this ${own.write.op} lands at one end of the index`, place: own.write.place },
      ...factorLines(own.factors),
      ...(own.isBurst ? [{ text: 'It is a bulk load, which goes over the budget while it lasts.' }] : []),
      ...others.slice(0, MAX_LINES).map((group) => ({
        text: `Also ${group[0]!.write.op}: ${loadText(loadOf(group))}`,
        place: group[0]!.write.place,
      })),
      ...more(others.length, 'writer'),
      { text: `Budget: ${rateText(budget)}. This is a planning figure.`, place: entry?.place },
      { text: breakEvenText(breakEvenUsers, rate) },
    ],
  };
}

function costSection(collection: Collection, trace: WriteTrace): Section {
  const fields = [...fieldsByName(trace).values()].filter(
    ({ path, transform }) => path.length && transform !== 'delete',
  );
  const costs = fields.map((field) => costOf(collection, field));
  const isWritten = (path: string[]): boolean => fields.some((field) => startsWith(path, field.path));
  const composites = collection.composites.filter(
    ({ fields: indexed }) =>
      indexed.every(({ path }) => mayHold(trace, path)) && indexed.some(({ path }) => isWritten(path)),
  );
  const total = costs.reduce((sum, { count }) => sum + count, composites.length);
  const isLowerBound = trace.payload.isOpen || costs.some(({ grows }) => grows);
  return {
    heading: `Index entries that it writes: ${isLowerBound ? 'at least ' : ''}${total}`,
    lines: [
      ...costs.slice(0, MAX_LINES).map(({ text }) => ({ text })),
      ...more(costs.length, 'field'),
      ...composites.map(({ fields: indexed, place }) => ({
        text: `The index on ${indexed.map(({ path }) => fieldPathText(path)).join(', ')}: 1`,
        place,
      })),
      ...(trace.payload.isOpen ? [{ text: 'Some of its fields are not in view.' }] : []),
      ...(trace.op === 'update' || trace.payload.merges ? [{ text: 'Each entry that changes is first deleted.' }] : []),
    ],
  };
}

function costOf(collection: Collection, { path, traits }: Field): { text: string; count: number; grows: boolean } {
  const indexes = singleIndexesOf(collection, path);
  const count = indexes.filter(({ mode }) => mode !== 'CONTAINS').length;
  const each = { scalar: 0, array: indexes.length - count, map: count }[traits.shape];
  const growth = each ? `, and ${each} for each ${traits.shape === 'map' ? 'key' : 'element'}` : '';
  const why = indexes.length ? '' : collection.isEnterprise ? ' (Enterprise has no automatic indexes)' : ' (exempt)';
  return { text: `${path.join('.')}: ${count}${growth}${why}`, count, grows: each > 0 };
}

function queryText({ clauses }: Query): string {
  const texts = clauses.map(({ kind, field, operator, isDescending }) => {
    const name = field.join('.');
    if (kind === 'order') return `order by ${name}${isDescending ? ' descending' : ''}`;
    return operator ? `${name} ${operator} …` : `${kind} ${name}`;
  });
  return texts.join(', ');
}

function more(count: number, noun: string): Section['lines'] {
  return count > MAX_LINES ? [{ text: `And ${counted(count - MAX_LINES, `more ${noun}`)}` }] : [];
}
