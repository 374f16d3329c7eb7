import { indexFactsOf, type IndexEntryFacts } from '../facts/index-facts';
import { DEFAULT_DATABASE, type DeployedFile } from '../workspace/firebase-project';
import type { Place } from '../workspace/text';
import { loadOf, type Load, type Write } from './documents';
import type { Modules } from './link/modules';
import { collectionId } from './trace/paths';

/** An index or a field override, with the writes to its collection. */
export interface IndexEntry extends Omit<IndexEntryFacts, 'span'> {
  place: Place;
  writes: Write[];
  load: Load;
}

export function indexEntriesOf({ path, database }: DeployedFile, writes: Write[], modules: Modules): IndexEntry[] {
  const file = modules.textOf(path);
  if (!file) return [];
  const { entries, error } = indexFactsOf(file);
  if (error) modules.skip(path, `Line ${error.place.start.line}: ${error.message}`);

  return entries.map(({ span, ...entry }) => {
    const own = writes.filter(
      (write) =>
        !write.isEcho &&
        collectionId(write.path) === entry.collection &&
        (write.path.database ?? DEFAULT_DATABASE) === database,
    );
    const place = file.place({ start: span.start, end: span.start + 1 });
    return {
      ...entry,
      place,
      writes: own,
      load: loadOf(
        own.flatMap((write) => write.flows),
        'total',
      ),
    };
  });
}
