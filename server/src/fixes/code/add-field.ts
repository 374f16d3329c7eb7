import { outerSpan } from '../../facts/navigate';
import type { ObjectTerm, Term } from '../../facts/terms';
import type { FileEditor } from './file-editor';
import { indentAt } from './style';
import { operandText } from './syntax';

/** Adds an entry to the data of a write, which is spread into a new object if it is not a literal. */
export function addField(entry: string, data: Term, editor: FileEditor): void {
  const { file, style } = editor;
  const last = data.kind === 'object' ? (data as ObjectTerm).entries.at(-1) : undefined;
  if (!last)
    return editor.replace(
      outerSpan(data),
      `{ ${data.kind === 'object' ? '' : `...${operandText(file, data)}, `}${entry} }`,
    );
  const isMultiline = file.position(last.start).line > file.position(data.start).line;
  const [first] = (data as ObjectTerm).entries;
  if (isMultiline) editor.insert(data.start + 1, `${style.newline}${indentAt(file, first!.start)}${entry},`);
  else editor.insert(last.end, `, ${entry}`);
}
