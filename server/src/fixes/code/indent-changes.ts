import * as ts from 'typescript';
import type { Span } from '../../workspace/text';
import type { TextChange } from '../fix';
import { nodeAt } from './syntax';

/** Lines that start inside the span, and with `from`, start with `to` instead. */
export interface Move {
  span: Span;
  from: string;
  to: string;
}

/** Lines that another change replaces, and those inside a string, stay as they are. */
export function indentChanges(moves: Move[], others: TextChange[], source: ts.SourceFile): TextChange[] {
  const innerFirst = moves.toSorted((a, b) => b.span.start - a.span.start);
  const offset = innerFirst.at(-1)?.span.start ?? 0;
  const lines = source.text.slice(offset, Math.max(0, ...moves.map(({ span }) => span.end)) + 1);
  return [...lines.matchAll(/(?<=\n)[ \t]*(?=\S)/g)].flatMap(({ 0: indent, index }) => {
    const [start, end] = [offset + index, offset + index + indent.length];
    const text = innerFirst
      .filter(({ span }) => span.start < start && start < span.end)
      .reduce((moved, { from, to }) => (moved.startsWith(from) ? to + moved.slice(from.length) : moved), indent);
    const isReplaced = others.some((change) => change.start < end && start <= change.end);
    return text === indent || isReplaced || isInString(start, source) ? [] : [{ start, end, text }];
  });
}

function isInString(offset: number, source: ts.SourceFile): boolean {
  const node = nodeAt(source, { start: offset, end: offset + 1 });
  return (ts.isTemplateLiteralToken(node) || ts.isStringLiteral(node)) && node.getStart() < offset;
}
