import { fieldPathText, indexFactsOf } from '../facts/index-facts';
import type { Collection } from '../model/indexes/collections';
import { breakageOf } from '../model/indexes/queries';
import type { Model } from '../model/model';
import { databasesFor, indexFilesOf } from '../workspace/firebase-project';
import { isWithin } from '../workspace/paths';
import { findingsAt, relatedAt, type RuleFinding } from './finding';

export function indexFile({ layout, indexes }: Model): RuleFinding[] {
  const inConfigs = layout.firebase.faults.map(({ place, message, isCertain }): RuleFinding => ({
    rule: 'index-file',
    severity: isCertain ? 'error' : 'warning',
    place,
    message,
    related: [],
  }));
  const inIndexFiles = indexFilesOf(layout.firebase)
    .flatMap((path) => layout.files.read(path) ?? [])
    .flatMap((file) => indexFactsOf(file).faults)
    .map(({ place, message, isRejected, earlier }): RuleFinding => ({
      rule: 'index-file',
      severity: isRejected ? 'error' : 'warning',
      place,
      message,
      related: earlier ? [{ place: earlier, message: 'The earlier entry' }] : [],
    }));
  // A configuration above the scanned folder is followed, but is not its to answer for.
  const inFiles = [...inConfigs, ...inIndexFiles].filter(({ place }) => isWithin(layout.root, place.file));
  return [...inFiles, ...indexes.collections.flatMap((one) => brokenQueries(one, layout))];
}

function brokenQueries(collection: Collection, { firebase }: Model['layout']): RuleFinding[] {
  if (!collection.overrides.length) return [];
  const broken = collection.queries.filter(
    ({ query, site, path }) =>
      breakageOf(collection, query) && databasesFor(firebase, site.facts.file.path, path.database).length === 1,
  );
  return findingsAt('index-file', broken, ([{ query }]) => {
    const { clause, override } = breakageOf(collection, query)!;
    const field = `"${clause.field.join('.')}"`;
    const cause = override.indexes.length
      ? `the override of "${fieldPathText(override.path)}" leaves out the index on ${field} that it needs`
      : `${field} is exempt from indexing`;
    return {
      severity: 'error',
      message: `This query on ${collection.id} fails once the index file is deployed, because ${cause}. List that index in an override of ${field}, or change the query.`,
      related: [
        { place: override.place, message: 'The override' },
        ...(clause.site ? [relatedAt(clause.site, 'The clause')] : []),
      ],
    };
  });
}
