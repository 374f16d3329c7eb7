import { sourcesOf } from '../facts/navigate';
import type { Collection, QueryTrace } from '../model/indexes/collections';
import { usersOfField } from '../model/indexes/field-users';
import { isKnown } from '../model/indexes/queries';
import type { Model } from '../model/model';
import { counted } from '../model/rates/factors';
import type { Clause } from '../model/trace/describe-query';
import { databasesFor } from '../workspace/firebase-project';
import { basename, join } from '../workspace/paths';
import type { ChangeSet } from './code/change-set';
import { IndexFileEditor } from './code/index-file-editor';
import { Refusal } from './fix';
import { placeName } from './places';

/** Every query that uses a field. It refuses if another one may. */
export function knownQueriesOn(path: string[], collection: Collection, model: Model): QueryTrace[] {
  const { queries, unclear } = usersOfField(model.indexes, collection, path);
  const names = namesOf([path]) || 'its fields';
  const [first] = unclear.toSorted((a, b) => Number(b.namesField) - Number(a.namesField));
  if (first) throw new Refusal(`The query at ${placeName(first.place)} ${first.reason}, so it may use ${names}.`);
  const far = farCallerOf(path, collection, model);
  if (far) throw new Refusal(`${basename(far)} names ${collection.id} and ${names}, and may query them by a helper.`);
  return queries;
}

/** The editor of the index file that is deployed to a collection's database. */
export function indexFileOf(
  { id, database, writers, composites, overrides }: Collection,
  changes: ChangeSet,
): IndexFileEditor {
  const source = writers[0]!.write.site.facts.file.path;
  const isGuess = databasesFor(changes.layout.firebase, source, database.id).length > 1;
  if (isGuess && !composites.length && !overrides.length)
    throw new Refusal(
      `${basename(source)} is outside every Firebase project here, so it is not clear which one has ${id}.`,
    );
  return new IndexFileEditor(
    changes,
    database.indexFile ? join(database.folder, 'firebase.json') : source,
    database.id,
  );
}

export function unsearchedNotes({ skipped }: Model): string[] {
  return skipped.length ? [`${counted(skipped.length, 'skipped file')} could not be searched.`] : [];
}

/** Empty for the whole document. */
export function namesOf(fields: string[][]): string {
  return fields.flatMap((path) => (path.length ? [`"${path.join('.')}"`] : [])).join(' and ');
}

/** Reads are followed only a few calls away from Firestore, so a helper that takes a field may have unseen callers. */
function farCallerOf(path: string[], { id, queries }: Collection, { indexes, layout }: Model): string | undefined {
  const takesField = indexes.queries.some(({ query }) => query.clauses.some(isGivenByCaller));
  if (!takesField || !path.length) return undefined;
  const seen = new Set(queries.flatMap(({ route }) => route.hops.map(({ facts }) => facts.file.path)));
  const quotes = (text: string, name: string): boolean => [...'\'"`'].some((mark) => text.includes(mark + name + mark));
  return layout.sources.find((source) => {
    const text = seen.has(source) ? '' : (layout.files.read(source)?.text ?? '');
    return quotes(text, id) && quotes(text, path.join('.'));
  });
}

function isGivenByCaller(clause: Clause): boolean {
  const key = isKnown(clause) && clause.site?.call.args[0];
  return !!key && [...sourcesOf([key])].some(({ kind }) => kind === 'parameter');
}
