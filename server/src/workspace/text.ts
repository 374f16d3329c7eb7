import { countBefore } from './lists';

/** Offsets in UTF-16 code units, into text that has no byte-order mark. */
export interface Span {
  start: number;
  end: number;
}

/** Both 1-based; the column counts UTF-16 code units. */
export interface Position {
  line: number;
  column: number;
}

export interface Place {
  /** Absolute, with forward slashes. */
  file: string;
  start: Position;
  end: Position;
}

/** One version of one file's text. */
export class TextFile {
  readonly path: string;
  readonly text: string;
  private starts: number[] | undefined;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
  }

  slice(span: Span): string {
    return this.text.slice(span.start, span.end);
  }

  place(span: Span): Place {
    return { file: this.path, start: this.position(span.start), end: this.position(span.end) };
  }

  position(offset: number): Position {
    const starts = this.lineStarts();
    const line = Math.max(
      1,
      countBefore(starts, (start) => start <= offset),
    );
    return { line, column: offset - starts[line - 1]! + 1 };
  }

  offset({ line, column }: Position): number {
    return this.lineStart(line) + column - 1;
  }

  span({ start, end }: Place): Span {
    return { start: this.offset(start), end: this.offset(end) };
  }

  /** The start of a 1-based line, or the end of the text for a line past it. */
  lineStart(line: number): number {
    return this.lineStarts()[line - 1] ?? this.text.length;
  }

  lineText(line: number): string {
    return this.text.slice(this.lineStart(line), this.lineStart(line + 1)).replace(/[\r\n]+$/, '');
  }

  // Editors break lines only here; the compiler also breaks them at U+2028.
  private lineStarts(): number[] {
    if (this.starts) return this.starts;
    const starts = [0];
    for (const breaks = /\r\n?|\n/g; breaks.test(this.text);) starts.push(breaks.lastIndex);
    return (this.starts = starts);
  }
}

export function comparePlaces(a: Place, b: Place): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.start.line - b.start.line || a.start.column - b.start.column;
}

export function placeKey(place: Place): string {
  return `${place.file}:${place.start.line}:${place.start.column}`;
}
