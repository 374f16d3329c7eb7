import { readFileSync } from 'node:fs';

const CHOICE = /«([^»]*)»/g;
const [, ...parts] = readFileSync(new URL('changing-app.txt', import.meta.url), 'utf8').split(/^\/\/\/\/ (.*)\r?\n/m);
const TEMPLATES = new Map(parts.flatMap((part, index) => (index % 2 ? [] : [[part, parts[index + 1]]])));

/** Puts one of the texts of changing-app.txt in its place. */
export interface Swap {
  name: string;
  place: number;
  choice: number;
}

export const NAMES = [...TEMPLATES.keys()];

export const SWAPS: Swap[] = [...TEMPLATES].flatMap(([name, template]) =>
  [...template.matchAll(CHOICE)].flatMap(([, choices], place) =>
    choices.split('¦').map((_, choice) => ({ name, place, choice })),
  ),
);

/** One file after some swaps. The last for a place counts. */
export function textAfter(name: string, swaps: Swap[]) {
  let place = -1;
  return TEMPLATES.get(name)!.replace(CHOICE, (_, choices: string) => {
    place++;
    return choices.split('¦')[swaps.findLast((swap) => swap.name === name && swap.place === place)?.choice ?? 0];
  });
}

export const appAfter = (swaps: Swap[] = []) => Object.fromEntries(NAMES.map((name) => [name, textAfter(name, swaps)]));
