import { receiverOf } from '../facts/navigate';
import type { Term } from '../facts/terms';
import type { Model } from '../model/model';
import { sitesFrom, type Site } from '../model/trace/traces';
import type { Transaction } from '../model/transactions/transaction';
import { relatedAt, type RuleFinding } from './finding';

interface Additions {
  fields: string[];
  writes: Site[];
}

export function transactionToIncrement({ transactions }: Model): RuleFinding[] {
  return transactions.flatMap((transaction): RuleFinding[] => {
    const { site, place, traces, reads, verdict } = transaction;
    const additions = additionsOf(transaction);
    if (!additions) return [];
    const fields = [...new Set(additions.fields)].map((field) => `"${field.replace(/\{[^}]*\}/g, '…')}"`).join(' and ');
    const message = (verdict.kind === 'only-adds' ? verdict.reads : reads.length)
      ? `This transaction only adds to ${fields}, yet it pays for a read and retries whenever two of them overlap. Use increment(), which needs neither.`
      : `This transaction reads nothing and only adds to ${fields}, so it has no conflict to detect. ${additions.writes.length > 1 ? 'Commit its writes as a batch' : 'Write the increment directly'}.`;
    const related = additions.writes.map((write) => relatedAt(write, 'The write'));
    const routes = traces.map((trace) => sitesFrom(trace, 0));
    return [
      { rule: 'transaction-to-increment', severity: 'warning', place, message, related, site, routes, transaction },
    ];
  });
}

function additionsOf(transaction: Transaction): Additions | undefined {
  const { verdict, writes } = transaction;
  if (verdict.kind === 'needed')
    return verdict.addsTo
      ? { fields: verdict.addsTo, writes: writes.map(({ site }) => site) }
      : loneIncrementIn(transaction);
  return {
    fields: verdict.writes.flatMap((write) => write.fields),
    writes: verdict.writes.map(({ call }) => ({ facts: verdict.facts, call })),
  };
}

/** A helper makes one increment with the transaction, and neither it nor the callback does anything else with it. */
function loneIncrementIn({ site, reads, writes }: Transaction): Additions | undefined {
  if (reads.length) return undefined;
  const traces = writes.flatMap(({ flows }) => flows.map(({ linked }) => linked.trace));
  const write = traces.find(({ transaction }) => transaction?.call === site.call);
  if (!write) return undefined;
  const { payload, transaction } = write;
  const fields = payload.fields.filter(({ transform }) => transform === 'increment').map(({ path }) => path.join('.'));
  const isSoleUse = (term: Term): boolean =>
    term.kind === 'name' &&
    term.variable?.references.length === 1 &&
    term.variable.definitions[0]?.value.kind === 'parameter';
  const [callback, helper, deeper] = transaction!.calls;
  const own = callback?.call.owner.parameters[0]?.variable?.references;
  const receiver = helper && receiverOf(helper.call);
  const isLone =
    own?.length === 1 &&
    !deeper &&
    !!receiver &&
    isSoleUse(receiver) &&
    !callback!.call.enclosure &&
    !helper.call.enclosure;
  return isLone && fields.length ? { fields, writes: [write.site] } : undefined;
}
