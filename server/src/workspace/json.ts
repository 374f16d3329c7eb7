import { createScanner, getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { TextFile, type Place, type Span } from './text';

export interface FileError {
  place: Place;
  message: string;
}

export function unreadable(path: string): FileError {
  return { place: new TextFile(path, '').place({ start: 0, end: 0 }), message: 'It cannot be read.' };
}

export type JsonNode = Node;

export interface JsonFile {
  tree: Node | undefined;
  value: unknown;
  error?: FileError;
}

/** The parser recurses, and so does much that works on its result. */
const MAX_DEPTH = 200;

/** JSON with comments and, unless they are refused, trailing commas. After an error, the tree holds what could be read. */
export function parseJson(file: TextFile, { allowTrailingComma = true } = {}): JsonFile {
  if (isTooDeep(file.text)) {
    const message = `It is nested more than ${MAX_DEPTH} levels deep.`;
    return { tree: undefined, value: undefined, error: { place: file.place({ start: 0, end: 0 }), message } };
  }
  const errors: ParseError[] = [];
  const tree = parseTree(file.text, errors, { allowTrailingComma, allowEmptyContent: true });
  const value: unknown = tree && getNodeValue(tree);
  return errors[0] ? { tree, value, error: syntaxError(file, errors[0]) } : { tree, value };
}

/** Of two equal keys the last one holds, as in `JSON.parse`. */
export function propertyOf(object: Node | undefined, key: string): Node | undefined {
  const properties = object?.type === 'object' ? object.children : undefined;
  return properties?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

export function itemsOf(list: Node | undefined): Node[] {
  return (list?.type === 'array' && list.children) || [];
}

/** Undefined for anything but a string with something in it. */
export function textOf(node: Node | undefined): string | undefined {
  return (node?.type === 'string' && (node.value as string)) || undefined;
}

export function spanOfNode(node: { offset: number; length: number }): Span {
  return { start: node.offset, end: node.offset + node.length };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isTooDeep(text: string): boolean {
  if (text.split(/[[{]/, MAX_DEPTH + 2).length <= MAX_DEPTH) return false;
  const scanner = createScanner(text, true);
  const closers: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length && closers.length <= MAX_DEPTH; scanner.scan()) {
    const token = text[scanner.getTokenOffset()];
    if (token === '[' || token === '{') closers.push(token === '[' ? ']' : '}');
    else if (token === closers.at(-1)) closers.pop();
  }
  return closers.length > MAX_DEPTH;
}

function syntaxError(file: TextFile, error: ParseError): FileError {
  const found = file.slice(spanOfNode(error));
  const before = tokenBefore(file.text, error.offset);
  if (/^[\]}]$/.test(found) && file.text[before] === ',')
    return { place: file.place({ start: before, end: before + 1 }), message: 'Invalid JSON: a trailing comma.' };
  const code = printParseErrorCode(error.error);
  const cause =
    code === 'InvalidSymbol' && /^[\p{L}_']/u.test(found)
      ? 'keys and text need double quotes'
      : code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  return { place: file.place(spanOfNode(error)), message: `Invalid JSON: ${cause}.` };
}

function tokenBefore(text: string, offset: number): number {
  const scanner = createScanner(text, true);
  let start = -1;
  for (scanner.scan(); scanner.getTokenOffset() < offset; scanner.scan()) start = scanner.getTokenOffset();
  return start;
}
