import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { ADMIN, folderWith, reportOf, WEB } from '../support/project';

/** Versions of each file. Most change what another file means. */
const VERSIONS: Record<string, string[]> = {
  'names.ts': [`export const POSTS = 'posts';`, `export const POSTS = 'stories';`, `export * from './more';`],
  'more.ts': [`export const POSTS = 'more';`, `export const OTHER = 1;`],
  'refs.ts': [
    `${WEB}import { POSTS } from '@/names';\nexport const post = (id) => doc(db, POSTS, id);`,
    `${WEB}import { POSTS } from './names';\n\n\nexport const post = (id) => doc(db, POSTS, 'all');`,
    `export const post = (id) => id;`,
  ],
  'likes.ts': [
    `${WEB}import { post } from './refs';\nexport const like = (id) => updateDoc(post(id), { n: increment(1) });`,
    `${WEB}import { post } from './refs';\n// firebreak-rate 9/s\nexport const like = (id) => runTransaction(db, async (tx) => { tx.update(post(id), { n: (await tx.get(post(id))).get('n') + 1 }); });`,
    `${WEB}import { post } from './refs';\nexport async function like(id) { updateDoc(post(id), { n: (await getDoc(post(id))).get('n') + 1 }); }`,
  ],
  'page.tsx': [
    `import { like } from './likes';\nexport const Page = ({ id }) => <a onClick={() => like(id)} />;`,
    `import { like } from './likes';\nsetInterval(() => like(location.hash), 200);`,
    `export const Page = () => null;`,
  ],
  'Page.vue': [`<template><a @scroll="like(id)" /></template><script setup>import { like } from './likes';</script>`],
  'functions/index.js': [
    `${ADMIN}import { onDocumentUpdated } from 'firebase-functions/firestore';\nonDocumentUpdated('posts/{id}', () => db.doc('stats/all').update({ n: FieldValue.increment(1) }));`,
  ],
  'firebreak.json': [
    `{ "traffic": { "activeUsers": 50 } }`,
    `{ "exclude": ["page.tsx"] }`,
    `{ "rules": { "hot-document": "error" } }`,
  ],
  'tsconfig.json': [`{ "compilerOptions": { "paths": { "@/names": ["./more.ts"] } } }`, `{}`],
  '.gitignore': ['functions/', 'refs.ts', ''],
};
const NAMES = Object.keys(VERSIONS);

const step = fc.record({
  act: fc.constantFrom('type', 'type', 'type half', 'save', 'save', 'close', 'delete'),
  name: fc.constantFrom(...NAMES),
  version: fc.nat(2),
  cut: fc.nat(400),
});

test('after any sequence of edits, the results equal those of a cold scan', () => {
  const seen = new Set<string>();
  const property = fc.property(fc.array(step, { minLength: 8, maxLength: 25 }), (steps) => {
    const start = Object.fromEntries(NAMES.slice(0, 7).map((name) => [name, VERSIONS[name][0]]));
    const folder = folderWith(start);
    const engine = new Engine(folder.root);
    const [saved, open] = [new Map(Object.entries(start)), new Map<string, string>()];

    for (const { act, name, version, cut } of steps) {
      const text = VERSIONS[name][version % VERSIONS[name].length];
      if (act === 'type' || act === 'type half') {
        // An editor has only files open that exist.
        if (!saved.has(name)) continue;
        open.set(name, act === 'type' ? text : text.slice(0, cut));
        engine.setText(folder.path(name), open.get(name));
      } else if (act === 'save') {
        saved.set(name, text);
        folder.write({ [name]: text });
        engine.changedOnDisk(folder.path(name));
      } else {
        open.delete(name);
        engine.clearText(folder.path(name));
        if (act === 'delete' && saved.delete(name)) rmSync(folder.path(name));
        if (act === 'delete') engine.changedOnDisk(folder.path(name));
      }
      const report = reportOf(engine);
      expect(report).toEqual(reportOf(new Engine(folderWith(Object.fromEntries([...saved, ...open])).root)));
      seen.add(JSON.stringify(report));
    }
  });
  fc.assert(property, { seed: 20_270_102, numRuns: Number(process.env.FIREBREAK_RUNS ?? 30) });
  expect(seen.size).toBeGreaterThan(50);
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
