// These run the command, so that a hang can be ended.
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { projectWith } from '../support/command';
import { ADMIN, WEB, type Files } from '../support/project';

const WRITE = `updateDoc(doc(db, 'posts', id), { n: increment(1) })`;
const HOT = `${WEB}export async function count(id) {\n// firebreak-rate 9/s\nawait ${WRITE};\n}`;

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join('\n');
const modules = (count: number, text: (n: number, next: string) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`m${n}.ts`, text(n, `./m${(n + 1) % count}`)]));
const source = (code: string) => ({ 'a.ts': WEB + code });
/** `v0` to `v60`, each made from the one before. */
const doubling = (first: string, next: (last: string) => string) =>
  `const v0 = ${first};\n${lines(60, (n) => `const v${n + 1} = ${next(`v${n}`)};`)}\n`;
const triggers = (count: number, targets: (n: number) => number[]) => ({
  'a.ts': `${ADMIN}import { onDocumentUpdated } from 'firebase-functions/firestore';\n${lines(count, (n) => {
    const writes = targets(n).map((to) => `db.doc('c${to}/all').update({ n: FieldValue.increment(1) });`);
    return `onDocumentUpdated('c${n}/{id}', () => {\n${writes.join('\n')} });`;
  })}`,
});
const rules = (body: string) => ({
  'a.ts': HOT,
  'firestore.rules': `service cloud.firestore { match /databases/{database}/documents {\n${body}\n} }`,
});
const nested = (depth: number) => '[\n'.repeat(depth) + ']\n'.repeat(depth);

function scan(files: Files, prepare?: (path: (name: string) => string) => void) {
  const { run, path } = projectWith({ ...files, 'apart/a.ts': `${WEB}setDoc(doc(db, 'apart', 'a'), {});` });
  prepare?.(path);
  const { stdout, stderr, status } = run('scan', '--format', 'json', '--fail-on', 'never');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const report = JSON.parse(stdout);
  expect(report.writes).toContainEqual(expect.objectContaining({ path: 'apart/a' }));
  return report;
}

test.each<[string, Files]>([
  [
    'an import cycle',
    modules(20, (_, next) => `${WEB}import { f as g } from '${next}';\nexport function f(id) { g(id); ${WRITE}; }`),
  ],
  ['a cycle of re-exports', modules(200, (n, next) => `export * from '${next}';\n${n ? '' : HOT}`)],
  [
    'values that hold themselves',
    source(
      `let s = {}, f = () => 1;\nexport function d(id) { s = { ...s, a: s.a }; s.b = s; f = wrap(f); f(setDoc(doc(db, 'd', s.x), s)); }`,
    ),
  ],
  [
    'classes that extend each other',
    source(`class A extends B { f(id) { super.f(id); ${WRITE}; } }\nclass B extends A {}\nnew B().f(x);`),
  ],
  [
    'calls that double at each level',
    source(
      `${lines(40, (n) => `function f${n}(id) { f${n + 1}(id + 'a'); f${n + 1}(id + 'b'); }`)}\nfunction f40(id) { ${WRITE}; }`,
    ),
  ],
  ['objects that double', source(`${doubling('{}', (v) => `{ a: ${v}, b: ${v} }`)}addDoc(collection(db, 'c'), v60);`)],
  [
    'an amount that doubles',
    source(
      `${doubling('x * 1', (v) => `${v} + ${v}`)}export async function f(id) {\nconst ref = doc(db, 'c', id);\nawait updateDoc(ref, { n: (await getDoc(ref)).get('n') + v60 }); }`,
    ),
  ],
  ['a path that doubles', source(`${doubling('x', (v) => `\`\${${v}}/\${${v}}\``)}setDoc(doc(db, v60), {});`)],
  [
    'a list that doubles',
    source(`${doubling('[1]', (v) => `[...${v}, ...${v}]`)}addDoc(collection(db, 'c'), { v60 });`),
  ],
  ['a long gap after "from"', { 'a.ts': `${HOT}\n// from${' \n'.repeat(400_000)}x` }],
  [
    'markup that never closes',
    { 'a.svelte': `<script>${HOT}</script>\n${'<a on:click={\n'.repeat(60_000)}${'<script \n'.repeat(60_000)}` },
  ],
  ['a cycle of triggers', triggers(50, (n) => [(n + 1) % 50])],
  ['triggers that all start one another', triggers(15, () => [...Array(15).keys()])],
  ['triggers that triple at each level', triggers(40, (n) => [n + 1, n + 1, n + 1])],
  ['100 nested branches', source(`export function f(id) {\n${'if (x) {\n'.repeat(100)}${WRITE}${'}\n'.repeat(100)}}`)],
  ['rules with comments that never close', rules('/* '.repeat(300_000))],
  ['rules with functions that never open', rules('function a '.repeat(100_000))],
  ['rules with a long gap', rules(`allow ${' '.repeat(50_000)}!`)],
  ['rules with nested wildcards', rules('match /{a=**} { allow read;\n'.repeat(500) + '}'.repeat(500))],
  [
    'a rule that calls itself',
    rules(
      `function f() { return resource.data.a${' && f()'.repeat(20)}; }\nmatch /posts/{id} { allow update: if f(); }`,
    ),
  ],
])('a scan ends, with nothing skipped, on %s', (_, files) => {
  const { writes, skipped } = scan(files);
  expect(writes.length).toBeGreaterThan(1);
  expect(skipped).toEqual([]);
});

test.each<[string, Files, string]>([
  ['size', source('const a = 1;\n'.repeat(160_000)), 'It is longer than 2,000,000 characters.'],
  ['line length', source(`${WRITE};`.repeat(1000)), 'It is minified or bundled.'],
  ['nesting', source(`const a = ${nested(20_000)}`), 'It is nested too deeply.'],
])('a file beyond the limit on %s is listed as skipped', (_, files, reason) => {
  expect(scan(files).skipped).toEqual([{ file: 'a.ts', reason }]);
});

test('a file with calls beyond the limit on depth is listed once, as skipped and as partial', () => {
  const chain = (depth: number) =>
    scan(
      source(`${lines(depth, (n) => `function f${n}(id) { f${n + 1}(id); }`)}\nfunction f${depth}(id) { ${WRITE}; }`),
    );
  const listed = [{ file: 'a.ts', reason: expect.stringContaining('deeper than 48') }];
  expect(chain(45)).toMatchObject({ skipped: [], partial: [] });
  expect(chain(55)).toMatchObject({ skipped: listed, partial: listed });
});

test.each([
  [3, '~3 writes/min'],
  [4, 'at least 3 writes/min'],
])('%i like routes from one entry point give %s', (count, load) => {
  const code = `export function click(uid) {\n${'save(uid);\n'.repeat(count)}}
    function save(uid) { write(uid); }
    function write(uid) {\nsetDoc(doc(db, 'users', uid), {}); }`;
  const line = (WEB + code).split('\n').length;
  expect(projectWith(source(code)).run('explain', `a.ts:${line}`).stdout).toContain(load);
});

test('a reference is followed through any number of files that write', () => {
  const passOn = (n: number) =>
    `import { ref as last } from './m${n - 1}';\nexport const ref = last;\nexport const save = () => ref.set({});`;
  const files = modules(8, (n) => (n ? passOn(n) : `${ADMIN}export const ref = db.doc('far/away');`));
  expect(scan(files).writes).toContainEqual(expect.objectContaining({ file: 'm7.ts', path: 'far/away' }));
});

test.each(['firestore.indexes.json', 'firebase.json'])('JSON beyond the limit on depth is a finding in %s', (file) => {
  expect(scan({ [file]: `{ "firestore": ${nested(20_000)} }` }).findings).toMatchObject([
    { file, message: expect.stringContaining('more than 200 levels') },
  ]);
});

test.each(['{ "a": [{}] }', '{ "a": "./b" }', 'null'])('a tsconfig with the paths %s ends no scan', (paths) => {
  const files = source(`import { a } from 'a';\nsetDoc(doc(db, a), {});`);
  expect(scan({ ...files, 'tsconfig.json': `{ "compilerOptions": { "paths": ${paths} } }` }).writes).toHaveLength(2);
});

test('a tsconfig that is nested too deeply is listed as skipped', () => {
  const files = {
    ...source(`import { a } from 'a';\nsetDoc(doc(db, a), {});`),
    'tsconfig.json': `{ "a": ${nested(20_000)} }`,
  };
  expect(scan(files).skipped).toMatchObject([{ file: 'tsconfig.json' }]);
});

test.each(['match /posts/{id} {', 'match /posts/id} { }'])('rules with %s are listed as partial', (body) => {
  expect(scan(rules(body)).partial).toMatchObject([{ file: 'firestore.rules' }]);
});

test.skipIf(process.platform === 'win32')('a pointer to a pipe is not read', () => {
  const files = { 'firebase.json': '{ "firestore": { "indexes": "pipe" } }' };
  const { findings } = scan(files, (path) => execFileSync('mkfifo', [path('pipe')]));
  expect(findings).toMatchObject([{ file: 'firebase.json', message: expect.stringContaining('pipe cannot be read') }]);
});

test.each(['firebreak.json', 'firebreak.baseline.json'])('a %s that cannot be read is an error', (name) => {
  const { run, path } = projectWith({ 'a.ts': HOT });
  symlinkSync(name, path(name));
  expect(run('scan')).toMatchObject({ status: 2, stderr: `firebreak: ${name}:1: It cannot be read.\n` });
});

test('links that lead in a circle are not followed', () => {
  const files = source(`import { a } from './loop';\nimport { b } from './self/self/a';\nsetDoc(doc(db, a, b), {});`);
  const { skipped } = scan(files, (path) => {
    symlinkSync('loop.ts', path('loop.ts'));
    symlinkSync('.', path('self'));
  });
  expect(skipped).toEqual([{ file: 'loop.ts', reason: 'The link is broken (ELOOP).' }]);
});
