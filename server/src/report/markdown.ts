import { counted } from '../model/rates/factors';
import { relative } from '../workspace/paths';
import { worstFirst, type Analysis } from './analysis';
import { gapsIn } from './gaps';
import { headline, hotSpotsIn, standingText, titleOf } from './hot-spots';
import { placeText } from './places';
import { printable } from './printable';
import { summaryLine } from './summary';
import { loadText } from './wording';

const MAX_SPOTS = 10;
/** Keeps the page within the size of a pull request's comment. */
const MAX_ROWS = 50;

export function markdownReport(analysis: Analysis, base: string): string {
  const spots = hotSpotsIn(analysis);
  const spotRows = spots
    .filter((spot) => spot.isHot || spot.breakEvenUsers)
    .map((spot) => [titleOf(spot), loadText(spot), standingText(spot), placeText(spot.writers[0]!.place, base)]);
  const findingRows = worstFirst(analysis.findings).map(({ severity, rule, place, message }) => [
    severity,
    rule,
    placeText(place, base),
    message,
  ]);
  const gapRows = gapsIn(analysis).map(({ file, place, text }) => [
    place ? placeText(place, base) : relative(base, file),
    text,
  ]);
  return [
    '## Firebreak',
    `**${escapeMarkdown(headline(spots))}**`,
    escapeMarkdown(summaryLine([analysis])),
    ...table('Busiest documents and index ranges', ['What', 'Load', 'Budget', 'Busiest writer'], spotRows, MAX_SPOTS),
    ...table('Findings', ['Severity', 'Rule', 'Where', 'What happens'], findingRows, MAX_ROWS),
    ...table('Not analysed', ['Where', 'Why'], gapRows, MAX_ROWS),
  ].join('\n\n');
}

/** Also escapes what would start a bare link, such as `https:` and `www.`. */
export function escapeMarkdown(text: string): string {
  return printable(text.replace(/\s+/g, ' ')).replace(/[\\`*_[\]<>#+\-!|~&$@:.()]/g, '\\$&');
}

function table(heading: string, columns: string[], rows: string[][], max: number): string[] {
  if (!rows.length) return [];
  const lines = [columns, columns.map(() => '---'), ...rows.slice(0, max).map((row) => row.map(escapeMarkdown))];
  return [
    `### ${heading}`,
    lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    ...(rows.length > max ? [`And ${counted(rows.length - max, 'more row')}.`] : []),
  ];
}
