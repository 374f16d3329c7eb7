import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULE_IDS } from '../../server/src/workspace/config';
import { ADMIN, scan, WEB } from '../support/project';

/**
 * The code blocks of one section, as a project. A fence says `web` or `admin` for the imports that the example leaves
 * out, or `file=NAME` for a file that stands as it is.
 */
function exampleIn(page: string, heading: string) {
  const section = page.split(/^## /m).find((text) => text.startsWith(`${heading}\n`)) ?? '';
  const blocks = [...section.matchAll(/^```\w+ (web|admin|file=\S+)\n([^]*?)^```/gm)];
  expect(blocks.length, `examples under "${heading}"`).toBeGreaterThan(0);
  const files = blocks.map(([, kind, code], index) =>
    kind.startsWith('file=') ? [kind.slice(5), code] : [`example${index}.tsx`, (kind === 'web' ? WEB : ADMIN) + code],
  );
  const report = scan(Object.fromEntries(files));
  expect([...report.skipped, ...report.partial]).toEqual([]);
  return report.findings.map((finding) => finding.rule);
}

test('every rule has a page, and every page a rule', () => {
  expect(readdirSync('docs/rules').sort()).toEqual(RULE_IDS.map((rule) => `${rule}.md`).sort());
});

test.each(RULE_IDS)('the examples on the page of %s do what it says', (rule) => {
  const page = readFileSync(`docs/rules/${rule}.md`, 'utf8').replaceAll('\r\n', '\n');
  expect(exampleIn(page, 'Reported')).toContain(rule);
  expect(exampleIn(page, 'Better')).not.toContain(rule);
});

test('the README lists every rule', () => {
  const readme = readFileSync('README.md', 'utf8');
  expect(RULE_IDS.filter((rule) => !readme.includes(`(docs/rules/${rule}.md)`))).toEqual([]);
});
