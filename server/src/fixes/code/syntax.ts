import ts from 'typescript';
import { outerSpan } from '../../facts/navigate';
import type { Entry, ObjectTerm, Term } from '../../facts/terms';
import type { Span, TextFile } from '../../workspace/text';
import type { TextChange } from '../fix';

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
  visit(source);
  return [...comments.values()].sort((a, b) => a.start - b.start);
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

export function mentions(text: string, name: string): boolean {
  return new RegExp(`(?<![\\p{ID_Continue}$])${name.replaceAll('$', '\\$')}(?![\\p{ID_Continue}$])`, 'u').test(text);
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
