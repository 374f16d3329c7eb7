import ts from 'typescript';
import { isComponentFile } from '../workspace/file-kinds';
import type { TextFile } from '../workspace/text';
import { scriptOf } from './embedded';

export function parseSource(file: TextFile, options: { setParents?: boolean } = {}): ts.SourceFile {
  const settings = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const kind = !isComponentFile(file.path) ? undefined : isTypeScript(file) ? ts.ScriptKind.TS : ts.ScriptKind.JSX;
  return ts.createSourceFile(file.path, scriptOf(file).code, settings, options.setParents, kind);
}

export function isTypeScript(file: TextFile): boolean {
  return scriptOf(file).isTypeScript;
}

/** Builds scopes and parent links. The public way to do so is a type checker per file, which costs more than parsing. */
export function bindSource(source: ts.SourceFile): void {
  const internal = ts as unknown as { bindSourceFile(file: ts.SourceFile, options: ts.CompilerOptions): void };
  internal.bindSourceFile(source, { target: ts.ScriptTarget.Latest });
}
