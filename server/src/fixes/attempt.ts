import type { Layout } from '../workspace/layout';
import { ChangeSet } from './code/change-set';
import { Refusal, type Advice, type Fix, type FixId } from './fix';

/** One way to fix one finding. */
export interface Rewrite {
  id: FixId;
  title: string;
  changesLayout: boolean;
  variant?: 'roll-up';
  withRollUp?: Rewrite;
  /** Throws a Refusal where the program's results would change. */
  apply(changes: ChangeSet): Advice;
}

/** Works the whole fix out, so that one which is offered is known to apply and to parse. */
export function attempt(rewrite: Rewrite, layout: Layout): Fix {
  const { id, changesLayout, variant } = rewrite;
  try {
    const changes = new ChangeSet(layout);
    const { title = rewrite.title, notes, steps = [], undo } = rewrite.apply(changes);
    const plan = { ...changes.finish(), notes, steps, undo };
    return { kind: 'offered', id, title, changesLayout, variant, plan: () => plan };
  } catch (error) {
    // One fix's fault must not end a scan, which lists the fixes of every finding.
    const reason =
      error instanceof Refusal ? error.message : `Firebreak failed while working out this fix: ${String(error)}`;
    return { kind: 'refused', id, title: rewrite.title, variant, reason };
  }
}
