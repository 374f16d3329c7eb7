import type { Model } from '../model/model';
import { placeOf, sitesFrom } from '../model/trace/traces';
import type { RuleFinding } from './finding';

export function transactionToIncrement({ transactions }: Model): RuleFinding[] {
  return transactions.flatMap((transaction): RuleFinding[] => {
    const { verdict, site, place, traces } = transaction;
    if (verdict.kind !== 'only-adds') return [];
    const fields = [...new Set(verdict.writes.flatMap((write) => write.fields))]
      .map((field) => `"${field.replace(/\{[^}]*\}/g, '…')}"`)
      .join(' and ');
    const message = verdict.reads
      ? `This transaction only adds to ${fields}, yet it pays for a read and retries whenever two of them overlap. Use increment(), which needs neither.`
      : `This transaction reads nothing and only adds to ${fields}, so it protects nothing. Write the increment directly.`;
    const related = verdict.writes.map(({ call }) => ({
      place: placeOf({ facts: verdict.facts, call }),
      message: 'The write',
    }));
    const routes = traces.map((trace) => sitesFrom(trace, 0));
    return [
      { rule: 'transaction-to-increment', severity: 'warning', place, message, related, site, routes, transaction },
    ];
  });
}
