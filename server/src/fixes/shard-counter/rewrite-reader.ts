import { outerSpan } from '../../facts/navigate';
import type { FileEditor } from '../code/file-editor';
import { indentAt } from '../code/style';
import { capitalized, operandText } from '../code/syntax';
import type { Reader } from '../counter/direct-reader';

/** `total` is the helper that adds the shards to the stored count. */
export function rewriteReader({ term, binding, document }: Reader, total: string, editor: FileEditor): void {
  const { file, style } = editor;
  const user = term.parent;
  const isOperand =
    user?.kind === 'member' || (user?.kind === 'operation' && !['template', 'markup'].includes(user.operator));
  const needsParentheses = term.outer ? file.slice(term.outer) !== `(${file.slice(term)})` : isOperand;
  const [open, close] = needsParentheses ? ['(', ')'] : ['', ''];
  if ('read' in document) {
    const snapshot = editor.newName('snapshot', 'snap');
    const { read } = document;
    editor.replace({ start: term.start, end: read.start }, `${open}await `);
    editor.replace(
      { start: read.end, end: outerSpan(read).end },
      `.then((${snapshot}) => ${total}(${snapshot}.ref, ${snapshot}`,
    );
    return editor.insert(term.end, `))${close}`);
  }

  const parent =
    'snapshot' in document ? `${operandText(file, document.snapshot)}.ref` : file.slice(outerSpan(document.reference));
  if (binding?.variable && binding.parent?.kind === 'step') {
    const { name } = binding.variable;
    const stored = editor.newName(`stored${capitalized(name)}`);
    const [, key = `${name}: `, rest = ''] = /^([^=]*:\s*)?[^\s=]+([^]*)$/.exec(file.slice(binding)) ?? [];
    const keyword = /^(?:export\s+)?\w+/.exec(file.slice(binding.parent))![0];
    editor.replace(binding, `${key}${stored}${rest}`);
    const statement = `${keyword} ${name} = await ${total}(${parent}, ${stored})${style.semicolon}`;
    return editor.insert(binding.parent.end, style.newline + indentAt(file, binding.parent.start) + statement);
  }

  editor.insert(term.start, `${open}await ${total}(${parent}, `);
  editor.insert(term.end, `)${close}`);
}
