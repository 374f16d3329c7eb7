import { outerSpan, receiverOf, stepOf } from '../../facts/navigate';
import { chainedWrite, type Dialect, type WriteCode } from '../code/dialect';
import type { FileEditor } from '../code/file-editor';
import { indentAt, reindented, startsLine } from '../code/style';
import { commentsIn, editedSlice, operandText, withoutEntry } from '../code/syntax';
import type { Increment } from './find-increments';

/** Replaces an increment by `toPart`. Its sibling fields stay on the parent, in one batch with it. */
export function moveIncrement(increment: Increment, toPart: WriteCode, editor: FileEditor, dialect: Dialect): void {
  const { file, style, source } = editor;
  const { call } = increment.trace.site;
  const writer = increment.trace.through && receiverOf(call);
  const replaced = writer ? { start: call.nameSpan.start, end: call.end } : call;
  const text = writesText(increment, toPart, editor, dialect);

  const comments = commentsIn(source, replaced)
    .map((comment) => file.slice(comment))
    .filter((comment) => !text.includes(comment));
  const step = stepOf(call);
  const indent = step ? indentAt(file, step.start) : '';
  const goAbove = step && startsLine(file, step.start);
  if (goAbove) editor.insert(step.start, comments.map((comment) => comment + style.newline + indent).join(''));
  editor.replace(replaced, [text, ...(goAbove ? [] : comments.map(asBlockComment))].join(' '));
}

function writesText(
  { trace, reference, siblings }: Increment,
  toPart: WriteCode,
  { file, style }: FileEditor,
  dialect: Dialect,
): string {
  const { through, op, site } = trace;
  if (!siblings) return through ? chainedWrite(toPart).slice(1) : dialect.write(toPart);

  const { payload, entry } = siblings;
  const rest = editedSlice(file, payload, [withoutEntry(file, payload, entry)]);
  const indent = indentAt(file, site.call.start);
  const lineBreak = style.newline + indent + style.indent;
  const toParent: WriteCode = {
    method: op,
    reference: file.slice(outerSpan(reference)),
    args: [
      through ? rest : reindented(rest, indentAt(file, payload.start), indent + style.indent),
      ...(op === 'set' ? ['{ merge: true }'] : []),
    ],
  };
  return through
    ? [toParent, toPart].map(chainedWrite).join(lineBreak).slice(1)
    : dialect.batch(
        dialect.databaseOf(trace, reference) ?? `${operandText(file, reference)}.firestore`,
        [toParent, toPart],
        lineBreak,
      );
}

function asBlockComment(comment: string): string {
  return comment.startsWith('//') ? `/* ${comment.slice(2).trim().replaceAll('*/', '* /')} */` : comment;
}
