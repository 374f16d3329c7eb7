import { createTwoFilesPatch } from 'diff';
import { applyChanges, type FixPlan } from '../fixes/fix';
import { relative } from '../workspace/paths';
import { colors } from './colors';
import { printable } from './printable';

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
