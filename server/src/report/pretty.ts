import { createTwoFilesPatch } from 'diff';
import picocolors from 'picocolors';
import { applyChanges, type FixId, type FixPlan } from '../fixes/fix';
import { relative } from '../workspace/paths';
import type { Place, TextFile } from '../workspace/text';
import type { Analysis, Finding } from './analysis';
import type { Explanation } from './explanation';
import { summaryLine } from './summary';
import { printable } from './printable';

// Left to itself, the library also colours a file or a pipe on Windows and in CI.
const colors = picocolors.createColors(picocolors.isColorSupported && (process.stdout.isTTY || 'FORCE_COLOR' in process.env));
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

export function prettyPlan({ edits, newFiles, notes, steps, undo }: FixPlan, base: string): string {
  const diffs = [
    ...edits.map(({ file, changes }) =>
      diffText(relative(base, file.path), file.text, applyChanges(file.text, changes)),
    ),
    ...newFiles.map(({ path, text }) => diffText(relative(base, path), undefined, text)),
  ];
  const section = (heading: string, lines: string[]): string[] =>
    lines.length ? [[colors.bold(heading), ...lines.map(printable)].join('\n')] : [];
  const stepLines = steps.flatMap(({ text, code }, index) => [
    `  ${index + 1}. ${text}`,
    ...(code?.split('\n').map((line) => `       ${line}`) ?? []),
  ]);
  return [
    ...diffs,
    ...section(
      'What changes',
      notes.map((note) => `  - ${note}`),
    ),
    ...section('Deploy in this order', stepLines),
    ...section('To undo it', undo ? [`  ${undo}`] : []),
  ].join('\n\n');
}

export function placeText({ file, start }: Place, base: string): string {
  return printable(`${relative(base, file)}:${start.line}`);
}

export function fixCommand(place: Place, base: string, fix: FixId): string {
  return `firebreak fix ${shellWord(placeText(place, base))} ${fix}`;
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

function diffText(path: string, before: string | undefined, after: string): string {
  const patch = createTwoFilesPatch(
    before === undefined ? '/dev/null' : `a/${path}`,
    `b/${path}`,
    before ?? '',
    after,
    undefined,
    undefined,
    { context: 2 },
  );
  const lines = patch
    .trimEnd()
    .split(/\r?\n/)
    .filter((line) => !/^(=+$|Index: )/.test(line))
    .map(printable);
  return lines
    .map((line) => (line.startsWith('+') ? colors.green(line) : line.startsWith('-') ? colors.red(line) : line))
    .join('\n');
}

function shellWord(text: string): string {
  return /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
