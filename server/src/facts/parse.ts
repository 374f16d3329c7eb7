import ts from 'typescript';
import type { TextFile } from '../workspace/text';

export function parseSource(file: TextFile, options: { setParents?: boolean } = {}): ts.SourceFile {
  const settings = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  return ts.createSourceFile(file.path, file.text, settings, options.setParents);
}

export function isTypeScript(file: TextFile): boolean {
  return /\.[cm]?tsx?$/.test(file.path);
}

export function syntaxErrors(source: ts.SourceFile): ts.DiagnosticWithLocation[] {
  return (source as unknown as { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}

/** Builds scopes and parent links. The public way to do so is a type checker per file, which costs more than parsing. */
export function bindSource(source: ts.SourceFile): void {
  const internal = ts as unknown as { bindSourceFile(file: ts.SourceFile, options: ts.CompilerOptions): void };
  internal.bindSourceFile(source, { target: ts.ScriptTarget.Latest });
}
