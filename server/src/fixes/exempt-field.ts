import { fieldPathText, type SingleIndex } from '../facts/index-facts';
import { AUTOMATIC_INDEXES, overrideFor, singleIndexesOf, type QueryTrace } from '../model/indexes/collections';
import { mayNeedSingleIndex, scopeOf } from '../model/indexes/queries';
import type { Model } from '../model/model';
import { DOCUMENT_ID } from '../model/trace/describe-query';
import type { Indexed } from '../rules/finding';
import { groupedBy } from '../workspace/lists';
import type { Rewrite } from './attempt';
import type { ChangeSet } from './code/change-set';
import { writtenMode, type SingleFieldIndex } from './code/index-file-editor';
import { Refusal, type Advice } from './fix';
import { indexFileOf, knownQueriesOn, namesOf, unsearchedNotes } from './index-change';
import { at, placeName } from './places';

interface Exemption {
  path: string[];
  kept: SingleIndex[];
}

/** Takes away the single-field indexes that are at fault, if no query may need them. */
export function exemptField(indexed: Indexed, model: Model): Rewrite {
  const title = `Exempt ${namesOf(indexed.fields) || 'its fields'} from indexing`;
  return { id: 'exempt-field', title, changesLayout: true, apply: (changes) => exempt(indexed, model, changes) };
}

function exempt(indexed: Indexed, model: Model, changes: ChangeSet): Advice {
  const { collection, fields, ranges } = indexed;
  const composite = ranges.find(({ entry }) => entry?.kind === 'index');
  if (composite) {
    throw new Refusal(
      `An exemption does not reach the composite index at ${placeName(composite.entry!.place)}, which would stay over budget.`,
    );
  }
  const exemptions = fields.flatMap((path) => (path.length ? [ofField(path, indexed, model)] : ofAll(indexed, model)));
  const editor = indexFileOf(collection, changes);
  for (const { path, kept } of exemptions) editor.override(collection.id, fieldPathText(path), kept.map(written));

  const names = namesOf(fields) || 'any other field';
  return {
    notes: [
      `No query in this workspace needs these indexes. In other apps and in the console, filtering, ordering or aggregating by ${names} stops working in every collection named ${collection.id}, unless a composite index serves it.`,
      'Stored documents do not change, and reads and writes cost the same. Index storage shrinks.',
      'A database takes 200 field overrides without billing, and 1,000 with it.',
      ...unsearchedNotes(model),
    ],
    steps: [
      { text: "Check in the console's Query Insights that no other app queries by it." },
      { text: editor.deployText() },
    ],
    undo: 'Revert the index file and deploy it, agreeing to delete the override. Queries work again once Firestore has rebuilt the indexes.',
  };
}

/** An index that is within budget stays: one of collection scope, say, when only the group's is hot. */
function ofField(path: string[], { collection, ranges }: Indexed, model: Model): Exemption {
  const isAtFault = (scope: SingleIndex['scope']): boolean =>
    !ranges.length || ranges.some((range) => range.scope === scope && range.field.join() === path.join());
  const kept = singleIndexesOf(collection, path).filter(({ scope }) => !isAtFault(scope));
  const mayBreak = ({ query }: QueryTrace): boolean =>
    !kept.some(({ scope }) => scope === scopeOf(query)) && mayNeedSingleIndex(query, path, collection.composites);
  const user = knownQueriesOn(path, collection, model).find(mayBreak);
  if (user) throw new Refusal(`The query at ${at(user.site)} needs the index on ${namesOf([path])}.`);
  return { path, kept };
}

/** The wildcard, with the automatic indexes listed again for each field that a query uses. */
function ofAll({ collection }: Indexed, model: Model): Exemption[] {
  const used = knownQueriesOn([], collection, model)
    .flatMap(({ query }) => query.clauses.map(({ field }) => field))
    .filter((field) => field[0] !== DOCUMENT_ID && !overrideFor(collection, field)?.path.length);
  const kept = overrideFor(collection, [])?.indexes ?? AUTOMATIC_INDEXES;
  return [...groupedBy(used, fieldPathText).map(([path]) => ({ path: path!, kept })), { path: [], kept: [] }];
}

function written({ scope: queryScope, mode }: SingleIndex): SingleFieldIndex {
  return { ...writtenMode(mode), queryScope };
}
