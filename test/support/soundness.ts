import { expect } from 'vitest';
import type { Engine } from '../../server/src/engine';
import { factsOf } from '../../server/src/facts/file-facts';
import { securityRulesOf } from '../../server/src/facts/security-rules';
import { applyChanges, type OfferedFix } from '../../server/src/fixes/fix';
import { htmlReport } from '../../server/src/report/html/page';
import { jsonReport } from '../../server/src/report/json';
import { lensesIn } from '../../server/src/report/lens';
import { markdownReport } from '../../server/src/report/markdown';
import { prettyReport } from '../../server/src/report/pretty';
import { sarifReport } from '../../server/src/report/sarif';
import { isSource } from '../../server/src/workspace/file-kinds';
import { parseJson } from '../../server/src/workspace/json';
import { isWithin } from '../../server/src/workspace/paths';
import { TextFile } from '../../server/src/workspace/text';

// The notes of use-increment speak of NaN on purpose.
const INTERNAL_FAULT =
  /(Firebreak failed|would leave a syntax error|nested too deeply|(?<!gave |holds |stays )\bNaN\b|\[object ).{0,120}/g;

/**
 * What the engine owes for any input: no report, lens or fix shows an internal fault, and each fix that is offered in
 * these files stays in the project and parses. Returns the IDs of those fixes.
 */
export function expectSound(engine: Engine, paths: string[]) {
  const analysis = engine.analyze();
  const { root } = analysis;
  const lenses = paths.flatMap((path) => lensesIn(analysis, path)).map((lens) => lens.explain());
  const fixes = paths.flatMap((path) => [
    ...engine.fixesAt(path, 1, Infinity).map(({ fix }) => fix),
    ...[engine.fixAll(path) ?? []].flat(),
  ]);
  const shown = [
    jsonReport(analysis),
    htmlReport([analysis], { base: root }),
    ...[prettyReport, markdownReport, sarifReport].map((report) => report(analysis, root)),
    JSON.stringify([lenses, fixes]),
  ];
  expect(shown.join('\n').match(INTERNAL_FAULT)).toBeNull();

  const offered = fixes.filter((fix) => fix.kind === 'offered');
  expect(offered.flatMap((fix) => faultsOf(fix, root))).toEqual([]);
  return offered.map(({ id }) => id);
}

function faultsOf(fix: OfferedFix, root: string) {
  const { edits, newFiles } = fix.plan();
  const results = [
    ...edits.map(({ file, changes }) => ({ path: file.path, text: applyChanges(file.text, changes), before: file })),
    ...newFiles.map((file) => ({ ...file, before: new TextFile(file.path, '') })),
  ];
  return results
    .filter(({ path, text, before }) => !isWithin(root, path) || (parses(before) && !parses(new TextFile(path, text))))
    .map(({ path, text }) => `${fix.id} gives ${path}:\n${text}`);
}

function parses(file: TextFile) {
  if (file.path.endsWith('.rules')) return securityRulesOf(file).isWhole;
  return isSource(file.path) ? !factsOf(file).syntaxError : !parseJson(file).error;
}
