import type { Model } from '../../model/model';
import type { Trace, WriteTrace } from '../../model/trace/traces';
import { attempt, type Rewrite } from '../attempt';
import { Refusal } from '../fix';
import { useIncrementInPlace } from '../use-increment/in-place';
import { routeEscape } from './route-escape';
import { wrapInTransaction } from './wrap-in-transaction';

const BASE = { id: 'use-transaction', changesLayout: false } as const;

export function useTransactionForEscape([trace]: Trace[], model: Model): Rewrite {
  return { ...BASE, title: 'Go through the transaction', apply: (changes) => routeEscape(trace!, model, changes) };
}

export function useTransactionForLostUpdate(traces: WriteTrace[], model: Model): Rewrite {
  return {
    ...BASE,
    title: 'Read and write in one transaction',
    apply(changes) {
      if (attempt(useIncrementInPlace(traces, model), model.layout).kind === 'offered')
        throw new Refusal('A transaction would decide nothing here. use-increment does the same without one.');
      return wrapInTransaction(traces[0]!, model, changes);
    },
  };
}
