import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { isSource } from '../../server/src/workspace/file-kinds';
import { appAfter, NAMES, SWAPS, textAfter } from '../support/changing-app';
import { anyMutations, mutated } from '../support/mutate';
import { ADMIN, folderWith, WEB } from '../support/project';
import { LONG, seeded } from '../support/seeded';
import { expectSound } from '../support/soundness';

const EXAMPLES = readdirSync('docs/rules')
  .flatMap((name) => [...readFileSync(`docs/rules/${name}`, 'utf8').matchAll(/^```ts (web|admin)\r?\n([^]*?)^```/gm)])
  .map(([, sdk, code]) => ({ imports: sdk === 'web' ? WEB : ADMIN, code }));

/** It depends on no other file, so no fault elsewhere may hide its write. */
const BYSTANDER = { 'apart/firebreak.json': '{}', 'apart/a.ts': `${WEB}setDoc(doc(db, 'apart', 'a'), {});` };

test('mutated examples of each rule give no internal fault, and fixes that parse', LONG, () => {
  const { root, path } = folderWith({ 'a.ts': '' });
  const engine = new Engine(root);
  const offered = new Set<string>();
  const property = fc.property(
    fc.noBias(fc.constantFrom(...EXAMPLES)),
    anyMutations,
    ({ imports, code }, mutations) => {
      const text = imports + mutated('a.ts', code, mutations);
      engine.setText(path('a.ts'), text);
      showing(text, () => expectSound(engine, [path('a.ts')]).forEach((id) => offered.add(id)));
    },
  );
  fc.assert(property, seeded(350));
  expect(offered.size).toBeGreaterThan(6);
});

test.each([
  ['source files', NAMES.filter(isSource), 60],
  ['index files', ['firestore.indexes.json'], 30],
  ['rules files', ['firestore.rules'], 30],
  ['configs', NAMES.filter((name) => /(firebase|firebreak|package|tsconfig)\.json$/.test(name)), 30],
])('mutated %s give no internal fault, and the rest of the project goes on', LONG, (_, names, runs) => {
  const { root, path } = folderWith({ ...appAfter(), ...BYSTANDER });
  const engine = new Engine(root);
  const offered = new Set<string>();
  const anyFile = fc.noBias(fc.constantFrom(...names)).chain((name) => {
    const swaps = fc.subarray(SWAPS.filter((swap) => swap.name === name));
    return swaps.map((chosen) => ({ name, whole: textAfter(name, chosen) }));
  });
  const property = fc.property(anyFile, anyMutations, ({ name, whole }, mutations) => {
    const text = mutated(name, whole, mutations);
    engine.setText(path(name), text);
    try {
      showing(text, () => expectSound(engine, NAMES.map(path)).forEach((id) => offered.add(id)));
      expect(engine.analyze().writes.map(({ place }) => place.file)).toContain(path('apart/a.ts'));
    } finally {
      engine.clearText(path(name));
    }
  });
  fc.assert(property, seeded(runs));
  expect([...offered]).toEqual(expect.arrayContaining(['shard-counter', 'exempt-field', 'shard-timestamp']));
});

/** The mutations alone would say little about a failure. */
function showing(text: string, check: () => void) {
  try {
    check();
  } catch (error) {
    throw new Error(`With this text:\n${text}`, { cause: error });
  }
}
