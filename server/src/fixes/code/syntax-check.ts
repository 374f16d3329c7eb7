import * as ts from 'typescript';
import { syntaxErrors } from '../../facts/embedded';
import { parseSource } from '../../facts/parse';
import { isComponentFile } from '../../workspace/file-kinds';
import { countBefore } from '../../workspace/lists';
import { TextFile } from '../../workspace/text';
import { applyChanges, type TextChange } from '../fix';
import { treeOf } from './syntax';

/** The first syntax error that some changes, in order, would bring into a file that has none. */
export function syntaxErrorAfter(file: TextFile, changes: TextChange[]): string | undefined {
  const cuts = isComponentFile(file.path) ? [] : cutsAround(changes, treeOf(file));
  const all = [...changes, ...cuts].sort((a, b) => a.start - b.start);
  const [error] = syntaxErrors(parseSource(new TextFile(file.path, applyChanges(file.text, all))));
  return error && ts.flattenDiagnosticMessageText(error.messageText, ' ');
}

/** Takes out the top-level statements that are far from every change, so that a long file is not parsed for each fix. */
function cutsAround(changes: TextChange[], { statements }: ts.SourceFile): TextChange[] {
  const cuts: TextChange[] = [];
  let next = 0;
  const cutBefore = (kept: number): void => {
    if (kept > next) cuts.push({ start: statements[next]!.pos, end: statements[kept - 1]!.end, text: ';' });
  };
  // A neighbour stays, since without semicolons two statements can run into one.
  for (const { start, end } of changes) {
    cutBefore(countBefore(statements, (one) => one.end < start) - 1);
    next = Math.max(next, countBefore(statements, (one) => one.pos <= end) + 1);
  }
  cutBefore(statements.length);
  return cuts;
}
