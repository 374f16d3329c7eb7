import type { Model } from '../model/model';
import { collectionText } from '../model/trace/paths';
import type { Trace } from '../model/trace/traces';
import { departingTraces } from '../model/transactions/departures';
import { enclosingTransactions, findingsAt, relatedAt, type RuleFinding } from './finding';

export function transactionSideEffect(model: Model): RuleFinding[] {
  return findingsAt(
    'transaction-side-effect',
    departingTraces(model, 'side-effect'),
    (own) => {
      const [first] = own;
      const isInHelper = first.site.call !== first.transaction!.leftAt.call;
      return {
        severity: 'warning',
        message: `This call ${whatItDoes(first)} inside a transaction, whose callback runs again on every retry and may never commit. Return what it needs from the callback, and call it afterwards.`,
        related: [...enclosingTransactions(own), ...(isInHelper ? [relatedAt(first.site, 'The side effect')] : [])],
      };
    },
    (trace) => trace.transaction!.leftAt,
  );
}

function whatItDoes(trace: Trace): string {
  if (trace.kind === 'write') return `adds a document to ${collectionText(trace.path)}`;
  return trace.kind === 'outside' && trace.service !== 'setTimeout'
    ? `goes out through ${trace.service}`
    : 'sets a timeout';
}
