import * as ts from 'typescript';
import { contains, isModuleBody, isSeenOutside, someWithin, stepOf } from '../../facts/navigate';
import type { Call, Step, Term, Variable } from '../../facts/terms';
import type { Span } from '../../workspace/text';
import type { FileEditor } from '../code/file-editor';
import { commentsIn, hasMarkup, isRepeatable, nodeAt, spanOf } from '../code/syntax';

const LOOKING_METHODS = new Set(['data', 'get', 'exists', 'filter', 'concat', 'includes']);

/**
 * Takes out the declarations that only the `replaced` terms used, back to the reads. The `kept` terms have been copied
 * into the new code.
 */
export function dropUnused(editor: FileEditor, replaced: Span[], kept: Span[], reads: Call[]): void {
  const gone: Span[] = [...replaced];
  const isGone = (span: Span): boolean =>
    gone.some((one) => contains(one, span)) && !kept.some((one) => contains(one, span));
  const isUnused = (variable: Variable): boolean =>
    !variable.name ||
    (variable.references.length > 0 &&
      variable.references.every(isGone) &&
      !isSeenOutside(variable) &&
      !(hasMarkup(editor.file) && isModuleBody(variable.owner)));
  const acts = (term: Term): boolean =>
    term.kind === 'call' && !reads.includes(term) && !LOOKING_METHODS.has(term.name ?? '') && !isRepeatable(term);

  const variables = editor.facts.variables.filter(
    (variable) => !isSeenOutside(variable) && replaced.some((span) => contains(variable.owner, span)),
  );
  const declarations = new Set(
    variables.flatMap(({ name, definitions: [first] }) => (name && first && stepOf(first)) || []),
  );
  for (const step of [...declarations].sort((a, b) => b.start - a.start)) {
    const own = step.terms.flatMap((term) => (term.kind === 'definition' && term.variable) || []);
    if (!own.some(isUnused)) continue;
    if (!ts.isVariableStatement(nodeAt(editor.source, step)) || own.some((one) => editor.isImport(one))) continue;
    if (step.terms.some((term) => someWithin(term, acts)) || commentsIn(editor.source, step).length) continue;
    if (own.every(isUnused)) {
      gone.push(step);
      editor.replace(withItsLine(editor, step), '');
    } else
      dropBinding(
        editor,
        own.find((one) => one.name && isUnused(one)),
      );
  }
}

/** One name out of `const { a, b } = data`. */
function dropBinding(editor: FileEditor, variable: Variable | undefined): void {
  const element = variable && nodeAt(editor.source, variable.definitions[0]!);
  if (!element || !ts.isBindingElement(element) || !ts.isObjectBindingPattern(element.parent)) return;
  const { elements } = element.parent;
  if (elements.length < 2 || elements.some((one) => one.dotDotDotToken)) return;
  const index = elements.indexOf(element);
  const next = elements[index + 1];
  editor.replace(
    next ? { ...spanOf(element), end: next.getStart() } : { start: elements[index - 1]!.end, end: element.end },
    '',
  );
}

function withItsLine({ file }: FileEditor, { start, end }: Step): Span {
  const lineStart = file.lineStart(file.position(start).line);
  const nextLine = file.lineStart(file.position(end).line + 1);
  const isAlone = !file.text.slice(lineStart, start).trim() && !file.text.slice(end, nextLine).trim();
  return isAlone
    ? { start: lineStart, end: nextLine }
    : { start, end: end + /^ */.exec(file.text.slice(end))![0].length };
}
