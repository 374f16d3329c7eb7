import { contains, outerSpan } from '../../facts/navigate';
import type { Model } from '../../model/model';
import type { Transaction } from '../../model/transactions/transaction';
import type { OnlyAdds } from '../../model/transactions/verdict';
import { basename } from '../../workspace/paths';
import { Dialect } from '../code/dialect';
import { FileEditor } from '../code/file-editor';
import { isNumber } from '../code/is-number';
import { Refusal, type OfferedFix } from '../fix';
import { allowsOn, rulesFor } from '../security';
import { replaceTransaction } from './replace-transaction';

export const USE_INCREMENT_TITLE = 'Use increment() instead of the transaction';

export function useIncrement(transaction: Transaction, model: Model): OfferedFix {
  const { verdict, site, traces } = transaction;
  if (verdict.kind === 'needed') throw new Refusal(verdict.reason);
  if (verdict.facts !== site.facts || !contains(site.call, verdict.callback)) {
    throw new Refusal('The callback is defined elsewhere, and may have other users. Write it inside the call first.');
  }
  const start = (): [FileEditor, Dialect] => {
    const editor = new FileEditor(site.facts);
    return [editor, new Dialect(editor, traces[0]!, model.layout.packages)];
  };
  const [{ file }, trial] = start();
  trial.transform('increment');

  const doubtful = verdict.writes
    .flatMap((write) => write.sums.flatMap((sum) => sum.amounts))
    .find(({ sign, term }) => sign > 0 && !isNumber(file, term));
  if (doubtful) {
    throw new Refusal(
      `"${file.slice(outerSpan(doubtful.term))}" may not be a number: + would join text, where increment() fails. Give it the type number, or wrap it in Number().`,
    );
  }
  if (verdict.whenMissing && trial.sdk.side === 'client') checkNotFoundSurvives(transaction, model);

  return {
    kind: 'offered',
    id: 'use-increment',
    title: USE_INCREMENT_TITLE,
    changesLayout: false,
    plan() {
      const [editor, dialect] = start();
      replaceTransaction(site.call, verdict, editor, dialect);
      return { edits: [editor.finish()], newFiles: [], notes: notesOn(verdict, dialect), steps: [] };
    },
  };
}

function checkNotFoundSurvives({ writes: [write] }: Transaction, { layout }: Model): void {
  const rules =
    write &&
    rulesFor(layout, write.path).find((one) => allowsOn(one, write.path, 'update').some((allow) => allow.readsStored));
  if (rules) {
    throw new Refusal(
      `A rule in ${basename(rules.file.path)} reads the stored document, so updating a missing one would fail as permission-denied and not as not-found.`,
    );
  }
}

function notesOn({ notes, reads, writes }: OnlyAdds, { sdk }: Dialect): string[] {
  const isClient = sdk.side === 'client';
  return [
    ...(reads ? ['This saves the read and the retries. It does not lower the write rate.'] : []),
    ...notes,
    ...(sdk.queuesOffline
      ? ['Offline, the write is now queued and its promise waits, where the transaction failed.']
      : []),
    ...(reads
      ? [
          'If a connection drops just after the commit, the write is sent again and can count twice. For money, keep a transaction that checks a marker.',
        ]
      : []),
    ...(isClient && reads ? ['Security rules no longer need to allow the read.'] : []),
    ...(isClient && writes.some((write) => write.method === 'merge')
      ? ['For a missing document, the merge is judged by the create rule.']
      : []),
  ];
}
