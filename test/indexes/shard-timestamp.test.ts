import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { refusal } from '../support/fix';
import { BACKFILL, SERVER_APP, shardedInTwoSteps, step, WEB_APP } from './sharding';
import { composite, exemption, FIREBASE, indexFile } from './support';

const INDEXES = 'firestore.indexes.json';
const FILTER = "where('shard', 'in', [0, 1, 2, 3])";
const server = (more = '', indexes = ['parcels: state, at', 'parcels: state, size']) => ({
  'app.ts': SERVER_APP + more,
  ...indexFile(indexes),
});

test('adds writers, indexes and a backfill first, and queries and exemptions second', () => {
  const { first, second } = shardedInTwoSteps(server());
  const sharded = ['state, at', 'at desc', 'size, at'].map((fields) => composite(`parcels: shard, ${fields}`));
  const written = SERVER_APP.replace('at: new Date()', 'at: new Date(), shard: Math.floor(Math.random() * 4)');
  expect(first.files['app.ts']).toBe(written);
  expect(parse(first.files[INDEXES])).toEqual({
    indexes: [composite('parcels: state, at'), composite('parcels: state, size'), ...sharded],
    fieldOverrides: [],
  });
  expect(first.steps.map(({ text, code }) => code ?? text.split(' ').slice(0, 3).join(' '))).toEqual([
    'Run firebase deploy',
    'Deploy the writers.',
    `node ${BACKFILL} <project-id>`,
    'Only then run',
  ]);
  expect(first.notes.join()).toContain('$2.40 per million');

  expect(second.files['app.ts']).toBe(
    written
      .replace("    .orderBy('at')", `    .${FILTER}\n    .orderBy('at')`)
      .replace('some.orderBy', `some.${FILTER}.orderBy`)
      .replace('[1, 2]).orderBy', `[1, 2]).${FILTER}.orderBy`),
  );
  expect(parse(second.files[INDEXES])).toEqual({
    indexes: [composite('parcels: state, size'), ...sharded],
    fieldOverrides: [exemption('parcels', 'at'), exemption('parcels', 'shard')],
  });
});

test("writes in the author's style, and creates the index file", () => {
  const { files } = shardedInTwoSteps({ 'app.ts': WEB_APP.replaceAll('\n', '\r\n') }).second;
  const filter = FILTER.replaceAll("'", '"');
  expect(files['app.ts']).toBe(
    WEB_APP.replace('\t\tstate,', '\t\tshard: Math.floor(Math.random() * 4),\n\t\tstate,')
      .replace('orderBy("at"),', `${filter}, orderBy("at"),`)
      .replace('\t\t\torderBy', `\t\t\t${filter},\n\t\t\torderBy`)
      .replaceAll('\n', '\r\n'),
  );
  expect(files[BACKFILL]).toContain('from "firebase-admin/firestore"\r\n');
  // limitToLast reads the index backward.
  expect(parse(files[INDEXES]).indexes).toEqual(
    ['state, at desc', 'at desc'].map((fields) => composite(`parcels: shard, ${fields}`)),
  );
});

test.each([
  [
    'compat, in a classic script',
    'app.html',
    `<script>
const parcels = firebase.firestore().collection('parcels');
// firebreak-rate 1800/s
function queue() { parcels.add({ at: Date.now() }); }
parcels.orderBy('at').onSnapshot(() => {});
</script>`,
    `parcels.${FILTER}.orderBy('at')`,
  ],
  [
    'AngularFire',
    'app.ts',
    `import { AngularFirestore } from '@angular/fire/compat/firestore';
export class Depot {
  constructor(private afs: AngularFirestore) {}
  // firebreak-rate 1800/s
  queue() { return this.afs.collection('parcels').add({ at: Date.now() }); }
  all() { return this.afs.collection('parcels', (ref: any) => ref.orderBy('at')).valueChanges(); }
}`,
    `ref.${FILTER}.orderBy('at')`,
  ],
  [
    'an optional filter, in CommonJS',
    'app.cjs',
    `const { addDoc, collection, getDocs, getFirestore, query, where: filter } = require('firebase/firestore');
const parcels = collection(getFirestore(), 'parcels');
// firebreak-rate 1800/s
exports.queue = () => addDoc(parcels, { at: Date.now() });
exports.all = (since) => getDocs(query(parcels, ...(since ? [filter('at', '>', since)] : [])));`,
    `[${FILTER.replace('where', 'filter')}, filter('at', '>', since)]`,
  ],
  [
    'a collection group, with where() to import',
    'app.js',
    `import { addDoc, collection, collectionGroup, getDocs, getFirestore, orderBy, query } from 'firebase/firestore/lite';
// firebreak-rate 1800/s
export const queue = () => addDoc(collection(getFirestore(), 'parcels'), { at: Date.now() });
export const all = () => getDocs(query(collectionGroup(getFirestore(), 'parcels'), orderBy('at')));`,
    "orderBy, query, where } from 'firebase/firestore/lite'",
  ],
])('rewrites %s', (_, name, code, expected) => {
  expect(shardedInTwoSteps({ [name]: code }).second.files[name]).toContain(expected);
});

test('keeps comments, legacy forms, unknown keys and the TTL', () => {
  const fields = '[{ "fieldPath": "state", "mode": "ASCENDING" }, { "fieldPath": "at", "mode": "ASCENDING" }]';
  const text = `{
    // Ours.
    "indexes": [{ "collectionId": "parcels", "density": "SPARSE_ALL", "fields": ${fields} }],
    "fieldOverrides": [{ "collectionGroup": "parcels", "fieldPath": "at", "ttl": true, "indexes": [{ "order": "DESCENDING" }] }]
}`;
  const after = shardedInTwoSteps({ 'app.ts': SERVER_APP, 'firebase.json': FIREBASE, [INDEXES]: text }).second.files[
    INDEXES
  ];
  expect(after).toContain('    // Ours.');
  expect(parse(after).indexes[0]).toMatchObject({
    density: 'SPARSE_ALL',
    fields: [{ fieldPath: 'shard' }, ...JSON.parse(fields)],
  });
  expect(parse(after).fieldOverrides[0]).toEqual({ ...exemption('parcels', 'at'), ttl: true });
});

test('gives a shard to every write that can make a document, at any depth, and to no update', () => {
  const { files } = shardedInTwoSteps(
    server(`export async function others(id: string, data: object) {
  await parcels.doc(id).set(data, { merge: true });
  await db.batch().create(db.doc(\`depots/\${id}/parcels/a\`), {}).commit();
  await parcels.doc(id).update({ size: 0 });
}`),
  ).first;
  expect(files['app.ts']).toContain(`.set({ ...data, shard: Math.floor(Math.random() * 4) }, { merge: true });
  await db.batch().create(db.doc(\`depots/\${id}/parcels/a\`), { shard: Math.floor(Math.random() * 4) }).commit();
  await parcels.doc(id).update({ size: 0 });`);
});

test('adds no type error to a typed collection', () => {
  const type = "as import('firebase-admin/firestore').CollectionReference<{ state: string; size: number; at: Date }>";
  const { files } = shardedInTwoSteps({ 'app.ts': SERVER_APP.replace("('parcels')", `('parcels') ${type}`) }).second;
  expect(files['app.ts']).toContain('...{ shard:');
});

test('goes back to step 1 for a writer that was added in between', () => {
  const { files } = step(server());
  const again = step({ ...files, 'app.ts': `${files['app.ts']}export const late = () => parcels.add({ size: 1 });` });
  expect(again.title).toContain('step 1 of 2');
  expect(again.newFiles).toEqual([]);
  expect(again.files['app.ts']).toContain('{ size: 1, shard: Math.floor(Math.random() * 4) }');
});

test('adds no exemption and no index of its own on Enterprise', () => {
  const { files } = shardedInTwoSteps({
    ...server('', ['parcels: state, at']),
    'firebreak.json': '{ "edition": "enterprise" }',
  }).second;
  expect(parse(files[INDEXES])).toEqual({ indexes: [composite('parcels: shard, state, at')], fieldOverrides: [] });
});

test("keeps a collection's name text in the backfill", () => {
  const { newFiles } = step({ 'app.ts': SERVER_APP.replace("'parcels'", () => '"it\'s ${x} \\n"') });
  const script = newFiles.find(({ path }) => path.endsWith('.mjs'));
  expect(script.path).toMatch(/\/scripts\/backfill-[\w-]+\.mjs$/);
  expect(new Function(`return ${/collectionGroup\((.*?)\)\.select/.exec(script.text)[1]}`)()).toBe("it's ${x} \n");
});

describe('refuses', () => {
  test.each([
    ['db.collection(x).add({})', 'a collection that cannot be worked out'],
    ["parcels.doc(x).update({ shard: 'eu' })", 'another use for a field of parcels named "shard"'],
    ["parcels.where('shard', '==', x).get()", 'another use'],
    ["['parcels', 'crates'].map((name) => db.collection(x ? 'parcels' : 'crates').add({ name }))", 'other callers too'],
    ["parcels.doc(x).set({ size: 1 }, { mergeFields: ['size'] })", 'only the fields that its options list'],
    ['parcels.withConverter(x).add({ size: 1 })', 'converter'],
    ['parcels.orderBy(x).get()', 'a field that cannot be worked out'],
    ["parcels.where('size', 'in', x).orderBy('at').get()", 'a list of unknown length'],
    ["parcels.where('size', 'in', [1, 2, 3, 4, 5, 6, 7, 8]).orderBy('at').get()", '32 alternatives with 4 shards'],
    ["parcels.where('at', 'not-in', [x]).get()", 'not-in'],
    ["parcels.where(Filter.or(Filter.where('size', '==', 1), Filter.where('at', '>', x))).get()", 'combines filters'],
    ["[parcels, db.collection('crates')].map((one) => one.orderBy('at').get())", 'builds other queries too'],
  ])('%s', (code, reason) => {
    const more = `import { Filter } from 'firebase-admin/firestore';\nexport const other = (x) => ${code};`;
    expect(refusal(server(more), 'shard-timestamp')).toContain(reason);
  });

  test('more shards than one query covers', () => {
    expect(refusal({ 'app.ts': SERVER_APP.replace('1800', '15000') }, 'shard-timestamp')).toContain('needs 31 shards');
  });

  test('a field that no query uses', () => {
    expect(refusal({ 'app.ts': SERVER_APP.split('export const next')[0] }, 'shard-timestamp')).toContain(
      'exempting it is enough',
    );
  });

  test('shards that have become too few', () => {
    const { files } = shardedInTwoSteps(server()).second;
    expect(refusal({ ...files, 'app.ts': files['app.ts'].replace('1800', '4000') }, 'shard-timestamp')).toContain(
      'has 4 shards and needs 9',
    );
  });

  test('rules that would reject the field, until they list it', () => {
    const rules = (keys: string) => `service cloud.firestore { match /databases/{database}/documents {
  function isParcel(data) { return data.keys().hasOnly([${keys}]); }
  match /parcels/{id} { allow read; allow create: if isParcel(request.resource.data); } } }`;
    const keys = "'state', 'size', 'at'";
    expect(refusal({ 'app.ts': WEB_APP, 'firestore.rules': rules(keys) }, 'shard-timestamp')).toContain(
      'firestore.rules:3',
    );
    expect(step({ 'app.ts': WEB_APP, 'firestore.rules': rules(`${keys}, 'shard'`) }).title).toContain('step 1');
    expect(step({ 'app.ts': SERVER_APP, 'firestore.rules': rules(keys) }).title).toContain('step 1');
  });
});
