import type { Lens } from '../report/lens';
import type { Place, Span, TextFile } from '../workspace/text';

export interface ShownLens {
  /** Stays the same while the lens moves with its line. */
  id: number;
  place: Place;
  lens: Lens;
}

// Never reused, so that an ID from before a document was closed cannot name another lens.
let nextId = 1;

/**
 * One document's lenses. Half-typed code often hides a write for a few keystrokes, and a lens that comes and goes
 * moves every line below it. So while the user types, a lens stays for as long as its line does.
 */
export class SteadyLenses {
  private last: { file: TextFile; shown: ShownLens[] } | undefined;

  /** The wanted lenses of `fresh`, plus those that were on show, with their new text where there is one. */
  whileTyping(file: TextFile, fresh: Lens[], wanted: (lens: Lens) => boolean): ShownLens[] {
    const { matched, missing } = this.match(file, fresh);
    const kept = matched.filter(({ lens, wasShown }) => wasShown || wanted(lens));
    const held = missing.filter(({ place }) => holdsCode(file.lineText(place.start.line)));
    return this.show(file, [...kept, ...held]);
  }

  /** Exactly the wanted lenses of `fresh`. */
  atRest(file: TextFile, fresh: Lens[], wanted: (lens: Lens) => boolean): ShownLens[] {
    const kept = this.match(file, fresh).matched.filter(({ lens }) => wanted(lens));
    return this.show(file, kept);
  }

  private show(file: TextFile, shown: ShownLens[]): ShownLens[] {
    shown.sort((a, b) => a.place.start.line - b.place.start.line);
    this.last = { file, shown };
    return shown;
  }

  private match(
    file: TextFile,
    fresh: Lens[],
  ): { matched: (ShownLens & { wasShown: boolean })[]; missing: ShownLens[] } {
    const missing = this.last ? moveWithEdit(this.last.shown, this.last.file, file) : [];
    const matched = fresh.map((lens) => {
      const index = missing.findIndex(({ place }) => place.start.line === lens.place.start.line);
      const [earlier] = index < 0 ? [] : missing.splice(index, 1);
      return { id: earlier?.id ?? nextId++, place: lens.place, lens, wasShown: !!earlier };
    });
    return { matched, missing };
  }
}

/** Drops the lenses whose lines were removed or replaced. */
function moveWithEdit(shown: ShownLens[], before: TextFile, after: TextFile): ShownLens[] {
  if (before.text === after.text) return [...shown];
  const replaced = replacedSpan(before.text, after.text);
  const spansLines = /[\r\n]/.test(before.slice(replaced));
  const growth = after.text.length - before.text.length;
  return shown.flatMap((lens) => {
    const { start, end } = before.span(lens.place);
    let span = { start, end };
    if (start >= replaced.end) span = { start: start + growth, end: end + growth };
    else if (end > replaced.start) {
      if (spansLines) return [];
      span = { start: Math.min(start, replaced.start), end: replaced.start };
    }
    return [{ ...lens, place: after.place(span) }];
  });
}

/** The part of `before` that lies between what both texts start and end with. */
function replacedSpan(before: string, after: string): Span {
  const shortest = Math.min(before.length, after.length);
  let prefix = 0;
  while (prefix < shortest && before[prefix] === after[prefix]) prefix++;
  let suffix = 0;
  while (prefix + suffix < shortest && before.at(-1 - suffix) === after.at(-1 - suffix)) suffix++;
  return { start: prefix, end: before.length - suffix };
}

/** Emptying a line or commenting it out is no slip, so its lens goes at once. */
function holdsCode(line: string): boolean {
  return !/^\s*(\/\/|$)/.test(line);
}
