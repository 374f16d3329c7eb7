import * as ts from 'typescript';
import { syntaxErrors } from '../../facts/embedded';
import { parseSource } from '../../facts/parse';
import { isComponentFile } from '../../workspace/file-kinds';
import { TextFile } from '../../workspace/text';
import { applyChanges, type TextChange } from '../fix';
import { treeOf } from './syntax';

/** The first syntax error that some changes would bring into a file that has none. */
export function syntaxErrorAfter(file: TextFile, changes: TextChange[]): string | undefined {
  const cuts = isComponentFile(file.path) ? [] : cutsAround(changes, treeOf(file));
  const all = [...changes, ...cuts].sort((a, b) => a.start - b.start);
  const [error] = syntaxErrors(parseSource(new TextFile(file.path, applyChanges(file.text, all))));
  return error && ts.flattenDiagnosticMessageText(error.messageText, ' ');
}

/** Takes out the top-level statements that are far from every change, so that a long file is not parsed for each fix. */
function cutsAround(changes: TextChange[], { statements }: ts.SourceFile): TextChange[] {
  const cuts: TextChange[] = [];
  for (const [index, { pos, end }] of statements.entries()) {
    // A neighbour stays, since without semicolons two statements can run into one.
    const [from, to] = [statements[index - 1]?.pos ?? 0, statements[index + 1]?.end ?? Infinity];
    if (changes.some((change) => change.start <= to && from <= change.end)) continue;
    const last = cuts.at(-1);
    if (last?.end === pos) last.end = end;
    else cuts.push({ start: pos, end, text: ';' });
  }
  return cuts;
}
