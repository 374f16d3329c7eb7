import { relative } from '../workspace/paths';
import type { Place, TextFile } from '../workspace/text';
import type { Analysis, Finding } from './analysis';
import { colors } from './colors';
import { fixCommand, placeText } from './places';
import { printable } from './printable';
import { summaryLine } from './summary';

const SEVERITY_COLORS = { error: colors.red, warning: colors.yellow, info: colors.blue };
const MAX_RELATED = 5;
const FRAME_WIDTH = 160;

/** Paths are shown relative to `base`, the working directory, so that they can be clicked and copied. */
export function prettyReport(analysis: Analysis, base: string): string {
  const { findings, skipped, partial } = analysis;
  const notices = [
    ...skipped.map(
      ({ file, reason }) => `${colors.yellow('skipped')} ${printable(`${relative(base, file)}: ${reason}`)}`,
    ),
    ...partial.map(
      ({ place, reason }) => `${colors.yellow('in part')} ${printable(`${placeText(place, base)}: ${reason}`)}`,
    ),
  ];
  const blocks = findings.map((finding) => findingText(finding, analysis, base));
  return [...blocks, ...(notices.length ? [notices.join('\n')] : []), colors.bold(summaryLine([analysis]))].join(
    '\n\n',
  );
}

function findingText(
  { rule, severity, place, message, related, fixes }: Finding,
  analysis: Analysis,
  base: string,
): string {
  const color = SEVERITY_COLORS[severity];
  const file = analysis.textOf(place.file);
  const hidden = related.length - MAX_RELATED;
  return [
    `${colors.bold(`${placeText(place, base)}:${place.start.column}`)} ${color(severity)} ${colors.dim(rule)}`,
    `  ${printable(message)}`,
    ...(file ? codeFrame(file, place, color) : []),
    ...related
      .slice(0, MAX_RELATED)
      .map((one) => colors.dim(`  ${placeText(one.place, base)}  ${printable(one.message)}`)),
    ...(hidden > 0 ? [colors.dim(`  and ${hidden} more`)] : []),
    ...fixes.map((fix) => `  Fix: ${fixCommand(place, base, fix)}`),
  ].join('\n');
}

function codeFrame(file: TextFile, { start, end }: Place, color: (text: string) => string): string[] {
  const gutter = (label: string): string => colors.dim(`  ${label.padStart(String(start.line + 1).length)} | `);
  const skipped = start.column > FRAME_WIDTH ? start.column - FRAME_WIDTH / 2 : 0;
  const lines = [start.line - 1, start.line, start.line + 1].filter(
    (line) => line === start.line || (line > 0 && file.lineText(line).trim()),
  );
  return lines.flatMap((line) => {
    const text = printable(file.lineText(line).slice(skipped, skipped + 2 * FRAME_WIDTH));
    if (line !== start.line) return [gutter(String(line)) + text];
    const lead = text
      .slice(0, start.column - 1 - skipped)
      .replace(/[^\t]/gu, (character) => (isWide(character) ? '  ' : ' '));
    return [
      gutter(String(line)) + text,
      gutter('') + lead + color('^'.repeat(Math.max(1, end.line === line ? end.column - start.column : 1))),
    ];
  });
}

function isWide(character: string): boolean {
  return /\p{Emoji_Presentation}|\p{Script=Han}|\p{Script=Hiragana}|\p{Script=Katakana}|\p{Script=Hangul}/u.test(
    character,
  );
}
