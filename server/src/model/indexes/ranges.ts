import type { Composite, Override, Scope } from '../../facts/index-facts';
import { groupedBy, haveSameItems } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import { breakEvenOf, loadOf, type Load } from '../documents';
import { isOver, product, weakest } from '../rates/factors';
import type { Flow } from '../rates/flows';
import { collectionKey, collectionText } from '../trace/paths';
import type { Field, Path, WriteTrace } from '../trace/traces';
import { overrideFor, singleIndexesOf, type Collection, type Writer } from './collections';
import { dividerOf, fieldsByName, mayHold, parentsOf, rangeFactors, type Divider } from './spread';

/** The busiest end of one index, where all the writes of a rising value land. */
export interface Range extends Load {
  collection: Collection;
  field: string[];
  /** Undefined for an automatic index. Its ascending and its descending form get the same writes, and count as one. */
  entry: Composite | Override | undefined;
  scope: Scope;
  /** A document of the collection that the range belongs to. */
  path: Path;
  inflows: Inflow[];
  budget: number;
  isHot: boolean;
  breakEvenUsers: number | undefined;
}

/** A writer's flow, with its factors and its rate as they stand on one range. */
export interface Inflow extends Flow, Writer {
  /** A bulk load with nothing to spread it. It has no steady rate, but outruns any budget while it lasts. */
  isBurst: boolean;
  /** How many values a shard field ahead of the rising one has. */
  shards: number | undefined;
}

interface Hit extends Pick<Range, 'field' | 'entry' | 'scope'> {
  writer: Writer;
  ahead: Divider[];
}

/** By the first flow of a collection. An edit leaves the flows of most collections as they are. */
const kept = new WeakMap<Flow, { inputs: unknown[]; ranges: Range[] }>();

export function rangesOf(collection: Collection, isBulk: (trace: WriteTrace) => boolean): Range[] {
  const { writers, composites, overrides, isEnterprise } = collection;
  const flows = writers.map(({ flow }) => flow);
  if (!flows[0]) return [];
  const inputs = [
    isEnterprise,
    ...composites,
    ...overrides,
    ...flows,
    ...flows.map(({ linked }) => isBulk(linked.trace)),
  ];
  const known = kept.get(flows[0]);
  const ranges =
    known && haveSameItems(known.inputs, inputs) ? movedTo(collection, known.ranges) : findRanges(collection, isBulk);
  kept.set(flows[0], { inputs, ranges });
  return ranges;
}

function movedTo(collection: Collection, ranges: Range[]): Range[] {
  const writes = new Map(ranges.length ? collection.writers.map(({ flow, write }) => [flow, write]) : []);
  return ranges.map((range) => ({
    ...range,
    collection,
    inflows: range.inflows.map((inflow) => ({ ...inflow, write: writes.get(inflow.flow)! })),
  }));
}

function findRanges(collection: Collection, isBulk: (trace: WriteTrace) => boolean): Range[] {
  const rising = collection.writers.filter(({ flow }) => risingFields(flow.linked.trace).size);
  const hits = rising.flatMap((writer) => hitsOf(collection, writer));
  const keyOf = ({ field, entry, scope, writer }: Hit): string => {
    const { path } = writer.flow.linked.trace;
    const parent = scope === 'COLLECTION' ? collectionKey(path) : '';
    return `${entry?.kind} ${entry?.position} ${scope} ${parent} ${field.join('.')}`;
  };
  return groupedBy(hits, keyOf).flatMap((own) => {
    const inflows = own.flatMap((hit) => inflowOf(hit, isBulk) ?? []);
    return inflows.length ? [rangeOf(collection, own[0]!, inflows)] : [];
  });
}

export function busiestFirst(a: Range, b: Range): number {
  return Number(b.isHot) - Number(a.isHot) || (b.rate ?? -1) - (a.rate ?? -1);
}

/** A phrase to follow the field's name: `its automatic index in logs`. */
export function indexText({ collection, entry, scope, path }: Range): string {
  const owner = scope === 'COLLECTION' ? collectionText(path) : `all ${collection.id} collections`;
  if (entry?.kind === 'index')
    return `the (${entry.fields.map((one) => one.path.join('.')).join(', ')}) index of ${owner}`;
  return `its ${entry ? 'single-field' : 'automatic'} index in ${owner}`;
}

function hitsOf(collection: Collection, writer: Writer): Hit[] {
  const { trace } = writer.flow.linked;
  const rising = risingFields(trace);
  const parents = (scope: Scope): Divider[] => (scope === 'COLLECTION' ? parentsOf(writer.flow) : []);

  const singles = [...rising.values()].flatMap(({ path: field }) => {
    const ordered = singleIndexesOf(collection, field).filter(({ mode }) => mode !== 'CONTAINS');
    const entry = overrideFor(collection, field);
    const scopes = new Set(ordered.map(({ scope }) => scope));
    return [...scopes].map((scope) => ({ writer, field, entry, scope, ahead: parents(scope) }));
  });
  const composites = collection.composites.flatMap((entry) => {
    const { fields, scope } = entry;
    const position = fields.findIndex(({ path, mode }) => mode.endsWith('SCENDING') && rising.has(path.join('.')));
    if (position < 0 || !fields.every(({ path }) => mayHold(trace, path))) return [];
    const ahead = fields.slice(0, position).map((field) => dividerOf(collection, trace, field));
    return [{ writer, field: fields[position]!.path, entry, scope, ahead: [...parents(scope), ...ahead] }];
  });
  return [...singles, ...composites];
}

/** Each key of a map has an index of its own, and each client counts on its own. */
const risingFields = memoized((trace: WriteTrace): Map<string, Field> => {
  const rises = ({ path, traits, rewrites }: Field): boolean =>
    !!traits.rises &&
    !path.some((part) => part.includes('{}')) &&
    !(traits.rises === 'counter' && (rewrites || (trace.sdk?.side === 'client' && !trace.transaction)));
  return new Map([...fieldsByName(trace)].filter(([, field]) => rises(field)));
});

function inflowOf({ writer, ahead }: Hit, isBulk: (trace: WriteTrace) => boolean): Inflow | undefined {
  const { flow } = writer;
  const factors = rangeFactors(flow, ahead);
  if (!factors) return undefined;
  const rate = product(factors);
  const { trace, directive } = flow.linked;
  const isOneCollection = !trace.path.unknown && trace.path.segments.slice(0, -1).every(isConstant);
  const shard = ahead.findLast(({ spread }) => spread.kind === 'shard')?.spread;
  return {
    write: writer.write,
    flow,
    shards: shard?.kind === 'shard' ? shard.count : undefined,
    isBurst: !directive && isOneCollection && ahead.every(({ spread }) => spread.kind === 'few') && isBulk(trace),
    ...flow,
    factors,
    rate,
    basis: weakest(factors.map(({ basis }) => basis)),
    perUser: rate && factors.some((one) => one.growsWithUsers) ? rate / flow.config.traffic.activeUsers : 0,
  };
}

function isConstant({ kind }: Path['segments'][number]): boolean {
  return kind === 'constant';
}

function rangeOf(collection: Collection, { field, entry, scope }: Hit, inflows: Inflow[]): Range {
  inflows.sort((a, b) => (b.rate ?? -1) - (a.rate ?? -1));
  const { config, linked } = inflows[0]!;
  const budget = config.budgets.indexRange;
  const load = loadOf(inflows);
  // By default every user is taken to use every control at once, which no real sum of them comes near.
  const isOrdinary = !config.declared.includes('activeUsers');
  const counting = isOrdinary
    ? inflows.filter(({ runs }) => runs.factors.every(({ basis }) => basis !== 'assumed'))
    : inflows;
  return {
    collection,
    field,
    entry,
    scope,
    path: linked.trace.path,
    inflows,
    budget,
    isHot: isOver(load.rate, budget) && isOver(loadOf(counting).rate, budget),
    breakEvenUsers: breakEvenOf(inflows, budget),
    ...load,
  };
}
