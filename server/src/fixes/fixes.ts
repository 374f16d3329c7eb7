import type { Model } from '../model/model';
import type { Transaction } from '../model/transactions/transaction';
import type { RuleFinding } from '../rules/finding';
import { Refusal, type Fix, type FixId, type OfferedFix } from './fix';
import { SHARD_COUNTER_TITLE, shardCounter } from './shard-counter/shard-counter';
import { USE_INCREMENT_TITLE, useIncrement } from './use-increment/use-increment';

/** The fixes that a finding's rule has, each offered or refused. */
export function fixesFor({ rule, write, transaction }: RuleFinding, model: Model): Fix[] {
  if (rule === 'hot-document' && write)
    return [attempt('shard-counter', SHARD_COUNTER_TITLE, () => shardCounter(write, model))];
  return rule === 'transaction-to-increment' && transaction ? fixesForTransaction(transaction, model) : [];
}

/** A transaction with no finding still gets an answer to "why not increment()?". */
export function fixesForTransaction(transaction: Transaction, model: Model): Fix[] {
  return [attempt('use-increment', USE_INCREMENT_TITLE, () => useIncrement(transaction, model))];
}

function attempt(id: FixId, title: string, offer: () => OfferedFix): Fix {
  try {
    return offer();
  } catch (error) {
    if (error instanceof Refusal) return { kind: 'refused', id, title, reason: error.message };
    throw error;
  }
}
