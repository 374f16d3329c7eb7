import { contains, loopsAround, sourcesOf, throughNames } from '../facts/navigate';
import type { Access } from '../facts/security-rules';
import type { Call } from '../facts/terms';
import { usesOf } from '../model/document-uses';
import type { Write } from '../model/documents';
import { lookUpIn } from '../model/look-up';
import type { Model } from '../model/model';
import { onwardFrom } from '../model/onward';
import { counted, rateText, shardsNeeded } from '../model/rates/factors';
import { allowsOn, rulesFor } from '../model/security';
import { collectionId, collectionsKey, collectionText, hasKnownCollections, mayOverlap } from '../model/trace/paths';
import { replacesDocument, sitesFrom, type Path, type ReadTrace, type WriteTrace } from '../model/trace/traces';
import { groupedBy } from '../workspace/lists';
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
    for (const find of [tooMany, parentOnly, someShardsOnly, usedAsSequence, denied])
      for (const [trace, wording] of find(shards, model)) faults.set(trace, wording);
  return findingsAt('shard-misuse', [...faults.keys()], ([trace]) => faults.get(trace));
}

type Fault = [ReadTrace | WriteTrace, Wording];

function shardsIn(model: Model): Shards[] {
  const toShards = model.writes.filter((write) => {
    const { path, isEcho } = write;
    const isShard = path.segments.at(-1)?.kind === 'shard' || collectionId(path) === EXTENSION_SHARDS;
    return !isEcho && isShard && hasKnownCollections(path) && incremented(write).length > 0;
  });
  return groupedBy(toShards, ({ path }) => collectionsKey(path)).map((own) => {
    const { path } = own[0]!;
    const isOfShards = (read: ReadTrace): boolean =>
      read.mode !== 'trigger' && collectionId(read.path) === collectionId(path);
    return { path, writes: own, reads: lookUpIn(model).readsOf(path).filter(isOfShards) };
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
    const onward = onwardFrom(counts, read.route.hops);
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

/** Reads of the parent's own field, while nothing moves the shards into it. */
function parentOnly(shards: Shards, { reads, writeTraces }: Model): Fault[] {
  const { path, writes } = shards;
  const name = collectionId(path)!;
  const parent = { ...path, segments: path.segments.slice(0, -2) };
  if (name === EXTENSION_SHARDS || !parent.segments.length) return [];
  // In `likesShards`, a field called `count` stands for the parent's `likes`.
  const named = /^(.+?)[_-]?shards$/i.exec(name)?.slice(1) ?? [];
  const fields = [...named, ...writes.flatMap(incremented).filter((field) => field !== 'count' || !named.length)];
  const keepsUp = ({ path: written, payload, op }: WriteTrace): boolean =>
    mayOverlap(written, parent) &&
    (op === 'update' || payload.merges) &&
    payload.fields.some((field) => fields.includes(field.path.join('.')));
  if (writeTraces.some(keepsUp)) return [];

  const addsShards = ({ site }: ReadTrace): boolean =>
    shards.reads.some((read) =>
      sitesFrom(read, 0).some(({ facts, call }) => facts === site.facts && contains(site.call.owner, call)),
    );
  return reads
    .filter(
      (read) =>
        hasKnownCollections(read.path) && mayOverlap(read.path, parent) && !addsShards(read) && takes(read, fields),
    )
    .map((read) => [read, misses("the parent's own field", shards)]);
}

/** Reads by ID, in a loop or under a limit, that together cover fewer shards than there are. */
function someShardsOnly(shards: Shards): Fault[] {
  const count = shards.writes[0]!.sharing.shards ?? 0;
  const byCall = new Map(shards.reads.filter((read) => !read.transaction).map((read) => [read.site.call, read]));
  const readers = [...byCall.values()].filter((read) => takes(read, shards.writes.flatMap(incremented)));
  const byId = readers.filter(
    ({ query, path }) => !query && ['constant', 'shard'].includes(path.segments.at(-1)!.kind),
  );
  const isPartial = (read: ReadTrace): boolean =>
    (byId.includes(read) ? byId.length : (boundOf(read) ?? Infinity)) < count;
  return readers.filter(isPartial).map((read) => [read, misses(`fewer than the ${count} shards`, shards)]);
}

/** The number in `limit(5)`, or in the `i < 5` of the loop around a read. */
function boundOf({ query, site: { call } }: ReadTrace): number | undefined {
  const loop = loopsAround(call).at(-1);
  const limit = [...sourcesOf([call])].find((term): term is Call => term.kind === 'call' && term.name === 'limit');
  const isPaged = !!query && !!loop;
  const inLoop = loop?.test?.kind === 'operation' && loop.test.operator === '<' ? loop.test.operands[1] : undefined;
  const bound = isPaged ? undefined : query ? limit?.args[0] : inLoop;
  const value = bound && throughNames(bound);
  return value?.kind === 'literal' && typeof value.value === 'number' ? value.value : undefined;
}

function takes(read: ReadTrace, fields: string[]): boolean {
  const used = usesOf(read).map(({ steps }) => steps.map((step) => step.name).join('.'));
  return [...used, ...(read.query?.fields ?? [])].some((field) => fields.includes(field));
}

function misses(what: string, { path, writes }: Shards): Wording {
  return {
    severity: 'warning',
    message: `This reads ${what}, but the increments are spread over all of ${collectionText(path)}, so its count is too low. Add up every shard, or roll them up into the parent.`,
    related: writes.map((write) => relatedAt(write.site, 'The increments go here')),
  };
}

function denied({ path, writes, reads }: Shards, { layout, writeTraces }: Model): Fault[] {
  const all = rulesFor(layout, path);
  const increments = writes.map(traceOf);
  const areMadeElsewhere = writeTraces.some((write) => mayOverlap(write.path, path) && replacesDocument(write));
  const needsOf = (trace: ReadTrace | WriteTrace): Access[] =>
    trace.kind === 'read'
      ? [trace.query ? 'list' : 'get']
      : trace.op === 'set' && !areMadeElsewhere
        ? ['create', 'update']
        : ['update'];
  const isDenied = (access: Access, trace: ReadTrace | WriteTrace): boolean =>
    all.every((rules) => rules.isWhole && !allowsOn(rules, trace.path, access).length);

  return [...reads, ...increments].flatMap((trace): Fault[] => {
    const lacking = needsOf(trace).find((access) => isDenied(access, trace));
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
