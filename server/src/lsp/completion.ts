import { CompletionItemKind, type CompletionItem, type TextDocumentPositionParams } from 'vscode-languageserver';
import { completionsAt } from '../report/index-completion';
import { isSource } from '../workspace/file-kinds';
import type { Session } from './session';

export async function completions(
  { documents, projects }: Session,
  { textDocument, position }: TextDocumentPositionParams,
): Promise<CompletionItem[]> {
  const document = documents.atUri(textDocument.uri);
  // The editor waits for every provider, so source code must not wait for an analysis.
  if (!document || isSource(document.file.path)) return [];
  const analysis = await projects.owner(document.file.path).analyze();
  const at = { line: position.line + 1, column: position.character + 1 };
  return completionsAt(analysis, document.file, at).map(({ text, detail, replaces }) => ({
    label: text,
    kind: CompletionItemKind.Value,
    detail,
    labelDetails: { description: detail },
    textEdit: { range: documents.range(replaces), newText: text },
  }));
}
