import type { Site } from '../model/trace/traces';
import { basename } from '../workspace/paths';
import type { Place, Span, TextFile } from '../workspace/text';

/** `file.ts:12`, for a reason that points to a place. */
export function placeName({ file, start }: Place): string {
  return `${basename(file)}:${start.line}`;
}

export function where({ file }: { file: TextFile }, span: Span): string {
  return placeName(file.place(span));
}

export function at({ facts, call }: Site): string {
  return where(facts, call.nameSpan);
}
