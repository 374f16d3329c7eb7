import type { Document } from '../model/documents';
import type { Range } from '../model/indexes/ranges';
import type { Model } from '../model/model';
import { pathText } from '../model/trace/paths';
import type { ReadTrace, WriteTrace } from '../model/trace/traces';
import type { Transaction } from '../model/transactions/transaction';
import type { RuleFinding } from '../rules/finding';
import type { RuleId } from '../workspace/config';
import { cached, memoized, memoizedByItems, once } from '../workspace/memo';
import { dirname } from '../workspace/paths';
import { attempt, type Rewrite } from './attempt';
import { bufferWrites } from './buffer-writes';
import { incrementedField } from './counter/counter';
import { exemptField } from './exempt-field';
import type { Fix, FixId } from './fix';
import { shardCounter } from './shard-counter/shard-counter';
import { shardTimestamp } from './shard-timestamp/shard-timestamp';
import { useAggregation } from './use-aggregation';
import { useAutoId } from './use-auto-id';
import { useBulkWriter } from './use-bulk-writer/use-bulk-writer';
import { useIncrementInPlace } from './use-increment/in-place';
import { useIncrement } from './use-increment/use-increment';
import { useTransactionForEscape, useTransactionForLostUpdate } from './use-transaction/use-transaction';

const REWRITES: Partial<Record<RuleId, (finding: RuleFinding, model: Model) => Rewrite[]>> = {
  'hot-document': ({ write }, model) => [shardCounter(write!, model), bufferWrites(write!, model)],
  'transaction-to-increment': ({ transaction }, model) => [useIncrement(transaction!, model)],
  'lost-update': ({ traces }, model) => [
    useIncrementInPlace(traces as WriteTrace[], model),
    useTransactionForLostUpdate(traces as WriteTrace[], model),
  ],
  'transaction-escape': ({ traces }, model) => [useTransactionForEscape(traces!, model)],
  'count-by-reading': ({ traces }, model) => [useAggregation(traces as ReadTrace[], model)],
  'unthrottled-bulk-write': ({ traces }, model) => [useBulkWriter(traces!, model)],
  'hot-index-range': ({ indexed }, model) => [exemptField(indexed!, model), shardTimestamp(indexed!, model)],
  'index-fanout': ({ indexed }, model) => [exemptField(indexed!, model)],
  'sequential-id': ({ traces }, model) => [useAutoId(traces as WriteTrace[], model)],
};

export function rewritesFor(finding: RuleFinding, model: Model): Rewrite[] {
  return REWRITES[finding.rule]?.(finding, model) ?? [];
}

/** A fix that is worked out, and so offered or refused, when it is first asked for. */
export interface Candidate {
  id: FixId;
  fix(): Fix;
  /** A fix's second form is listed only where it adds something to the first. */
  variants(): Fix[];
}

export function candidatesFor(finding: RuleFinding, model: Model): Candidate[] {
  const list = (): Candidate[] => rewritesFor(finding, model).map((rewrite) => candidateOf(rewrite, model));
  if (finding.rule === 'hot-index-range') return (sharedByWriters(finding.indexed!.ranges).candidates ??= list());
  const field = finding.rule === 'hot-document' && incrementedField(finding.write!);
  if (!field || finding.write!.sharing.kind === 'sharded') return list();
  // A counter's fix changes all of its writers, so those of one folder share it.
  const { place, path, document } = finding.write!;
  const known = counterFixesIn(model)(document!);
  const key = JSON.stringify([dirname(place.file), pathText(path), field]);
  return cached(known, key, list);
}

const sharedByWriters = memoizedByItems<Range, { candidates?: Candidate[] }>(() => ({}));
const counterFixesIn = memoized<Model, (document: Document) => Map<string, Candidate[]>>(() =>
  memoized(() => new Map()),
);

/** A transaction with no finding still gets an answer to "why not increment()?". */
export function fixesForTransaction(transaction: Transaction, model: Model): Fix[] {
  return [attempt(useIncrement(transaction, model), model.layout)];
}

function candidateOf(rewrite: Rewrite, { layout }: Model): Candidate {
  const fix = once(() => attempt(rewrite, layout));
  const variants = once(() => {
    const variant = fix().kind === 'offered' && rewrite.withRollUp && attempt(rewrite.withRollUp, layout);
    return variant && variant.title !== fix().title ? [variant] : [];
  });
  return { id: rewrite.id, fix, variants };
}
