import { countBefore } from '../workspace/lists';
import { memoized } from '../workspace/memo';
import type { Span } from '../workspace/text';
import type { FileFacts, FunctionTerm } from './terms';

/** A piece of a file that an edit can leave alone: a top-level function or method, or a statement less those in it. */
export interface Part {
  /** Its own text, in order. */
  spans: Span[];
  /** For a statement, its functions. */
  functions: Part[];
}

export interface Piece extends Span {
  part: Part;
}

interface Partition {
  statements: Part[];
  /** The spans of all parts, in order. */
  pieces: Piece[];
}

export const partitionOf = memoized(({ body }: FileFacts): Partition => {
  const parts: Partition = { statements: [], pieces: [] };
  const add = (part: Part, start: number, end: number): void => {
    const piece = { start, end, part };
    part.spans.push(piece);
    parts.pieces.push(piece);
  };
  // A constructor spans its whole class, so it stays with the statement.
  const functions = body.nested.filter((fn) => fn.memberOf?.construct !== fn).sort((a, b) => a.start - b.start);
  let next = 0;
  for (const { start, end } of body.steps) {
    const statement: Part = { spans: [], functions: [] };
    let from = start;
    for (let fn: FunctionTerm | undefined; (fn = functions[next]) && fn.start < end; next++) {
      if (fn.start < from) continue;
      add(statement, from, fn.start);
      statement.functions.push({ spans: [], functions: [] });
      add(statement.functions.at(-1)!, fn.start, (from = fn.end));
    }
    add(statement, from, end);
    parts.statements.push(statement);
  }
  return parts;
});

/** Undefined outside all statements, as in the template of a component. */
export function pieceAt(facts: FileFacts, offset: number): Piece | undefined {
  const { pieces } = partitionOf(facts);
  const piece = pieces[countBefore(pieces, ({ start }) => start <= offset) - 1];
  return piece && offset < piece.end ? piece : undefined;
}
