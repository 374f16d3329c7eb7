import { append } from '../../facts/builder';
import { enclosuresOf } from '../../facts/navigate';
import type { Branch } from '../../facts/terms';
import type { Linked } from '../trace/link-traces';

interface Part {
  sites: Linked['sites'];
  amount: number;
}

interface Node {
  amount: number;
  /** What happens whenever this does. */
  always?: Map<unknown, Node>;
  /** What happens on a condition. */
  sometimes?: Map<unknown, Node>;
}

/**
 * Adds up amounts. Of the conditional writes that one run may make side by side, such as like and unlike, only the
 * greatest counts.
 */
export function sumOnce<T extends { linked: Linked }>(items: T[], amountOf: (item: T) => number | undefined): number {
  const byOrigin = new Map<string, Part[]>();
  for (const item of items) {
    const amount = amountOf(item);
    if (amount) append(byOrigin, item.linked.origin, { sites: item.linked.sites, amount });
  }
  let sum = 0;
  for (const parts of byOrigin.values()) sum += parts.length === 1 ? parts[0]!.amount : total(treeOf(parts));
  return sum;
}

function treeOf(parts: Part[]): Node {
  const root = emptyNode();
  for (const { sites, amount } of parts) {
    let node = root;
    for (const { call } of sites) {
      for (const enclosure of enclosuresOf(call)) if (enclosure.kind === 'branch') node = inArm(node, enclosure);
      node = child((node.always ??= new Map()), call);
    }
    node.amount += amount;
  }
  return root;
}

/** A `try` is always entered; only its `catch` is an alternative to it. */
function inArm(node: Node, { decision, arm }: Branch): Node {
  const taken = child(decision.form === 'try' ? (node.always ??= new Map()) : (node.sometimes ??= new Map()), decision);
  return child((taken.sometimes ??= new Map()), arm);
}

function emptyNode(): Node {
  return { amount: 0, always: undefined, sometimes: undefined };
}

function child(children: Map<unknown, Node>, key: unknown): Node {
  let node = children.get(key);
  if (!node) children.set(key, (node = emptyNode()));
  return node;
}

function total({ amount, always, sometimes }: Node): number {
  let sum = amount;
  let greatest = 0;
  for (const node of always?.values() ?? []) sum += total(node);
  for (const node of sometimes?.values() ?? []) greatest = Math.max(greatest, total(node));
  return sum + greatest;
}
