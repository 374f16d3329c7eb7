import * as ts from 'typescript';
import { isComponentFile } from '../workspace/file-kinds';
import type { TextFile } from '../workspace/text';
import { scriptOf } from './embedded';
import { warmUpScanner } from './warm-up';

warmUpScanner();

export function parseSource(file: TextFile, options: { setParents?: boolean } = {}): ts.SourceFile {
  const settings = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const kind = !isComponentFile(file.path) ? undefined : isTypeScript(file) ? ts.ScriptKind.TS : ts.ScriptKind.JSX;
  return ts.createSourceFile(file.path, scriptOf(file).code, settings, options.setParents, kind);
}

export function isTypeScript(file: TextFile): boolean {
  return scriptOf(file).isTypeScript;
}
