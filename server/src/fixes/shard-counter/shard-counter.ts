import { append } from '../../facts/builder';
import { isModuleBody } from '../../facts/navigate';
import type { FileFacts } from '../../facts/terms';
import { loadOf, type Write } from '../../model/documents';
import type { Model } from '../../model/model';
import { counted, isOver, rateText, shardsNeeded } from '../../model/rates/factors';
import { collectionId, mayOverlap, pathText } from '../../model/trace/paths';
import type { Trace } from '../../model/trace/traces';
import { Dialect } from '../code/dialect';
import { FileEditor } from '../code/file-editor';
import { Refusal, type FixPlan, type OfferedFix } from '../fix';
import { counterOf, type Counter } from './counter';
import { at, findIncrements, type Increment } from './find-increments';
import { findReaders, type Reader } from './find-readers';
import { helperFile, newHelper, specifierOf, type Helper } from './helper-file';
import { rewriteIncrement, rewriteReader } from './rewrite';
import { rulesStep } from './shard-rules';

export const SHARD_COUNTER_TITLE = 'Shard the counter';

/** `sum()` costs one read for each thousand index entries. */
const SHARDS_PER_READ = 1000;

interface Job {
  counter: Counter;
  increments: Increment[];
  readers: Reader[];
  rate: number;
  shards: number;
}

/** Keeps one invariant: the total is the parent's field plus the sum of its shards. */
export function shardCounter(write: Write, model: Model): OfferedFix {
  const counter = counterOf(write);
  checkNameIsFree(counter, model);
  const increments = findIncrements(counter, model);
  const mayLackParent = increments.some(({ trace, siblings }) => trace.op === 'set' && !siblings);
  const readers = findReaders(counter, model, mayLackParent);

  const isClient = ({ trace }: { trace: Trace }): boolean => trace.sdk?.side === 'client';
  const needs = [
    ...(increments.some(isClient) ? (['update'] as const) : []),
    ...(readers.some(isClient) ? (['get'] as const) : []),
  ];
  const ruleSteps = rulesStep(counter, needs, model.layout);
  const rate = loadOf(increments.flatMap((increment) => increment.flows)).rate ?? 0;
  const job = { counter, increments, readers, rate, shards: shardsNeeded(rate, write.document!.budget) };
  helpersFor(job, model);

  return {
    kind: 'offered',
    id: 'shard-counter',
    title: `Shard across ${job.shards}`,
    changesLayout: true,
    plan: () => ({
      ...editsFor(job, model),
      steps: [
        ...ruleSteps,
        { text: 'Deploy the code that reads the counter. It gives the same numbers while there are no shards.' },
        {
          text: `Deploy the code that increments it, with the readers or after them. Old clients still count, but they see only the parent's part of ${counter.label} until they update.`,
        },
      ],
      notes: notesOn(job, write, model),
      undo: `Revert the increments first. Then add each parent's shards to its ${counter.label}, delete them in the same batch, and revert the readers.`,
    }),
  };
}

function checkNameIsFree({ collection, shardPath }: Counter, { writes, reads }: Model): void {
  const traces = [...writes.flatMap((write) => write.flows.map((flow) => flow.linked.trace)), ...reads];
  const user = traces.find(
    (trace) =>
      mayOverlap(trace.path, shardPath) &&
      (collectionId(trace.path) === collection || (trace.kind === 'read' && trace.mode === 'trigger')),
  );
  if (user)
    throw new Refusal(`${at(user.site)} already uses, or is triggered by, a subcollection named ${collection}.`);
}

interface Target {
  editor: FileEditor;
  dialect: Dialect;
  /** How the file calls one of the helper's functions. */
  use(name: 'shard' | 'total'): string;
}

/** One helper for each package, SDK and language among the files to change. */
function helpersFor(
  { counter, increments, readers }: Job,
  { layout }: Model,
): { helpers: Helper[]; editors: FileEditor[]; targets: Map<Trace, Target> } {
  const editors = new Map<FileFacts, FileEditor>();
  const groups = new Map<string, { trace: Trace; editor: FileEditor; dialect: Dialect }[]>();
  for (const { trace } of [...increments, ...readers]) {
    const { facts } = trace.site;
    const editor = editors.get(facts) ?? editors.set(facts, new FileEditor(facts)).get(facts)!;
    if (editor.style.modules === 'script')
      throw new Refusal(`${at(trace.site)} is in a classic script, which cannot import the shard helper.`);
    const dialect = new Dialect(editor, trace, layout.packages);
    const key = [
      layout.packages.around(facts.file.path)[0]?.folder,
      dialect.sdk.style,
      dialect.sdk.modules,
      editor.style.isTyped,
      editor.style.modules,
    ].join();
    append(groups, key, { trace, editor, dialect });
  }

  const helpers: Helper[] = [];
  const targets = new Map<Trace, Target>();
  for (const group of groups.values()) {
    const helper = newHelper(
      counter,
      group.map(({ editor }) => editor),
      group[0]!.dialect,
      layout,
      helpers,
    );
    helpers.push(helper);
    for (const { trace, editor, dialect } of group) {
      targets.set(trace, {
        editor,
        dialect,
        use: (name) => editor.imported(specifierOf(helper, editor, layout), helper[name], trace.site.call),
      });
    }
  }
  return { helpers, editors: [...editors.values()], targets };
}

function editsFor(job: Job, model: Model): Pick<FixPlan, 'edits' | 'newFiles'> {
  const { helpers, editors, targets } = helpersFor(job, model);
  for (const increment of job.increments) {
    const { editor, dialect, use } = targets.get(increment.trace)!;
    rewriteIncrement(increment, use('shard'), editor, dialect);
  }
  for (const reader of job.readers) {
    const { editor, use } = targets.get(reader.trace)!;
    const { owner } = reader.term;
    const isFirstInFunction = job.readers.find((other) => other.term.owner === owner) === reader;
    if (!owner.isAsync && !isModuleBody(owner) && isFirstInFunction) editor.insert(owner.start, 'async ');
    rewriteReader(reader, use('total'), editor);
  }
  return {
    edits: editors.map((editor) => editor.finish()),
    newFiles: helpers.map((helper) => helperFile(helper, job.counter, job.shards)),
  };
}

function notesOn(job: Job, { document, flows }: Write, model: Model): string[] {
  const { counter, increments, readers, rate, shards } = job;
  const dialects = helpersFor(job, model).targets;
  const canSum = readers.every(({ trace }) => dialects.get(trace)!.dialect.has(trace.sdk?.aggregate));
  const extraReads = canSum ? Math.ceil(shards / SHARDS_PER_READ) : shards;
  const dollars = (extraReads * flows[0]!.config.prices.reads * 10).toLocaleString('en', {
    style: 'currency',
    currency: 'USD',
  });

  const moved = increments.flatMap((increment) => (increment.siblings ? [] : increment.flows));
  const staying = loadOf(document!.writes.flatMap((write) => write.flows).filter((flow) => !moved.includes(flow))).rate;
  const withSiblings = increments.filter((increment) => increment.siblings).map(({ trace }) => at(trace.site));
  const updates = increments.some(({ trace, siblings }) => trace.op === 'update' && !siblings);
  return [
    `${counter.label} goes from about ${rateText(rate)} on ${pathText(counter.path)} to about ${rateText(rate / shards)} on each of ${counted(shards, 'shard')}. The existing count stays in the parent and is added to theirs.`,
    `Read cost: each read of ${counter.label} takes ${canSum ? '' : 'up to '}${counted(extraReads, 'more document read')}${canSum ? ', by sum()' : ''}. That is ${dollars} per million.`,
    ...(withSiblings.length
      ? [
          `${withSiblings.join(', ')} also writes other fields, so each call there now makes two writes, one of them still on the parent.`,
        ]
      : []),
    ...(isOver(staying, document!.budget)
      ? [`The parent stays over budget, at about ${rateText(staying!)}, from its other fields.`]
      : []),
    ...(updates
      ? ['Incrementing a missing document no longer fails, and deleting a document leaves its shards behind.']
      : ['Deleting a document leaves its shards behind.']),
    ...(canSum && readers.some(({ trace }) => trace.sdk?.queuesOffline)
      ? ['sum() needs a connection: offline, reading the counter now fails.']
      : []),
    ...(model.skipped.length
      ? [`${counted(model.skipped.length, 'skipped file')} could not be searched for other readers and writers.`]
      : []),
  ];
}
