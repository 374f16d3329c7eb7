import { memoized } from '../workspace/memo';
import type { TextFile } from '../workspace/text';

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"`]([^'"`\s]+)['"`]/g;

/** Every module that a file may load, without parsing it. One in a comment does no harm: the facts decide later. */
export function specifiersIn(text: string): string[] {
  return Array.from(text.matchAll(SPECIFIER), (match) => match[1]!);
}

export const hasStarExport = memoized(({ text }: TextFile) => /\bexport\s*\*/.test(text));

export const hasReExport = memoized(({ text }: TextFile) => /\bexport\s*(\*|\{[^}]*\}\s*from)/.test(text));
