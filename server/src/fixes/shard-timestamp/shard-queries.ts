import { outerSpan } from '../../facts/navigate';
import type { Call } from '../../facts/terms';
import type { QueryTrace } from '../../model/indexes/collections';
import { isKnown } from '../../model/indexes/queries';
import type { Model } from '../../model/model';
import type { Clause } from '../../model/trace/describe-query';
import type { Site } from '../../model/trace/traces';
import type { Indexed } from '../../rules/finding';
import { haveSameItems } from '../../workspace/lists';
import type { ChangeSet } from '../code/change-set';
import { Dialect } from '../code/dialect';
import { quoted } from '../code/style';
import { Refusal } from '../fix';
import { knownQueriesOn, namesOf } from '../index-change';
import { at } from '../places';
import { MAX_ALTERNATIVES, SHARD } from './shard-field';

/** A query, and the clause that the shard filter goes beside, so that it applies exactly when that clause does. */
export interface ShardedQuery {
  trace: QueryTrace;
  anchor: Clause & { site: Site };
}

const LIST_BUILDERS = new Set(['query', 'push', 'unshift']);

/** The queries that need a shard filter. It refuses if one of them cannot take it, or would get it twice. */
export function findQueries({ collection, fields }: Indexed, count: number, model: Model): ShardedQuery[] {
  const isOnField = ({ field }: Clause): boolean => fields.some((path) => haveSameItems(path, field));
  const traces = [...new Set(fields.flatMap((path) => knownQueriesOn(path, collection, model)))]
    .filter(({ query }) => !query.clauses.some(({ field }) => field[0] === SHARD))
    .sort((a, b) => a.query.clauses.filter(isOnField).length - b.query.clauses.filter(isOnField).length);

  const anchors = new Set<Call | undefined>();
  const found = traces.map((trace): ShardedQuery => {
    if (!collection.queries.includes(trace))
      throw new Refusal(`The query at ${at(trace.site)} may read the same ${collection.id} from another project.`);
    checkTakesFilter(trace, count);
    const own = trace.query.clauses.filter(isOnField);
    const candidates = own.filter((clause) => canAnchor(clause, trace) && (!clause.isOptional || own.length === 1));
    const anchor = candidates.find(({ site }) => anchors.has(site?.call)) ?? candidates[0];
    if (!anchor?.site)
      throw new Refusal(
        `The query at ${at(trace.site)} has no fixed filter or order on ${namesOf(fields)} that a shard filter could go beside.`,
      );
    anchors.add(anchor.site.call);
    return { trace, anchor: { ...anchor, site: anchor.site } };
  });

  for (const trace of model.indexes.queries) {
    const hit = trace.query.clauses.filter(({ site }) => site && anchors.has(site.call));
    if (hit.length > Number(traces.includes(trace)))
      throw new Refusal(
        `${at(hit[0]!.site!)} builds other queries too, which must not get the shard filter from it. Give this one its own.`,
      );
  }
  return found;
}

export function addFilters(queries: ShardedQuery[], count: number, changes: ChangeSet): void {
  const values = Array.from({ length: count }, (_, index) => index).join(', ');
  for (const { trace, anchor } of new Map(queries.map((one) => [one.anchor.site.call, one])).values()) {
    const { facts, call } = anchor.site;
    const editor = changes.source(facts);
    const args = `(${quoted(SHARD, editor.style)}, ${quoted('in', editor.style)}, [${values}])`;
    const start = isChained(call, trace) ? call.nameSpan.start : outerSpan(call).start;
    const before = editor.file.text.slice(editor.file.lineStart(editor.file.position(start).line), start);
    const lineBreak = /^[ \t]*\.?$/.test(before) ? editor.style.newline + before : undefined;
    if (isChained(call, trace)) editor.insert(start, `where${args}${lineBreak?.endsWith('.') ? lineBreak : '.'}`);
    else {
      const where = new Dialect(editor, { ...trace, site: anchor.site }, changes.layout.packages).sdkFunction('where');
      editor.insert(start, `${where}${args},${lineBreak ?? ' '}`);
    }
  }
}

function checkTakesFilter({ site, query: { clauses } }: QueryTrace, count: number): void {
  const refuse = (cause: string): Refusal => new Refusal(`The query at ${at(site)} ${cause}.`);
  if (!clauses.every(isKnown)) throw refuse('has a clause that cannot be worked out, so neither can its new index');
  if (clauses.some(({ isNested }) => isNested))
    throw refuse('combines filters, which a shard filter cannot simply join');
  if (clauses.some(({ operator }) => operator === 'not-in'))
    throw refuse('uses not-in, which cannot be combined with in');
  if (clauses.some(({ kind }) => kind === 'nearest')) throw refuse('is a vector search');
  if (clauses.some(({ alternatives }) => alternatives === undefined))
    throw refuse(
      `filters by a list of unknown length, which times ${count} shards may pass the ${MAX_ALTERNATIVES} alternatives that a query takes`,
    );
  const alternatives = clauses.reduce((product, clause) => product * clause.alternatives!, 1);
  if (alternatives * count > MAX_ALTERNATIVES)
    throw refuse(
      `would have ${alternatives * count} alternatives with ${count} shards, and a query takes ${MAX_ALTERNATIVES}`,
    );
}

function canAnchor({ kind, site }: Clause, trace: QueryTrace): boolean {
  if (!site || kind === 'aggregate') return false;
  const { parent } = site.call;
  const isInList = parent?.kind === 'list' || (parent?.kind === 'call' && LIST_BUILDERS.has(parent.name ?? ''));
  return isInList || isChained(site.call, trace);
}

function isChained({ callee }: Call, { sdk }: QueryTrace): boolean {
  return callee.kind === 'member' && sdk?.style !== 'functions';
}
