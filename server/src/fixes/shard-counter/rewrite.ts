import { outerSpan, receiverOf, stepOf } from '../../facts/navigate';
import { chainedWrite, type Dialect, type WriteCode } from '../code/dialect';
import type { FileEditor } from '../code/file-editor';
import { indentAt, reindented } from '../code/style';
import { capitalized, commentsIn, freeName, mentions, operandText, withoutEntry } from '../code/syntax';
import { applyChanges } from '../fix';
import { SHARD_FIELD } from './counter';
import type { Increment } from './find-increments';
import type { Reader } from './find-readers';

/** `shard` is the helper that picks a shard. */
export function rewriteIncrement(
  { trace, reference, value, siblings }: Increment,
  shard: string,
  editor: FileEditor,
  dialect: Dialect,
): void {
  const { file, style, source } = editor;
  const { call } = trace.site;
  const indent = indentAt(file, call.start);
  const parent = file.slice(outerSpan(reference));
  const toShard: WriteCode = {
    method: 'set',
    reference: `${shard}(${parent})`,
    args: [`{ ${SHARD_FIELD}: ${file.slice(outerSpan(value))} }`, '{ merge: true }'],
  };
  const writer = trace.through && receiverOf(call);
  const replaced = writer ? { start: call.nameSpan.start, end: call.end } : call;

  let text: string;
  if (!siblings) text = writer ? chainedWrite(toShard).slice(1) : dialect.write(toShard);
  else {
    const { payload, entry } = siblings;
    const removal = withoutEntry(file, payload, entry);
    const rest = applyChanges(file.slice(payload), [
      { ...removal, start: removal.start - payload.start, end: removal.end - payload.start },
    ]);
    const lineBreak = style.newline + indent + style.indent;
    const args = [
      writer ? rest : reindented(rest, indent, indent + style.indent),
      ...(trace.op === 'set' ? ['{ merge: true }'] : []),
    ];
    const toParent: WriteCode = { method: trace.op, reference: parent, args };
    text = writer
      ? [toParent, toShard].map(chainedWrite).join(lineBreak).slice(1)
      : dialect.batch(`${operandText(file, reference)}.firestore`, [toParent, toShard], lineBreak);
  }

  const comments = commentsIn(source, replaced)
    .map((comment) => file.slice(comment))
    .filter((comment) => !text.includes(comment));
  const asBlock = (comment: string): string =>
    comment.startsWith('//') ? `/* ${comment.slice(2).trim().replaceAll('*/', '* /')} */` : comment;
  const step = stepOf(call);
  const startsLine = step && file.position(step.start).column === indentAt(file, step.start).length + 1;
  if (startsLine)
    editor.insert(step.start, comments.map((comment) => comment + style.newline + indentAt(file, step.start)).join(''));
  editor.replace(replaced, [text, ...(startsLine ? [] : comments.map(asBlock))].join(' '));
}

/** `total` is the helper that adds the shards to the stored count. */
export function rewriteReader({ term, binding, document }: Reader, total: string, editor: FileEditor): void {
  const { file, style } = editor;
  const parent =
    'snapshot' in document
      ? `${file.slice(outerSpan(document.snapshot))}.ref`
      : file.slice(outerSpan(document.reference));

  if (binding?.variable && binding.parent?.kind === 'step') {
    const { name } = binding.variable;
    const stored = freeName([`stored${capitalized(name)}`], (one) => mentions(file.text, one));
    const [, key = `${name}: `, rest = ''] = /^([^=]*:\s*)?[^\s=]+([^]*)$/.exec(file.slice(binding)) ?? [];
    const keyword = /^(?:export\s+)?\w+/.exec(file.slice(binding.parent))![0];
    editor.replace(binding, `${key}${stored}${rest}`);
    const statement = `${keyword} ${name} = await ${total}(${parent}, ${stored})${style.semicolon}`;
    return editor.insert(binding.parent.end, style.newline + indentAt(file, binding.parent.start) + statement);
  }

  const user = term.parent;
  const isOperand =
    !term.outer?.start &&
    (user?.kind === 'member' || (user?.kind === 'operation' && !['template', 'markup'].includes(user.operator)));
  const needsParentheses = isOperand || (!!term.outer && file.slice(term.outer) !== `(${file.slice(term)})`);
  editor.insert(term.start, `${needsParentheses ? '(' : ''}await ${total}(${parent}, `);
  editor.insert(term.end, needsParentheses ? '))' : ')');
}
