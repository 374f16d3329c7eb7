// What the rules for a hot document and a hot index range have in common.
import type { Document, Load } from '../model/documents';
import { counted, isOver, rateText } from '../model/rates/factors';

/** A writer that gives this much of a hot document's rate is reported even if it is within budget alone. */
const LARGE_SHARE = 0.25;

/** Each finding lists the busiest of the other writers. All of them would make a report grow with their square. */
export const MAX_OTHER_WRITERS = 50;

export function culpritsAmong<T extends Pick<Load, 'rate'>>(
  writes: T[],
  { rate, budget }: Pick<Document, 'rate' | 'budget'>,
): T[] {
  const large = writes.filter(
    (write) => isOver(write.rate, budget) || (write.rate !== undefined && !isOver(rate! * LARGE_SHARE, write.rate)),
  );
  return large.length ? large : [writes.reduce((a, b) => ((b.rate ?? 0) > (a.rate ?? 0) ? b : a))];
}

/** `users` is the number that the load rests on, if it does. */
export function overloadText(
  { rate, basis, isLowerBound }: Load,
  users: number | undefined,
  { budget, breakEvenUsers }: Pick<Document, 'budget' | 'breakEvenUsers'>,
): string {
  const at = users ? ` at ${counted(users, 'active user')}` : '';
  const from = users && breakEvenUsers ? ` from ${counted(breakEvenUsers, 'user')}` : '';
  return `${isLowerBound ? 'at least' : 'about'} ${rateText(rate!)}${at} (${basis}), over its budget of ${rateText(budget)}${from}`;
}
