import { contains } from '../../facts/navigate';
import type { Model } from '../../model/model';
import { allowsOn } from '../../model/security';
import type { Transaction } from '../../model/transactions/transaction';
import type { OnlyAdds } from '../../model/transactions/verdict';
import { basename } from '../../workspace/paths';
import type { Rewrite } from '../attempt';
import type { ChangeSet } from '../code/change-set';
import { Dialect } from '../code/dialect';
import { mentions } from '../code/syntax';
import { Refusal, type Advice } from '../fix';
import { wholeRulesFor } from '../security';
import { checkCanBeTransforms, COUNTS_TWICE } from './check-sums';
import { replaceTransaction } from './replace-transaction';

export function useIncrement(transaction: Transaction, model: Model): Rewrite {
  const title = 'Use increment() instead of the transaction';
  return {
    id: 'use-increment',
    title,
    changesLayout: false,
    apply: (changes) => forTransaction(transaction, model, changes),
  };
}

function forTransaction(transaction: Transaction, model: Model, changes: ChangeSet): Advice {
  const { verdict, site, traces } = transaction;
  if (verdict.kind === 'needed') throw new Refusal(verdict.reason);
  if (verdict.facts !== site.facts || !contains(site.call, verdict.callback))
    throw new Refusal('The callback is defined elsewhere, and may have other users. Write it inside the call first.');
  const editor = changes.source(site.facts);
  const body = editor.file.slice(verdict.callback);
  if (!verdict.callback.isArrow && verdict.kept.length && (mentions(body, 'this') || mentions(body, 'arguments')))
    throw new Refusal('The callback has a "this" of its own. Make it an arrow function first.');

  const dialect = new Dialect(editor, traces[0]!, changes.layout.packages);
  const sums = verdict.writes.flatMap((write) => write.sums);
  checkCanBeTransforms(sums, editor);
  if (verdict.whenMissing && dialect.sdk.side === 'client') checkNotFoundSurvives(transaction, model);
  replaceTransaction(site.call, verdict, editor, dialect);
  return {
    title: `Use ${sums[0]?.transform ?? 'increment'}() instead of the transaction`,
    notes: notesOn(verdict, dialect),
  };
}

function checkNotFoundSurvives({ writes }: Transaction, { layout }: Model): void {
  for (const { path } of writes) {
    const rules = wholeRulesFor(layout, path).find((one) =>
      allowsOn(one, path, 'update').some((allow) => allow.readsStored),
    );
    if (rules) {
      throw new Refusal(
        `A rule in ${basename(rules.file.path)} reads the stored document, so updating a missing one would fail as permission-denied and not as not-found.`,
      );
    }
  }
}

function notesOn({ notes, reads, writes }: OnlyAdds, { sdk }: Dialect): string[] {
  const isClient = sdk.side === 'client';
  const adds = writes.some((write) => write.sums.some((sum) => sum.transform === 'increment'));
  return [
    reads > 0 && 'This saves the read and the retries. It does not lower the write rate.',
    ...notes,
    sdk.queuesOffline && 'Offline, the write is now queued and its promise waits, where the transaction failed.',
    adds && COUNTS_TWICE,
    isClient && reads > 0 && 'Security rules no longer need to allow the read.',
    isClient &&
      writes.some((write) => write.method === 'merge') &&
      'For a missing document, the merge is judged by the create rule.',
  ].filter((note) => note !== false);
}
