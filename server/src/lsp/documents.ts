import type { DidChangeTextDocumentParams, Location, Position, Range, TextDocumentItem } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { normalizePath } from '../engine';
import { TextFile, type Place, type Position as EnginePosition } from '../workspace/text';

export interface OpenDocument {
  /** As the client spelled it. */
  uri: string;
  version: number;
  file: TextFile;
}

export const FILE_START: Range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
const BYTE_ORDER_MARK = '\uFEFF';

/** The documents open in the client, and the translation between its URIs and ranges and the engine's places. */
export class Documents {
  private readonly byPath = new Map<string, OpenDocument & { source: TextDocument }>();

  open({ uri, languageId, version, text }: TextDocumentItem): OpenDocument | undefined {
    return this.store(TextDocument.create(uri, languageId, version, text));
  }

  change({ textDocument, contentChanges }: DidChangeTextDocumentParams): OpenDocument | undefined {
    const source = this.byPath.get(pathOf(textDocument.uri) ?? '')?.source;
    return source && this.store(TextDocument.update(source, contentChanges, textDocument.version));
  }

  close(uri: string): OpenDocument | undefined {
    const document = this.atUri(uri);
    if (document) this.byPath.delete(document.file.path);
    return document;
  }

  all(): OpenDocument[] {
    return [...this.byPath.values()];
  }

  atPath(path: string): OpenDocument | undefined {
    return this.byPath.get(path);
  }

  atUri(uri: string): OpenDocument | undefined {
    return this.byPath.get(pathOf(uri) ?? '');
  }

  uri(path: string): string {
    return this.byPath.get(path)?.uri ?? URI.file(path).toString();
  }

  location(place: Place): Location {
    return { uri: this.uri(place.file), range: this.range(place) };
  }

  range(place: Place): Range {
    // The engine never counts a byte-order mark, but a client that sent one does.
    const hasMark = this.byPath.get(place.file)?.source.getText().startsWith(BYTE_ORDER_MARK);
    const convert = ({ line, column }: EnginePosition): Position => ({
      line: line - 1,
      character: hasMark && line === 1 ? column : column - 1,
    });
    return { start: convert(place.start), end: convert(place.end) };
  }

  private store(source: TextDocument): OpenDocument | undefined {
    const path = pathOf(source.uri);
    if (!path) return undefined;
    const file = new TextFile(path, withoutByteOrderMark(source.getText()));
    const document = { uri: source.uri, version: source.version, file, source };
    this.byPath.set(path, document);
    return document;
  }
}

/** Undefined for anything but a file, such as a diff's old side. */
export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? normalizePath(parsed.fsPath) : undefined;
}

function withoutByteOrderMark(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}
