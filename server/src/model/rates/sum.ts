import { enclosuresOf } from '../../facts/navigate';
import type { Branch } from '../../facts/terms';
import type { Linked } from '../trace/link-traces';

interface Node {
  amount: number;
  /** What happens whenever this does. */
  always: Map<unknown, Node>;
  /** What happens on a condition. */
  sometimes: Map<unknown, Node>;
}

/**
 * Adds up amounts. Of the conditional writes that one run may make side by side, such as like and unlike, only the
 * greatest counts.
 */
export function sumOnce<T extends { linked: Linked }>(items: T[], amountOf: (item: T) => number | undefined): number {
  if (items.length === 1) return amountOf(items[0]!) ?? 0;
  const root = emptyNode();
  for (const item of items) {
    const amount = amountOf(item);
    if (!amount) continue;
    let node = child(root.always, item.linked.origin);
    for (const { call } of item.linked.sites) {
      for (const enclosure of enclosuresOf(call)) if (enclosure.kind === 'branch') node = inArm(node, enclosure);
      node = child(node.always, call);
    }
    node.amount += amount;
  }
  return total(root);
}

/** A `try` is always entered; only its `catch` is an alternative to it. */
function inArm(node: Node, { decision, arm }: Branch): Node {
  const taken = child(decision.form === 'try' ? node.always : node.sometimes, decision);
  return child(taken.sometimes, arm);
}

function emptyNode(): Node {
  return { amount: 0, always: new Map(), sometimes: new Map() };
}

function child(children: Map<unknown, Node>, key: unknown): Node {
  let node = children.get(key);
  if (!node) children.set(key, (node = emptyNode()));
  return node;
}

function total({ amount, always, sometimes }: Node): number {
  let sum = amount;
  let greatest = 0;
  for (const node of always.values()) sum += total(node);
  for (const node of sometimes.values()) greatest = Math.max(greatest, total(node));
  return sum + greatest;
}
