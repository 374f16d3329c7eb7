import { isModuleBody, outerSpan } from '../../facts/navigate';
import type { Write } from '../../model/documents';
import type { Model } from '../../model/model';
import { dollarText, readsPerSum } from '../../model/rates/costs';
import { counted, rateText, shardsNeeded } from '../../model/rates/factors';
import { pathText } from '../../model/trace/paths';
import type { Trace } from '../../model/trace/traces';
import type { Rewrite } from '../attempt';
import type { ChangeSet } from '../code/change-set';
import { IndexFileEditor } from '../code/index-file-editor';
import { PART_FIELD } from '../counter/counter';
import { notesOnMove, planMove, type Move } from '../counter/move';
import { moveIncrement } from '../counter/move-increment';
import { addRollUp, MARKER_COLLECTION } from '../counter/roll-up';
import { Refusal, type Advice, type DeployStep } from '../fix';
import { addHelpers, type Target } from './helper-file';
import { raiseShards } from './raise-shards';
import { rewriteReader } from './rewrite-reader';
import { addShardRules } from './shard-rules';

interface Job extends Move {
  shards: number;
  isDrained: boolean;
}

/** Keeps one invariant: the total is the parent's field plus the sum of its shards. */
export function shardCounter(write: Write, model: Model): Rewrite {
  const base = { id: 'shard-counter', title: 'Shard the counter', changesLayout: true } as const;
  if (write.sharing.kind === 'sharded') return { ...base, apply: (changes) => raiseShards(write, model, changes) };
  return {
    ...base,
    apply: (changes) => shard(write, model, changes, false),
    withRollUp: {
      ...base,
      title: 'Shard the counter, with a roll-up',
      variant: 'roll-up',
      apply: (changes) => shard(write, model, changes, true),
    },
  };
}

function shard(write: Write, model: Model, changes: ChangeSet, wantsRollUp: boolean): Advice {
  const move = planMove(write, 'shard', model);
  const { counter, increments, readers } = move;
  const shards = shardsNeeded(move.rate, write.document!.budget);
  if (shards < 2)
    throw new Refusal(
      `${counter.label} is within budget by itself: it is the other writes that make the document hot.`,
    );
  const job = { ...move, shards, isDrained: wantsRollUp || readers.parentOnly.length > 0 };

  const isClient = ({ trace }: { trace: Trace }): boolean => trace.sdk?.side === 'client';
  const needs = {
    increments: increments.some(isClient),
    reads: readers.direct.some(isClient),
    creates: increments.some((one) => isClient(one) && one.trace.op === 'set'),
  };
  const targets = addHelpers(
    [...increments, ...readers.direct].map(({ trace }) => trace),
    job,
    changes,
  );
  rewriteCode(job, targets);
  const steps = [
    ...addShardRules(counter, needs, changes),
    ...(job.isDrained ? rollUpSteps(job, write.place.file, changes) : []),
    ...(readers.direct.length
      ? [{ text: 'Deploy the code that reads the counter. It gives the same numbers while there are no shards.' }]
      : []),
    {
      text: `Deploy the code that increments it, last. Old clients still count, but they see only the parent's part of ${counter.label} until they update.`,
    },
  ];
  return {
    title: `Shard across ${shards}${job.isDrained ? ', with a roll-up' : ''}`,
    notes: [...notesOn(job, write, targets), ...notesOnMove(job, write, model)],
    steps,
    undo: job.isDrained
      ? `Revert the increments. When no client writes shards any more, let the roll-up run once more, then revert the rest and delete ${counter.collection}.`
      : `Revert the increments first. Then add each parent's shards to its ${counter.label}, delete them in the same batch, and revert the readers.`,
  };
}

function rewriteCode({ increments, readers }: Job, targets: Map<Trace, Target>): void {
  for (const increment of increments) {
    const { editor, dialect, use } = targets.get(increment.trace)!;
    const [parent, value] = [increment.reference, increment.value].map((term) => editor.file.slice(outerSpan(term)));
    const args = [`{ ${PART_FIELD}: ${value} }`, '{ merge: true }'];
    moveIncrement(increment, { method: 'set', reference: `${use('Shard')}(${parent})`, args }, editor, dialect);
  }
  for (const reader of readers.direct) {
    const { editor, use } = targets.get(reader.trace)!;
    const { owner } = reader.term;
    const isFirstInFunction = readers.direct.find((other) => other.term.owner === owner) === reader;
    if (!owner.isAsync && !isModuleBody(owner) && isFirstInFunction) editor.insert(owner.start, 'async ');
    rewriteReader(reader, use('Total'), editor);
  }
}

function rollUpSteps(job: Job, near: string, changes: ChangeSet): DeployStep[] {
  const { path, collection } = job.counter;
  const indexes = new IndexFileEditor(changes, near, path.database);
  // An override replaces the automatic indexes, and sum() needs the ascending one.
  indexes.override(collection, PART_FIELD, [
    { order: 'ASCENDING', queryScope: 'COLLECTION' },
    { order: 'DESCENDING', queryScope: 'COLLECTION_GROUP' },
  ]);
  return [{ text: indexes.deployText() }, addRollUp(job, near, changes)];
}

function notesOn(job: Job, { flows }: Write, targets: Map<Trace, Target>): string[] {
  const { counter, readers, rate, shards, isDrained } = job;
  const { label } = counter;
  const { prices } = flows[0]!.config;
  const canSum = readers.direct.every(({ trace }) => targets.get(trace)!.dialect.has(trace.sdk?.aggregate));
  const extraReads = readsPerSum(shards, canSum) + Number(isDrained);
  const [cause, ...otherCauses] = readers.parentOnly;
  const runCost = ((shards + 1) * prices.reads + (shards + 2) * prices.writes) / 100_000;
  return [
    `${label} goes from about ${rateText(rate)} on ${pathText(counter.path)} to about ${rateText(rate / shards)} on each of ${counted(shards, 'shard')}. The existing count stays in the parent and is added to theirs.`,
    readers.direct.length
      ? `Read cost: each direct read of ${label} takes ${canSum ? '' : 'up to '}${counted(extraReads, 'more document read')}${canSum ? ', with sum()' : ''}. That is ${dollarText(extraReads * prices.reads * 10)} per million.`
      : 'Read cost: no reader changes, so none reads more.',
    cause !== undefined &&
      `A roll-up is needed, because ${cause}${otherCauses.length ? ` (and for ${counted(otherCauses.length, 'more reason')})` : ''}. Such readers work unchanged, up to a minute late.`,
    isDrained &&
      `The roll-up moves the shards into the parent every minute, and keeps a marker in ${MARKER_COLLECTION}. For each busy parent a run takes up to ${counted(shards + 1, 'read')} and ${counted(shards + 2, 'write')}: ${dollarText(runCost * 60 * 24 * 30)} in 30 days.`,
    !isDrained && 'Deleting a document leaves its shards behind.',
    canSum &&
      readers.direct.some(({ trace }) => trace.sdk?.queuesOffline) &&
      'sum() needs a connection: offline, reading the counter now fails.',
  ].filter((note) => note !== false);
}
