import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import type { Place, Span, TextFile } from './text';

export interface FileError {
  place: Place;
  message: string;
}

export interface JsonFile {
  tree: Node | undefined;
  value: unknown;
  error?: FileError;
}

/** JSON with comments and trailing commas. After an error, the tree holds what could be read. */
export function parseJson(file: TextFile): JsonFile {
  const errors: ParseError[] = [];
  const tree = parseTree(file.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const value: unknown = tree && getNodeValue(tree);
  const [first] = errors;
  if (!first) return { tree, value };
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  return {
    tree,
    value,
    error: { place: file.place(spanOfNode(first)), message: `Invalid JSON: ${cause.toLowerCase()}.` },
  };
}

export function spanOfNode(node: { offset: number; length: number }): Span {
  return { start: node.offset, end: node.offset + node.length };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
