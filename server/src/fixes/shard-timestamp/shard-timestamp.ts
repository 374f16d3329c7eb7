import { fieldPathText } from '../../facts/index-facts';
import type { Model } from '../../model/model';
import { dollarText } from '../../model/rates/costs';
import { counted, isOver, rateText, shardsNeeded } from '../../model/rates/factors';
import type { Indexed } from '../../rules/finding';
import type { Rewrite } from '../attempt';
import type { ChangeSet } from '../code/change-set';
import type { IndexFileEditor } from '../code/index-file-editor';
import { Refusal, type Advice } from '../fix';
import { indexFileOf, namesOf, unsearchedNotes } from '../index-change';
import { addBackfill } from './backfill';
import { MAX_ALTERNATIVES, SHARD } from './shard-field';
import { newIndexes, oldIndexes } from './shard-indexes';
import { addFilters, findQueries, type ShardedQuery } from './shard-queries';
import { addShard, findWriters, type ShardWriters } from './shard-writers';

interface Job {
  indexed: Indexed;
  writers: ShardWriters;
  queries: ShardedQuery[];
  count: number;
  /** On the busiest range, before sharding. */
  rate: number;
  editor: IndexFileEditor;
}

/**
 * Google's sharded-timestamp recipe. It takes two invocations, since a query with a shard filter misses every document
 * that has no shard yet. What is already in the code says which one is due.
 */
export function shardTimestamp(indexed: Indexed, model: Model): Rewrite {
  const title = `Shard ${namesOf(indexed.fields)}`;
  return { id: 'shard-timestamp', title, changesLayout: true, apply: (changes) => shard(indexed, model, changes) };
}

function shard(indexed: Indexed, model: Model, changes: ChangeSet): Advice {
  const { collection } = indexed;
  const { rate, budget } = loadToSpread(indexed, model);
  if (collection.databaseIds.length > 1)
    throw new Refusal('The index file is deployed to several databases. Give this one a file of its own first.');
  const writers = findWriters(collection, model);
  const count = writers.count ?? shardsNeeded(rate, budget);
  checkCount(count, rate, budget);
  const queries = findQueries(indexed, count, model);
  if (!queries.length && !oldIndexes(indexed).length && !writers.count)
    throw new Refusal(`No query uses ${namesOf(indexed.fields)}, so exempting it is enough.`);

  const editor = indexFileOf(collection, changes);
  const missing = newIndexes(indexed, queries).filter((index) => !editor.hasIndex(index));
  for (const index of missing) editor.addIndex(index);
  const job = { indexed, writers, queries, count, rate, editor };
  return writers.lacking.length || missing.length || !writers.count
    ? prepare(job, model, changes)
    : finish(job, model, changes);
}

/** Every range of the fields gets the shard, not only those of the write that the finding is on. */
function loadToSpread({ collection, fields, ranges }: Indexed, { indexes }: Model): { rate: number; budget: number } {
  if (!ranges.some(({ isHot }) => isHot))
    throw new Refusal('A bulk load has no steady rate to size the shards by. Declare one with // firebreak-rate.');
  const names = fields.map(fieldPathText);
  const own = indexes.ranges.filter(
    (range) => range.collection === collection && names.includes(fieldPathText(range.field)),
  );
  const rate = Math.max(...own.map((range) => (range.rate ?? 0) * (range.inflows[0]!.shards ?? 1)));
  return { rate, budget: ranges[0]!.budget };
}

function checkCount(count: number, rate: number, budget: number): void {
  if (isOver(rate / count, budget)) {
    throw new Refusal(
      `It has ${counted(count, 'shard')} and needs ${shardsNeeded(rate, budget)}. Add the new values to each query's filter and deploy that, then raise the number in the writers.`,
    );
  }
  if (count > MAX_ALTERNATIVES)
    throw new Refusal(
      `It needs ${count} shards, and one query covers ${MAX_ALTERNATIVES}. Queries would have to be split and merged by hand.`,
    );
}

function prepare({ indexed, writers, count, rate, editor }: Job, model: Model, changes: ChangeSet): Advice {
  const { collection, fields } = indexed;
  for (const trace of writers.lacking) addShard(trace, count, model, changes);
  const backfill = writers.hasBackfill
    ? { text: 'Once no old writer is left, run the backfill again.' }
    : addBackfill(collection, count, changes);
  const { prices } = collection.writers[0]!.flow.config;
  return {
    title: `Shard ${namesOf(fields)} across ${count}, step 1 of 2: writers, indexes and backfill`,
    notes: [
      `Each document of every collection named ${collection.id} gets a field "${SHARD}", from 0 to ${count - 1}. Code that passes whole documents on will pass it on too, and writers in other apps must set it as well.`,
      `Queries do not change yet, so the finding stays. After step 2 the busiest range goes from about ${rateText(rate)} to about ${rateText(rate / count)}.`,
      `The backfill costs one read and one write for each document, ${dollarText(10 * (prices.reads + prices.writes))} per million, and fires their update triggers and listeners. Queries will cost no more reads.`,
      ...unsearchedNotes(model),
    ],
    steps: [
      { text: editor.deployText() },
      { text: 'Deploy the writers.' },
      backfill,
      { text: 'Only then run this fix again, for step 2.' },
    ],
    undo: `Revert the code and the index file. The "${SHARD}" field can stay in the documents.`,
  };
}

function finish({ indexed, queries, count, editor }: Job, model: Model, changes: ChangeSet): Advice {
  const { collection, fields } = indexed;
  addFilters(queries, count, changes);
  const old = oldIndexes(indexed).map(({ written }) => JSON.stringify(written));
  editor.removeIndexes((index) => old.includes(JSON.stringify(index)));
  if (!collection.isEnterprise)
    for (const path of [...fields, [SHARD]]) editor.override(collection.id, fieldPathText(path), []);
  return {
    title: `Shard ${namesOf(fields)} across ${count}, step 2 of 2: queries, after the backfill`,
    notes: [
      `A document with no "${SHARD}" vanishes from these queries. The others come back in the same order, for the same number of reads and dollars.`,
      `Once the old indexes are gone, a query on ${namesOf(fields)} with no shard filter fails: in old clients, in other apps and in the console.`,
      ...unsearchedNotes(model),
    ],
    steps: [
      { text: `Make sure that every document has a "${SHARD}": a second run of the backfill must change none.` },
      { text: 'Deploy the queries, and not yet the index file.' },
      {
        text: `Wait until the last old client is gone. ${editor.deployText()} When asked, delete the old indexes: the range stays hot until they go.`,
      },
    ],
    undo: 'Revert the index file and deploy it. Once Firestore has rebuilt the indexes, revert the queries.',
  };
}
