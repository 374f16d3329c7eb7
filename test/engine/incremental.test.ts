import { rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { applyChanges, FIX_IDS } from '../../server/src/fixes/fix';
import { lensesIn } from '../../server/src/report/lens';
import { RULE_IDS } from '../../server/src/workspace/config';
import { NAMES, SWAPS } from '../support/changing-app';
import { anyStep, Editing, type Follower, type Step } from '../support/editing';
import { ADMIN, folderWith, reportOf, WEB } from '../support/project';
import { LONG, seeded } from '../support/seeded';

/** All that a user can see: the report, each lens with its explanation, and each fix's result or refusal. */
function everythingIn(engine: Engine, names: string[]) {
  const analysis = engine.analyze();
  const paths = names.toSorted().map((name) => `${engine.root}/${name}`);
  const lenses = paths.flatMap((path) => lensesIn(analysis, path)).map((lens) => ({ ...lens, ...lens.explain() }));
  const fixes = paths
    .flatMap((path) => engine.fixesAt(path, 1, Infinity))
    .map(({ fix }) => {
      if (fix.kind === 'refused') return fix;
      const { edits, ...plan } = fix.plan();
      return {
        ...fix,
        ...plan,
        edits: edits.map(({ file, changes }) => [file.path, applyChanges(file.text, changes)]),
      };
    });
  const everything = { ...reportOf(engine), configErrors: analysis.configErrors, lenses, fixes };
  return JSON.parse(JSON.stringify(everything).replaceAll(engine.root, ''));
}

function startEditing() {
  const editing = new Editing();
  const { root, path } = editing.folder;
  const engine = new Engine(root);
  const setText = (name: string, text: string) => engine.setText(path(name), text);
  const follower: Follower = {
    open: setText,
    edit: setText,
    close: (name) => engine.clearText(path(name)),
    changedOnDisk: (...names) => names.forEach((name) => engine.changedOnDisk(path(name))),
  };
  return {
    engine,
    take: (step: Step) => editing.take(step, follower),
    warm: () => everythingIn(engine, Object.keys(editing.files())),
    cold() {
      const files = editing.files();
      const copy = folderWith(files).root;
      const result = everythingIn(new Engine(copy), Object.keys(files));
      rmSync(copy, { recursive: true });
      return result;
    },
  };
}

test('each single edit, and undoing it, gives the results of a cold scan', LONG, async () => {
  const { take, warm, cold } = startEditing();
  const start = warm();
  const seen = new Set<string>();
  for (const swap of SWAPS.filter(({ choice }) => choice > 0)) {
    await take({ act: 'type', swap });
    const result = warm();
    expect(result, JSON.stringify(swap)).toEqual(cold());
    await take({ act: 'type', swap: { ...swap, choice: 0 } });
    expect(warm(), `undoing ${JSON.stringify(swap)}`).toEqual(start);
    for (const { rule } of result.findings) seen.add(rule);
    for (const { id, kind } of result.fixes) if (kind === 'offered') seen.add(id);
  }
  expect([...RULE_IDS, ...FIX_IDS].filter((id) => !seen.has(id))).toEqual([]);
});

test('lines that only shift, in any file, give the results of a cold scan', LONG, async () => {
  const { take, warm, cold } = startEditing();
  warm();
  for (const name of NAMES) {
    await take({ act: 'shift lines', name, at: 0 });
    expect(warm(), name).toEqual(cold());
  }
});

test(
  'after any edits, renames, deletions and config changes, the results equal those of a cold scan',
  LONG,
  async () => {
    // Changes can pile up unseen, or arrive in the middle of an analysis.
    const then = fc.constantFrom('compare', 'compare', 'go on', 'start an analysis');
    const seen = new Set<string>();
    const property = fc.asyncProperty(fc.array(fc.tuple(anyStep, then), { minLength: 20 }), async (steps) => {
      const { engine, take, warm, cold } = startEditing();
      warm();
      for (const [step, next] of steps) {
        await take(step);
        if (next === 'start an analysis') await startAnalysis(engine);
        if (next !== 'compare') continue;
        const result = warm();
        expect(result, JSON.stringify(step)).toEqual(cold());
        seen.add(JSON.stringify(result));
      }
    });
    await fc.assert(property, { ...seeded(6), endOnFailure: true });
    expect(seen.size).toBeGreaterThan(30);
  },
);

test('an ignored file that is deleted while it is open stays ignored', async () => {
  const { take, warm, cold } = startEditing();
  const name = 'functions/src/index.js';
  await take({ act: 'save', swap: { name: '.gitignore', place: 0, choice: 2 } });
  await take({ act: 'shift lines', name, at: 0 });
  await take({ act: 'delete', name });
  expect(warm()).toEqual(cold());
});

test('a link that leads to itself can appear', () => {
  const { root, path } = folderWith({});
  const engine = new Engine(root);
  engine.analyze();
  symlinkSync('loop.ts', path('loop.ts'));
  engine.changedOnDisk(path('loop.ts'));
  expect(reportOf(engine).skipped).toMatchObject([{ file: 'loop.ts' }]);
});

/** Stops after the first slice. */
async function startAnalysis(engine: Engine) {
  const cancel = new AbortController();
  await engine.analyzeInSlices({ signal: cancel.signal, onProgress: () => cancel.abort() }).catch((error) => {
    if (!cancel.signal.aborted) throw error;
  });
}

test('an edit works out again only the writes that rest on what it changed', () => {
  const helpers = (name: string, top = '') =>
    `${WEB}${top}export const put = (id) => setDoc(doc(db, 'puts', id), {});\nexport const note = () => setDoc(doc(db, '${name}', 'a'), {});`;
  const { root, path } = folderWith({
    'helpers.ts': helpers('notes'),
    'put.ts': `import { put } from './helpers';\nexport const run = (id) => put(id);`,
    'note.ts': `import { note } from './helpers';\nexport const run = () => note();`,
  });
  const engine = new Engine(root);
  const paths = () => engine.analyze().writes.map((write) => write.path);
  const [put, note] = paths();

  engine.setText(path('helpers.ts'), helpers('memos', '// Two lines\n// more\n'));
  expect(engine.analyze().writes.map(({ place }) => place.start.line)).toEqual([5, 6]);
  expect(paths()[0]).toBe(put);
  expect(paths()[1]).not.toEqual(note);
});

test('an edit to one function keeps what the others in its file write', () => {
  const functions = (name: string) =>
    `${ADMIN}import { onCall } from 'firebase-functions/v2/https';
export const note = onCall(() => db.doc('${name}/a').set({}));
export const put = onCall(() => db.doc('puts/a').set({}));
export const clear = () => db.doc('puts/b').delete();`;
  const { root, path } = folderWith({ 'index.ts': functions('notes') });
  const engine = new Engine(root);
  const paths = () => engine.analyze().writes.map((write) => write.path);
  const before = paths();

  engine.setText(path('index.ts'), functions('other-notes'));
  expect(paths().map((one, index) => one === before[index])).toEqual([false, true, true]);
});

test('an analysis in slices starts again when a file changes, and can be cancelled', async () => {
  const files = Array.from({ length: 300 }, (_, n) => [
    `f${n}.ts`,
    `${WEB}export const put = () => setDoc(doc(db, 'c${n}', 'a'), {});`,
  ]);
  const { root, path } = folderWith(Object.fromEntries(files));
  const engine = new Engine(root);
  const cancel = new AbortController();
  await expect(engine.analyzeInSlices({ signal: cancel.signal, onProgress: () => cancel.abort() })).rejects.toThrow();

  const analysis = await engine.analyzeInSlices({ onProgress: () => engine.setText(path('f0.ts'), '') });
  expect(analysis.writes).toHaveLength(299);
});
