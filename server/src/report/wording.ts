import { loadOf, type Document, type Load } from '../model/documents';
import { isOver, rateText, type Basis } from '../model/rates/factors';
import type { Flow } from '../model/rates/flows';
import type { Contention } from '../model/transactions/transaction';

export function loadText({ rate, isLowerBound }: Load): string {
  return rate === undefined ? 'rate unknown' : `${isLowerBound ? 'at least ' : '~'}${rateText(rate)}`;
}

/** Where a document or an index range stands against its budget. */
export function budgetText({
  isHot,
  breakEvenUsers,
  rate,
  budget,
}: Pick<Document, 'isHot' | 'breakEvenUsers' | 'rate' | 'budget'>): string {
  const users = breakEvenUsers?.toLocaleString('en');
  if (isHot) return breakEvenUsers ? `over budget from ${users} users` : 'over budget';
  if (isOver(rate, budget)) return 'over budget only if all its writers peak at once';
  return breakEvenUsers ? `within budget up to ${users} users` : 'within budget';
}

export function contentionText({ mode, value }: Contention): string {
  const percent = percentText(value);
  return mode === 'optimistic' ? `${percent} of attempts conflict` : `lock load ${percent}`;
}

/** A measured rate comes with its date, and with the estimate that it replaced. */
export function basisText(basis: Basis, flows: Flow[], measure: 'rate' | 'total' = 'rate'): string {
  const date = flows.find((flow) => flow.measured)?.measured!.date;
  if (basis !== 'measured' || !date) return basis;
  const estimate = loadOf(estimatesOf(flows), measure);
  return `measured ${date}; ${estimate.rate === undefined ? 'no estimate' : `estimate ${loadText(estimate)}`}`;
}

export function estimatesOf(flows: Flow[]): Flow[] {
  return flows.map((flow) => flow.measured?.estimate ?? flow);
}

export function errorsText(errors: Record<string, number>): string[] {
  return Object.entries(errors).map(([code, count]) => `${count.toLocaleString('en')} ${code}`);
}

export function percentText(share: number): string {
  return share < 0.01 ? 'under 1%' : `${Math.round(share * 100).toLocaleString('en')}%`;
}

export function whyUnknown([flow]: Flow[]): string {
  return flow!.factors.find((factor) => factor.value === undefined)?.text ?? flow!.sharing.why;
}

export function timeText(milliseconds: number): string {
  return `${new Date(milliseconds).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
