import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { lensesIn } from '../../server/src/report/lens';
import { ADMIN, folderWith, WEB } from '../support/project';

const SAMPLES = readdirSync('docs/rules')
  .flatMap((name) => [...readFileSync(`docs/rules/${name}`, 'utf8').matchAll(/^```ts (web|admin)\r?\n([^]*?)^```/gm)])
  .map(([, sdk, code]) => ({ imports: sdk === 'web' ? WEB : ADMIN, tokens: code.split(/(\w+|\S)/) }));

/** Each edit deletes a run of tokens, or puts another token of the same sample in their place. */
const edits = fc.array(fc.record({ at: fc.nat(), count: fc.nat(6), from: fc.option(fc.nat()) }), {
  minLength: 1,
  maxLength: 3,
});

test('half-typed and scrambled code never makes the engine, a lens or a fix fail', () => {
  const { root, path } = folderWith({ 'a.ts': '' });
  const engine = new Engine(root);
  let findings = 0;
  const property = fc.property(fc.constantFrom(...SAMPLES), edits, (sample, changes) => {
    const tokens = [...sample.tokens];
    for (const { at, count, from } of changes)
      tokens.splice(at % tokens.length, count, from === null ? '' : sample.tokens[from % sample.tokens.length]);
    engine.setText(path('a.ts'), sample.imports + tokens.join(''));

    const analysis = engine.analyze();
    expect(analysis.skipped).toEqual([]);
    for (const lens of lensesIn(analysis, path('a.ts')))
      expect(JSON.stringify(lens.explain())).not.toMatch(/NaN|\[object/);
    const reasons = engine
      .fixesAt(path('a.ts'), 1, Infinity)
      .flatMap(({ fix }) => (fix.kind === 'refused' ? [fix.reason] : []));
    expect(reasons.filter((reason) => reason.startsWith('Firebreak failed'))).toEqual([]);
    findings += analysis.findings.length;
  });
  fc.assert(property, { seed: 20_270_102, numRuns: 30 * Number(process.env.FIREBREAK_RUNS ?? 30) });
  expect(findings).toBeGreaterThan(50);
});
