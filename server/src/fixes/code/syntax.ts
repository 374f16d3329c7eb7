import * as ts from 'typescript';
import { childrenOf, outerSpan } from '../../facts/navigate';
import { parseSource } from '../../facts/parse';
import type { Call, Entry, ObjectTerm, Term } from '../../facts/terms';
import { DATABASE_MAKERS } from '../../model/sdk';
import { memoized } from '../../workspace/memo';
import type { Span, TextFile } from '../../workspace/text';
import { applyChanges, type TextChange } from '../fix';

const NAME_PART = /[\p{ID_Continue}$]/u;

/** Kept, since the fixes of all the findings in a file need it. */
export const treeOf = memoized((file: TextFile) => parseSource(file, { setParents: true }));

/** The outermost node that starts at an offset and lies within the span. */
export function nodeAt(source: ts.SourceFile, { start, end }: Span): ts.Node {
  let node: ts.Node = source;
  while (node === source || node.getStart(source) < start || node.end > end) {
    const child: ts.Node | undefined = node.forEachChild((one) =>
      one.pos <= start && start < one.end ? one : undefined,
    );
    if (!child) break;
    node = child;
  }
  return node;
}

export function commentsIn(source: ts.SourceFile, span: Span): Span[] {
  const comments = new Map<number, Span>();
  const note = (start: number, end: number): void => {
    if (start >= span.start && end <= span.end) comments.set(start, { start, end });
  };
  const visit = (node: ts.Node): void => {
    if (node.end <= span.start || node.pos >= span.end || ts.isJsxText(node)) return;
    ts.forEachLeadingCommentRange(source.text, node.pos, note);
    ts.forEachTrailingCommentRange(source.text, node.pos, note);
    node.getChildren(source).forEach(visit);
  };
  visit(ts.findAncestor(nodeAt(source, span), ({ pos, end }) => pos <= span.start && end >= span.end) ?? source);
  return [...comments.values()].sort((a, b) => a.start - b.start);
}

/** Where the comments above a statement start. */
export function startWithComments(statement: ts.Node): number {
  return ts.getLeadingCommentRanges(statement.getSourceFile().text, statement.pos)?.[0]?.pos ?? statement.getStart();
}

/** Past the comments that follow an offset on its line. */
export function endWithComments(text: string, end: number): number {
  return ts.getTrailingCommentRanges(text, end)?.at(-1)?.end ?? end;
}

/** A part of a file, with the changes that lie in it. */
export function editedSlice(file: TextFile, span: Span, changes: TextChange[]): string {
  const shifted = changes.map(({ start, end, text }) => ({ start: start - span.start, end: end - span.start, text }));
  return applyChanges(file.slice(span), shifted);
}

/** A term's text, in parentheses if a dot or a minus sign would bind to only a part of it. */
export function operandText(file: TextFile, term: Term): string {
  const text = file.slice(outerSpan(term));
  const isPrimary =
    ['name', 'this', 'member', 'call', 'literal'].includes(term.kind) && text.replace(/!$/, '') === file.slice(term);
  return isPrimary || text === `(${file.slice(term)})` ? text : `(${text})`;
}

/** Takes an entry, and one comma, out of an object literal. Comments stay. */
export function withoutEntry(file: TextFile, object: ObjectTerm, entry: Entry): TextChange {
  const index = object.entries.indexOf(entry);
  const [before, after] = [object.entries[index - 1], object.entries[index + 1]];
  const span = after ? { start: entry.start, end: after.start } : { start: before?.end ?? entry.start, end: entry.end };
  const gap = file.slice(after ? { start: entry.end, end: after.start } : { start: span.start, end: entry.start });
  if (!/\/[/*]/.test(gap)) return { ...span, text: '' };
  const comma = /^\s*,/.exec(file.text.slice(entry.end))?.[0] ?? '';
  return { start: entry.start, end: entry.end + comma.length, text: '' };
}

/** Whether the promise's value goes anywhere, rather than being only waited for. */
export function isResultUsed(term: Term): boolean {
  const { parent } = term;
  if (parent?.kind === 'step') return parent.form !== 'expression';
  if (parent?.kind === 'operation') return parent.operator !== 'void';
  const call = parent?.kind === 'member' && parent.parent?.kind === 'call' ? parent.parent : undefined;
  const [next] = call?.args ?? [];
  if (call?.name === 'then') return next?.kind !== 'function' || next.parameters.length > 0;
  return call?.name === 'catch' || call?.name === 'finally' ? isResultUsed(call) : true;
}

export function mentionCount(text: string, name: string): number {
  let count = 0;
  for (let start = name ? text.indexOf(name) : -1; start >= 0; start = text.indexOf(name, start + 1))
    if (!NAME_PART.test(text.charAt(start - 1) + text.charAt(start + name.length))) count++;
  return count;
}

export function mentions(text: string, name: string): boolean {
  return mentionCount(text, name) > 0;
}

/** A component's markup can use what its script declares, and is not analysed. */
export function hasMarkup({ path }: TextFile): boolean {
  return /\.(vue|svelte|astro)$/.test(path);
}

/** Whether a term gives the same each time, and does nothing else. Making a reference by its ID counts as that. */
export function isRepeatable(term: Term): boolean {
  const makesReference = ({ name = '', args }: Call): boolean =>
    DATABASE_MAKERS.has(name) ||
    name === 'collection' ||
    (name === 'doc' && args.length > Number(term.kind === 'call' && term.callee.kind === 'name'));
  if (term.awaited || term.kind === 'definition' || (term.kind === 'call' && !makesReference(term))) return false;
  return childrenOf(term).every(isRepeatable);
}

/** The statement that holds a span, among the statements of a block. */
export function statementAt(source: ts.SourceFile, span: Span): ts.Statement {
  return ts.findAncestor(nodeAt(source, span), (node): node is ts.Statement => 'statements' in node.parent)!;
}

export function spanOf(node: ts.Node): Span {
  return { start: node.getStart(), end: node.end };
}

/** The first candidate that is free; failing that, the last one with a number. */
export function freeName(candidates: string[], isTaken: (name: string) => boolean): string {
  let name = candidates.find((candidate) => !isTaken(candidate));
  for (let number = 2; !name; number++)
    if (!isTaken(`${candidates.at(-1)}${number}`)) name = `${candidates.at(-1)}${number}`;
  return name;
}

export function capitalized(name: string): string {
  return name.replace(/^./u, (first) => first.toUpperCase());
}
