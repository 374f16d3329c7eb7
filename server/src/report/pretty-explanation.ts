import { colors } from './colors';
import type { Explanation } from './explanation';
import { placeText } from './places';
import { printable } from './printable';

export function prettyExplanation({ title, sections }: Explanation, base: string): string {
  const blocks = sections.map(({ heading, lines }) =>
    [
      colors.bold(printable(heading)),
      ...lines.map(
        ({ text, place }) => `  ${printable(text)}${place ? colors.dim(`  ${placeText(place, base)}`) : ''}`,
      ),
    ].join('\n'),
  );
  return [colors.bold(printable(title)), ...blocks].join('\n\n');
}
