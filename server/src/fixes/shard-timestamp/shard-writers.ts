import type { Collection } from '../../model/indexes/collections';
import type { Model } from '../../model/model';
import { allowsOn } from '../../model/security';
import { collectionId } from '../../model/trace/paths';
import type { WriteTrace } from '../../model/trace/traces';
import { DEFAULT_DATABASE } from '../../workspace/firebase-project';
import { groupedBy } from '../../workspace/lists';
import { addField } from '../code/add-field';
import { partsOfCall } from '../code/call-parts';
import type { ChangeSet } from '../code/change-set';
import { Refusal } from '../fix';
import { at, placeName, where } from '../places';
import { wholeRulesFor } from '../security';
import { ownShardCount, randomShard, SHARD } from './shard-field';

export interface ShardWriters {
  /** One trace for each call that can make or replace a document, and gives it no shard yet. */
  lacking: WriteTrace[];
  /** The number of shards that the others write. */
  count: number | undefined;
  hasBackfill: boolean;
}

const TYPED_REFERENCE = /(?:Reference|[cC]ollection|[dD]oc(?:ument)?)<(?!DocumentData\b|unknown\b|any\b)/;
const COUNTS_KEYS = /\bhasOnly\s*\(|\b(?:keys\s*\(\s*\)|resource\.data)\s*(?:\.\s*(?:size|toSet)\b|==)/;
const READS_ALL_KEYS = /\bkeys\s*\(|\bresource\.data\s*\.\s*size\b/;

/** An update keeps the shard that its document has, so only the other writes need one. */
export function findWriters(collection: Collection, model: Model): ShardWriters {
  const traces = collection.writers.map(({ flow }) => flow.linked.trace).filter(({ op }) => op !== 'delete');
  const unresolved = model.writeTraces.find(
    (trace) =>
      mayCreate(trace) &&
      collectionId(trace.path) === undefined &&
      (trace.path.database ?? DEFAULT_DATABASE) === collection.database.id,
  );
  if (unresolved) {
    throw new Refusal(
      `${at(unresolved.site)} writes a collection that cannot be worked out. If it is ${collection.id}, queries would miss its documents.`,
    );
  }

  const count = shardCountAmong(traces, collection);
  const hasShard = ({ payload }: WriteTrace): boolean => payload.fields.some(({ path }) => path[0] === SHARD);
  const creators = traces.filter(mayCreate);
  const lacking = groupedBy(
    creators.filter((trace) => !hasShard(trace)),
    ({ site }) => site.call,
  ).map(([one]) => one!);
  const own = new Set(traces);
  for (const trace of lacking) checkTakesField(trace, own, model);
  for (const trace of creators.filter((one) => one.path.hasConverter)) throw converted(trace);
  for (const trace of traces.filter(({ sdk }) => sdk?.side !== 'server')) checkRules(trace, model);
  return { lacking, count, hasBackfill: traces.some((trace) => !mayCreate(trace) && hasShard(trace)) };
}

export function addShard(trace: WriteTrace, count: number, model: Model, changes: ChangeSet): void {
  const editor = changes.source(trace.site.facts);
  const entry = `${SHARD}: ${randomShard(count)}`;
  // A spread may add a key that the reference's type does not list.
  const isTyped = editor.style.isTyped && hasTypedReferences(collectionId(trace.path)!, trace, model);
  addField(isTyped ? `...{ ${entry} }` : entry, partsOfCall(trace).args[0]!, editor);
}

function mayCreate({ op }: WriteTrace): boolean {
  return op !== 'update' && op !== 'delete';
}

function shardCountAmong(traces: WriteTrace[], { id, queries, composites, overrides }: Collection): number | undefined {
  const written = traces.flatMap((trace) =>
    trace.payload.fields.flatMap((field) => (field.path[0] === SHARD ? [{ trace, count: ownShardCount(field) }] : [])),
  );
  const count = written[0]?.count;
  const clash = (place: string): Refusal =>
    new Refusal(`${place} already has another use for a field of ${id} named "${SHARD}".`);
  const other = written.find((one) => one.count === undefined || one.count !== count);
  if (other) throw clash(at(other.trace.site));
  if (count !== undefined) return count;

  const query = queries.find((one) => one.query.clauses.some(({ field }) => field[0] === SHARD));
  if (query) throw clash(at(query.site));
  const entry =
    composites.find(({ fields }) => fields.some(({ path }) => path[0] === SHARD)) ??
    overrides.find(({ path }) => path[0] === SHARD);
  if (entry) throw clash(placeName(entry.place));
  return undefined;
}

function checkTakesField(trace: WriteTrace, own: Set<WriteTrace>, { writeTraces }: Model): void {
  const { site } = trace;
  const isOther = (one: WriteTrace): boolean =>
    one.site.call === site.call && (!own.has(one) || one.payload.fields.some(({ path }) => path[0] === SHARD));
  if (writeTraces.some(isOther))
    throw new Refusal(`${at(site)} writes for other callers too. Give this collection a write of its own first.`);
  const [data, options] = partsOfCall(trace).args;
  const listsFields = !!options && (options.kind !== 'object' || options.entries.some(({ name }) => name !== 'merge'));
  if (!data || listsFields)
    throw new Refusal(`${at(site)} may write only the fields that its options list, which would leave out the shard.`);
}

function converted({ site }: WriteTrace): Refusal {
  return new Refusal(`${at(site)} writes through a converter, which may drop the shard field.`);
}

function checkRules({ path, op, site }: WriteTrace, { layout }: Model): void {
  const accesses =
    op === 'update' ? (['update'] as const) : op === 'set' ? (['create', 'update'] as const) : (['create'] as const);
  for (const rules of wholeRulesFor(layout, path)) {
    const strict = accesses
      .flatMap((access) => allowsOn(rules, path, access))
      .filter(({ code }) => COUNTS_KEYS.test(code) && (op !== 'update' || READS_ALL_KEYS.test(code)))
      .find(({ code }) => !new RegExp(`['"]${SHARD}['"]`).test(code));
    if (strict) {
      throw new Refusal(
        `The rule at ${where(rules, strict.span)} lists the fields that ${at(site)} may write, and would reject "${SHARD}". Allow it there first.`,
      );
    }
  }
}

function hasTypedReferences(id: string, { site }: WriteTrace, { files }: Model): boolean {
  return files.some(
    (facts) => (facts === site.facts || facts.file.text.includes(id)) && TYPED_REFERENCE.test(facts.file.text),
  );
}
