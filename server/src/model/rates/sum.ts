import { enclosuresOf } from '../../facts/navigate';
import { append } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import type { Linked } from '../trace/link-traces';

/** A call, a decision or one of its arms, on the way from an origin to a write. */
interface Turn {
  key: unknown;
  isConditional: boolean;
}

interface Part {
  linked: Linked;
  amount: number;
}

/**
 * Adds up amounts. Of the conditional writes that one run may make side by side, such as like and unlike, only the
 * greatest counts.
 */
export function sumOnce<T extends { linked: Linked }>(items: T[], amountOf: (item: T) => number | undefined): number {
  if (items.length === 1) return amountOf(items[0]!) ?? 0;
  const byOrigin = new Map<string, Part[]>();
  for (const item of items) {
    const amount = amountOf(item);
    if (amount) append(byOrigin, item.linked.origin, { linked: item.linked, amount });
  }
  let sum = 0;
  for (const parts of byOrigin.values()) sum += totalFrom(parts, 0);
  return sum;
}

/** The parts have all taken the same turns before `depth`. */
function totalFrom(parts: Part[], depth: number): number {
  if (parts.length === 1) return parts[0]!.amount;
  const ways = parts.map(({ linked }) => turnsOf(linked));
  while (ways[0]![depth] && ways.every((way) => way[depth]?.key === ways[0]![depth]!.key)) depth++;

  let sum = 0;
  const onward = new Map<unknown, Part[]>();
  parts.forEach((part, index) => {
    const turn = ways[index]![depth];
    if (turn) append(onward, turn.key, part);
    else sum += part.amount;
  });
  let greatest = 0;
  for (const group of onward.values()) {
    const total = totalFrom(group, depth + 1);
    if (turnsOf(group[0]!.linked)[depth]!.isConditional) greatest = Math.max(greatest, total);
    else sum += total;
  }
  return sum + greatest;
}

const turnsOf = memoized(({ sites }: Linked): Turn[] => {
  const turns: Turn[] = [];
  for (const { call } of sites) {
    for (const one of enclosuresOf(call)) {
      if (one.kind !== 'branch') continue;
      // A `try` is always entered; only its `catch` is an alternative to it.
      turns.push(
        { key: one.decision, isConditional: one.decision.form !== 'try' },
        { key: one.arm, isConditional: true },
      );
    }
    turns.push({ key: call, isConditional: false });
  }
  return turns;
});
