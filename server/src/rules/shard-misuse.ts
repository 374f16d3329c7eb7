import { append } from '../facts/builder';
import { contains } from '../facts/navigate';
import type { Access } from '../facts/security-rules';
import { usesOf } from '../model/document-uses';
import type { Write } from '../model/documents';
import type { Model } from '../model/model';
import { onwardFrom } from '../model/onward';
import { counted, rateText, shardsNeeded } from '../model/rates/factors';
import { allowsOn, rulesFor } from '../model/security';
import { collectionId, collectionsKey, collectionText, hasKnownCollections, mayOverlap } from '../model/trace/paths';
import { sitesFrom, type Path, type ReadTrace, type WriteTrace } from '../model/trace/traces';
import { basename } from '../workspace/paths';
import { findingsAt, relatedAt, type RuleFinding, type Wording } from './finding';

/** The writers and readers of one counter's shards. */
interface Shards {
  path: Path;
  writes: Write[];
  reads: ReadTrace[];
}

/** Where the Distributed Counter extension keeps its shards. Its worker moves them into the parent. */
const EXTENSION_SHARDS = '_counter_shards_';
/** This many times the shards that a rate needs is more than room to grow. */
const FAR_MORE = 10;

export function shardMisuse(model: Model): RuleFinding[] {
  const faults = new Map<ReadTrace | WriteTrace, Wording>();
  for (const shards of shardsIn(model))
    for (const find of [tooMany, missed, usedAsSequence, denied])
      for (const [trace, wording] of find(shards, model)) faults.set(trace, wording);
  return findingsAt('shard-misuse', [...faults.keys()], ([trace]) => faults.get(trace));
}

type Fault = [ReadTrace | WriteTrace, Wording];

function shardsIn({ writes, reads }: Model): Shards[] {
  const groups = new Map<string, Write[]>();
  for (const write of writes) {
    const { path, isEcho } = write;
    const isShard = path.segments.at(-1)?.kind === 'shard' || collectionId(path) === EXTENSION_SHARDS;
    if (!isEcho && isShard && hasKnownCollections(path) && incremented(write).length)
      append(groups, collectionsKey(path), write);
  }
  return [...groups.values()].map((own) => {
    const { path } = own[0]!;
    const isOfShards = (read: ReadTrace): boolean =>
      read.mode !== 'trigger' && collectionId(read.path) === collectionId(path) && mayOverlap(read.path, path);
    return { path, writes: own, reads: reads.filter(isOfShards) };
  });
}

function traceOf({ flows }: Write): WriteTrace {
  return flows[0]!.linked.trace;
}

function incremented(write: Write): string[] {
  return traceOf(write).payload.fields.flatMap((field) =>
    field.transform === 'increment' ? [field.path.join('.')] : [],
  );
}

function usedAsSequence({ path, writes, reads }: Shards, { writeTraces }: Model): Fault[] {
  return reads.flatMap((read): Fault[] => {
    const counts =
      read.mode === 'aggregate'
        ? [read.site.call]
        : usesOf(read).flatMap((use) => (use.kind === 'field' ? [use.term] : []));
    const onward = onwardFrom(counts, read.route);
    const start = read.route.hops[read.route.entry.index]!.fn;
    const takesNumber = writes.some(({ flows }) =>
      flows.some(({ linked: { trace } }) => trace.route.hops.some((hop) => hop.fn === start)),
    );
    const isNumbered = ({ site: { call }, op, payload, sdk, through, path: written }: WriteTrace): boolean => {
      if (
        !onward.has(call) ||
        op === 'update' ||
        op === 'delete' ||
        payload.merges ||
        collectionId(written) === collectionId(path)
      )
        return false;
      return takesNumber || onward.has(through || sdk?.style === 'functions' ? call.args[0]! : call.callee);
    };
    const user = writeTraces.find(isNumbered);
    const message = `The sum of ${collectionText(path)} is used as a sequence number, but two callers at once can get the same sum. Take the number from one document in a transaction, or use an automatic ID.`;
    return user
      ? [[read, { severity: 'warning', message, related: [relatedAt(user.site, 'The number is used here')] }]]
      : [];
  });
}

/** Reads of the parent's own field while nothing moves the shards into it, and reads of too few shards. */
function missed({ path, writes, reads: shardReads }: Shards, { reads, writeTraces }: Model): Fault[] {
  const name = collectionId(path)!;
  const parent = { ...path, segments: path.segments.slice(0, -2) };
  const isOfParent = (other: Path): boolean => parent.segments.length > 0 && mayOverlap(other, parent);
  const own = /^(.+?)[_-]?shards$/i.exec(name)?.[1];
  const isCounter = (field: string): boolean =>
    field === own || (!own && writes.some((write) => incremented(write).includes(field)));
  const isKeptUp =
    name === EXTENSION_SHARDS ||
    writeTraces.some(
      ({ path: written, payload, op }) =>
        isOfParent(written) &&
        (op === 'update' || payload.merges) &&
        payload.fields.some((field) => isCounter(field.path.join('.'))),
    );
  const addsShards = ({ site }: ReadTrace): boolean =>
    shardReads.some((read) =>
      sitesFrom(read, 0).some(({ facts, call }) => facts === site.facts && contains(site.call.owner, call)),
    );
  const readsField = (read: ReadTrace): boolean =>
    !!read.query?.fields.some(isCounter) ||
    usesOf(read).some(({ steps }) => isCounter(steps.map((step) => step.name).join('.')));
  const frozen = isKeptUp
    ? []
    : reads.filter(
        (read) => hasKnownCollections(read.path) && isOfParent(read.path) && !addsShards(read) && readsField(read),
      );

  const byId = shardReads.filter(
    (read) => !read.query && ['constant', 'shard'].includes(read.path.segments.at(-1)!.kind) && !read.transaction,
  );
  const isPartial = byId.length === shardReads.length && byId.length < (writes[0]!.sharing.shards ?? 0);
  const related = writes.map((write) => relatedAt(write.site, 'The increments go here'));
  const fault = (what: string): Wording => ({
    severity: 'warning',
    message: `This reads ${what}, but the increments are spread over ${collectionText(path)}, so it misses most of the count. Add up all the shards, or roll them up into the parent.`,
    related,
  });
  return [
    ...frozen.map((read): Fault => [read, fault("the parent's own field")]),
    ...(isPartial ? byId : []).map((read): Fault => [read, fault('one shard')]),
  ];
}

function denied({ path, writes, reads }: Shards, { layout }: Model): Fault[] {
  const all = rulesFor(layout, path);
  const needs: [ReadTrace | WriteTrace, Access[]][] = [
    ...reads.map((read): [ReadTrace, Access[]] => [read, [read.query ? 'list' : 'get']]),
    ...writes.map((write): [WriteTrace, Access[]] => [
      traceOf(write),
      collectionId(path) === EXTENSION_SHARDS ? ['create'] : ['update'],
    ]),
  ];
  return needs.flatMap(([trace, accesses]): Fault[] => {
    const lacking = accesses.find((access) =>
      all.every((rules) => rules.isWhole && !allowsOn(rules, trace.path, access).length),
    );
    if (!all[0] || !lacking || trace.sdk?.side !== 'client') return [];
    const message = `No rule in ${basename(all[0].file.path)} allows ${lacking} on ${collectionText(path)}, so this fails with permission-denied. Rules on a document do not cover its subcollections: add a match for the shards.`;
    return [[trace, { severity: 'error', message }]];
  });
}

function tooMany({ path, writes }: Shards): Fault[] {
  const [write] = writes as [Write];
  const {
    document,
    sharing: { shards },
  } = write;
  if (
    !shards ||
    document?.rate === undefined ||
    document.isLowerBound ||
    !['declared', 'measured'].includes(document.basis)
  )
    return [];
  const rate = document.rate * shards;
  const needed = shardsNeeded(rate, document.budget);
  const message = `${collectionText(path)} has ${counted(shards, 'shard')} for ${rateText(rate)} (${document.basis}), which needs ${needed}, and a reader that downloads them pays for each. Write to fewer, and keep adding up all that exist.`;
  return shards > FAR_MORE * needed ? [[traceOf(write), { severity: 'warning', message }]] : [];
}
