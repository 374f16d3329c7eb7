import { loadOf } from '../model/documents';
import { queriesOf, writersOf } from '../model/indexes/entry-users';
import type { IndexEntry } from '../model/indexes/indexes';
import type { Range } from '../model/indexes/ranges';
import { counted } from '../model/rates/factors';
import { budgetText, loadText } from './wording';

/** The parts of the lens above an entry of an index file. */
export function entryParts(entry: IndexEntry): string[] {
  const queries = queriesOf(entry).length;
  const users = `${counted(writersOf(entry).length, 'writer')}, ${queries} ${queries === 1 ? 'query' : 'queries'}`;
  return [...loadParts(entry), users];
}

/** What a write's lens says of the busiest range that it feeds. */
export function headroomText(range: Range): string {
  const { field, rate, budget, isHot, breakEvenUsers } = range;
  const share = isHot || breakEvenUsers || rate! > budget ? undefined : Math.ceil((100 * rate!) / budget);
  return `index on "${field.join('.')}" ${share === undefined ? budgetText(range) : `at ${share}% of its budget`}`;
}

function loadParts(indexEntry: IndexEntry): string[] {
  const { entry, collection, ranges } = indexEntry;
  const [range] = ranges;
  if (range?.rate !== undefined) {
    const load = `${loadText(range)} on its busiest range, against ${range.budget.toLocaleString('en')}/s`;
    return [load, `${budgetText(range)} (${range.basis})`];
  }
  if (range) return ['Rate unknown on its busiest range'];
  if (entry.kind === 'override' && !entry.indexes.length) return ['Exempt: no index entries'];
  const load = loadOf(
    writersOf(indexEntry).flatMap(({ flows }) => flows),
    'total',
  );
  if (!collection.writers.length) return [`No writes to ${collection.id} found`];
  const spread = 'no rising value seen at one end';
  return load.rate === undefined
    ? [`On ${collection.id}, ${spread}`]
    : [`${loadText(load)} on ${collection.id} (${load.basis})`, spread];
}
