import { enclosuresOf } from '../../facts/navigate';
import type { Linked } from '../trace/link-traces';

interface Node {
  amount: number;
  /** Calls and decisions that all happen. */
  children: Map<unknown, Node>;
  /** The children are the arms of a decision, of which one happens. */
  isDecision: boolean;
}

/** Adds up amounts, counting the exclusive branches of one run (like, unlike) once, at the greatest. */
export function sumOnce<T extends { linked: Linked }>(items: T[], amountOf: (item: T) => number | undefined): number {
  if (items.length === 1) return amountOf(items[0]!) ?? 0;
  const root = node(false);
  for (const item of items) {
    let at = child(root, item.linked.origin, false);
    for (const { call } of item.linked.sites) {
      for (const enclosure of enclosuresOf(call)) {
        if (enclosure.kind === 'branch') at = child(child(at, enclosure.decision, true), enclosure.arm, false);
      }
      at = child(at, call, false);
    }
    at.amount += amountOf(item) ?? 0;
  }
  return total(root);
}

function node(isDecision: boolean): Node {
  return { amount: 0, children: new Map(), isDecision };
}

function child(parent: Node, key: unknown, isDecision: boolean): Node {
  if (!parent.children.has(key)) parent.children.set(key, node(isDecision));
  return parent.children.get(key)!;
}

function total({ amount, children, isDecision }: Node): number {
  const totals = [...children.values()].map(total);
  return amount + (isDecision ? Math.max(...totals) : totals.reduce((a, b) => a + b, 0));
}
