import { append } from '../../workspace/lists';

/** Puts each item after its callers. In a cycle, the one that is called from outside comes first. */
export function callersFirst<T>(items: T[], callersOf: (item: T) => T[]): T[] {
  const callees = new Map<T, T[]>();
  const outermost = items.filter((item) => {
    const callers = callersOf(item).filter((caller) => caller !== item);
    for (const caller of callers) append(callees, caller, item);
    return !callers.length;
  });

  // Depth first, without recursion, since a chain of imports may be thousands long.
  const waiting = new Set(items);
  const finished: T[] = [];
  const path: T[] = [];
  const enter = (item: T): unknown => waiting.delete(item) && path.push(item);
  for (const start of [...outermost, ...items]) {
    for (enter(start); path.length;) {
      const callee = callees.get(path.at(-1)!)?.pop();
      if (callee) enter(callee);
      else finished.push(path.pop()!);
    }
  }
  return finished.reverse();
}
