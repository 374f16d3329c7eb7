import { outerSpan } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import type { FileEditor } from './file-editor';
import { indentAt } from './style';
import { operandText } from './syntax';

/** Adds an entry to the data of a write, which is spread into a new object if it is not a literal. */
export function addField(entry: string, data: Term, editor: FileEditor): void {
  const { file, style } = editor;
  if (data.kind !== 'object') return editor.replace(outerSpan(data), `{ ...${operandText(file, data)}, ${entry} }`);
  const [first, last] = [data.entries[0], data.entries.at(-1)];
  if (!first || !last) return editor.replace(outerSpan(data), `{ ${entry} }`);
  const isMultiline = file.position(last.start).line > file.position(data.start).line;
  if (isMultiline) editor.insert(data.start + 1, `${style.newline}${indentAt(file, first.start)}${entry},`);
  else editor.insert(last.end, `, ${entry}`);
}
