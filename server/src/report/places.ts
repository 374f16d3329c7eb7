import type { FixId } from '../fixes/fix';
import { relative } from '../workspace/paths';
import type { Place } from '../workspace/text';
import { printable } from './printable';

export function placeText({ file, start }: Place, base: string): string {
  return printable(`${relative(base, file)}:${start.line}`);
}

export function fixCommand(place: Place, base: string, fix: FixId): string {
  return `firebreak fix ${shellWord(placeText(place, base))} ${fix}`;
}

function shellWord(text: string): string {
  return /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
