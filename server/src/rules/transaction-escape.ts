import { lookUpIn } from '../model/look-up';
import type { Model } from '../model/model';
import { collectionText, documentText } from '../model/trace/paths';
import type { Trace } from '../model/trace/traces';
import { departingTraces, writesAfterEscape } from '../model/transactions/departures';
import { enclosingTransactions, findingsAt, relatedAt, type RuleFinding } from './finding';

export function transactionEscape(model: Model): RuleFinding[] {
  return findingsAt(
    'transaction-escape',
    departingTraces(model, 'escape'),
    (own) => {
      const [first] = own;
      const isInHelper = first.site.call !== first.transaction!.leftAt.call;
      const writes = own.flatMap((trace) => writesAfterEscape(trace, lookUpIn(model)));
      return {
        severity: 'warning',
        message: `${whatHappens(first)} ${whatToDo(first, isInHelper)}`,
        related: [
          ...enclosingTransactions(own),
          ...(isInHelper ? [relatedAt(first.site, `The ${first.kind}`)] : []),
          ...writes.map((write) => relatedAt(write.site, 'A write that relies on it')),
        ],
      };
    },
    (trace) => trace.transaction!.leftAt,
  );
}

function whatHappens(trace: Trace): string {
  if (trace.kind === 'read') {
    return `This reads ${trace.query ? collectionText(trace.path) : documentText(trace.path)} without the transaction, so nothing stops it from changing before the commit.`;
  }
  const act =
    trace.kind === 'write'
      ? `writes ${documentText(trace.path)}`
      : trace.kind === 'commit'
        ? 'commits a batch'
        : 'runs another transaction';
  return `This ${act} outside the transaction around it, so it repeats on every retry and stays if the transaction fails.`;
}

function whatToDo(trace: Trace, isInHelper: boolean): string {
  if (trace.kind === 'read' && trace.query && trace.sdk?.side === 'client')
    return "A client's transaction cannot run a query, so keep what it checks in a document and read that by ID.";
  return `${isInHelper ? 'Pass the transaction to this helper' : 'Go through the transaction'}, or move the call out of the callback.`;
}
