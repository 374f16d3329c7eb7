import { expect, test } from 'vitest';
import { findFix, fixed, refusal } from '../support/fix';
import { serverApp, webApp } from './counter-app';

const fix = (input, variant?) => fixed(input, 'shard-counter', variant);
const LISTED = "return db.collection('posts').orderBy('views').limit(9).get().then((all) => [id, all]);";
const manifest = (dependencies: object, more = {}) => JSON.stringify({ dependencies, ...more });
const FUNCTIONS = { 'firebase-admin': '^13.0.0', 'firebase-functions': '^6.0.0' };

test.each([
  ['a query by the field', LISTED, 'may filter, order or sum by it'],
  ['a listener', "post(id).onSnapshot((snap) => console.log(snap.get('views')));", 'listens'],
  ['a document that is passed on', 'return (await post(id).get()).data();', 'passes the document on'],
  ['no reader', 'return id;', 'another app probably does'],
])('the roll-up comes with %s', (_, reader, cause) => {
  const { title, note } = fix(serverApp(reader));
  expect([title, note]).toEqual(['Shard across 4, with a roll-up', expect.stringContaining(cause)]);
  expect(findFix(serverApp(reader), 'shard-counter', 'roll-up').fix).toBeUndefined();
});

test.each([
  ['hook.ts', 'export const views = (post: { views: number }) => post.views;'],
  ['Post.svelte', '<script>export let post;</script>\n<b>{post.views}</b>'],
  [
    'live.js',
    "import { docData } from 'rxfire/firestore';\nimport { doc, getFirestore } from 'firebase/firestore';\nexport const live = (id) => docData(doc(getFirestore(), 'posts', id));",
  ],
])('the roll-up comes with a reader that is not followed, in %s', (name, text) => {
  const { fix } = findFix({ 'app.ts': serverApp(), [name]: text }, 'shard-counter');
  expect(fix).toMatchObject({ kind: 'offered', title: 'Shard across 4, with a roll-up' });
});

test.each([
  ['useFirestoreDocumentMutation', 'posts', 'refused'],
  ['upsert', 'posts', 'refused'],
  ['useFirestoreDocumentMutation', 'users', 'offered'],
  ['useSettings', 'posts', 'offered'],
])('%s of another package, given a document of %s, leaves the fix %s', (name, collection, kind) => {
  const hook = `import { ${name} } from 'data-layer';
import { doc, getFirestore } from 'firebase/firestore';
export const use = (id) => ${name}(doc(getFirestore(), '${collection}', id));`;
  expect(findFix({ 'app.ts': serverApp(), 'hook.js': hook }, 'shard-counter').fix).toMatchObject({ kind });
});

test.each([
  ['await post(id).delete();\nawait post(id).create({ views: 0 });', 'which resets'],
  ['await db.doc(`old/${id}`).set((await post(id).get()).data()!);\nawait post(id).delete();', 'after a copy'],
])('no roll-up makes up for %s', (body, reason) => {
  expect(refusal(serverApp(body), 'shard-counter')).toMatch(reason);
});

test('the roll-up comes with a delete trigger that reads the count', () => {
  const trigger = `import { onDocumentDeleted } from 'firebase-functions/v2/firestore';
export const watch = onDocumentDeleted('posts/{id}', (event) => console.log(event.data.get('views')));`;
  expect(fix({ 'app.ts': serverApp(), 'trigger.ts': trigger }).note).toMatch('because trigger.ts:2');
});

test('the roll-up comes with a component whose markup may show the document', () => {
  const page = `<script>\n${webApp().replaceAll(': string', '')}const post = (await getDoc(doc(db, 'posts', 'a'))).data();\n</script>\n{post.views}`;
  expect(fix({ 'Post.svelte': page }).note).toMatch('the markup');
});

test('the roll-up gets a codebase and an index, which deploy before the code', () => {
  const { files, steps } = fix(serverApp(), 'roll-up');
  expect(JSON.parse(files['firebase.json'])).toEqual({
    firestore: { indexes: 'firestore.indexes.json' },
    functions: [{ source: 'functions', codebase: 'roll-ups' }],
  });
  expect(JSON.parse(files['firestore.indexes.json']).fieldOverrides[0].indexes).toContainEqual({
    order: 'DESCENDING',
    queryScope: 'COLLECTION_GROUP',
  });
  expect(files['functions/index.js']).toContain('rollUpPostsViews');
  expect(steps.map(({ text }) => /indexes|functions|reads|increments/.exec(text)![0])).toEqual([
    'indexes',
    'functions',
    'reads',
    'increments',
  ]);
});

test('the roll-up joins the codebase that there is', () => {
  const { files, newFiles } = fix({
    'firebase.json': '{ "functions": { "source": "backend" } }',
    'backend/package.json': manifest(FUNCTIONS, { main: 'lib/index.js' }),
    'backend/src/index.ts': serverApp(LISTED),
  });
  expect(files['backend/src/index.ts']).toMatch(/\n\nexport \{ rollUpPostsViews \} from '.\/rollUpPostsViews';\n$/);
  expect(newFiles.map(({ path }) => path.split('/').at(-1))).toEqual([
    'viewsCounter.ts',
    'rollUpPostsViews.ts',
    'firestore.indexes.json',
  ]);
});

test('the roll-up goes beside a codebase that is too old for it', () => {
  const { files } = fix({
    'firebase.json': '{ "functions": { "predeploy": [] } }',
    'functions/package.json': manifest({ ...FUNCTIONS, 'firebase-functions': '^3.0.0' }),
    'functions/index.js': '',
    'app.ts': serverApp(LISTED),
  });
  expect(JSON.parse(files['firebase.json']).functions).toEqual([
    { predeploy: [], source: 'functions', codebase: 'default' },
    { source: 'roll-ups', codebase: 'roll-ups' },
  ]);
});

test('the roll-up does not stand in the way of a second counter', () => {
  const { files } = fix(serverApp(LISTED));
  const second = fix({ ...files, 'clips.ts': serverApp(LISTED).replaceAll('posts', 'clips') });
  expect(second.files['functions/index.js']).toMatch(/rollUpPostsViews[^]*rollUpClipsViews/);
});
