import type { Document, Load } from '../model/documents';
import { rateText } from '../model/rates/factors';
import type { Contention } from '../model/transactions/transaction';

export function loadText({ rate, isLowerBound }: Load): string {
  return rate === undefined ? 'rate unknown' : `${isLowerBound ? 'at least ' : '~'}${rateText(rate)}`;
}

/** Where a document or an index range stands against its budget. */
export function budgetText({ isHot, breakEvenUsers }: Pick<Document, 'isHot' | 'breakEvenUsers'>): string {
  const users = breakEvenUsers?.toLocaleString('en');
  if (isHot) return breakEvenUsers ? `over budget from ${users} users` : 'over budget';
  return breakEvenUsers ? `within budget up to ${users} users` : 'within budget';
}

export function contentionText({ mode, value }: Contention): string {
  const percent = value < 0.01 ? 'under 1%' : `${Math.round(value * 100).toLocaleString('en')}%`;
  return mode === 'optimistic' ? `${percent} of attempts conflict` : `lock load ${percent}`;
}
