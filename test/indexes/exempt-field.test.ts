import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { fixed, refusal } from '../support/fix';
import { ADMIN } from '../support/project';
import { exemption, FIREBASE, indexFile } from './support';

const INDEXES = 'firestore.indexes.json';
const LOG = `import { getFirestore } from 'firebase-admin/firestore';
const db = getFirestore();
// firebreak-rate 900/s
export const log = (uid: string) => db.collection('logs').add({ uid, at: new Date() }); // <-
`;
const overridesAfter = (files: Record<string, string>) =>
  parse(fixed(files, 'exempt-field').files[INDEXES]).fieldOverrides;
const asking = (query: string) => `${ADMIN}const logs = db.collection('logs');\nexport const ask = (x) => ${query};\n`;

test('creates the index file and its pointer, and states the deploy order', () => {
  const { files, steps, title } = fixed({ 'app.ts': LOG }, 'exempt-field');
  expect(title).toBe('Exempt "at" from indexing');
  expect(JSON.parse(files['firebase.json'])).toEqual(JSON.parse(FIREBASE));
  expect(JSON.parse(files[INDEXES])).toEqual({ indexes: [], fieldOverrides: [exemption('logs', 'at')] });
  expect(steps.at(-1).text).toContain('firebase deploy --only firestore:indexes');
});

test('points firebase.json to an index file that it does not mention', () => {
  const { files } = fixed({ 'app.ts': LOG, 'firebase.json': '{}', [INDEXES]: '{ "indexes": [] }' }, 'exempt-field');
  expect(JSON.parse(files['firebase.json'])).toEqual(JSON.parse(FIREBASE));
});

test('keeps comments, tabs, CRLF, key order, the TTL and unknown keys', () => {
  const text = (indexes: string) =>
    `{\r\n\t// größe\r\n\t"fieldOverrides": [\r\n\t\t{ "ttl": true, "indexes": ${indexes}, "fieldPath": "at", "collectionGroup": "logs", "//": "x" }\r\n\t],\r\n\t"indexes": []\r\n}\r\n`;
  const before = text('[{ "order": "ASCENDING", "queryScope": "COLLECTION" }]');
  expect(fixed({ 'app.ts': LOG, 'firebase.json': FIREBASE, [INDEXES]: before }, 'exempt-field').files[INDEXES]).toBe(
    text('[]'),
  );
});

test('edits the file of the right project and database', () => {
  const config = JSON.stringify({
    firestore: ['(default)', 'events'].map((database, n) => ({ database, indexes: `${n}.json` })),
  });
  const empty = '{ "indexes": [] }';
  const project = (name: string) => ({
    [`${name}/firebase.json`]: config,
    [`${name}/0.json`]: empty,
    [`${name}/1.json`]: empty,
  });
  const app = LOG.replace('getFirestore()', "getFirestore('events')");
  const { edits } = fixed({ ...project('a'), ...project('b'), 'b/app.ts': app }, 'exempt-field');
  expect(edits.map(({ file }) => file.path.split('/').slice(-2).join('/'))).toEqual(['b/1.json']);
  expect(refusal({ ...project('a'), ...project('b'), 'c/app.ts': app }, 'exempt-field')).toContain(
    'not clear which one',
  );
});

test('exempts every hot field of the write, spelled as an index file needs', () => {
  const app = LOG.replace('at: new Date()', "'sent-at': new Date(), meta: { 'a.b': Date.now() }");
  expect(overridesAfter({ 'app.ts': app })).toEqual([exemption('logs', '`sent-at`'), exemption('logs', 'meta.`a.b`')]);
});

test('keeps the indexes of a scope that is within budget', () => {
  const [own, group] = ['COLLECTION', 'COLLECTION_GROUP'].map((queryScope) => ({ order: 'ASCENDING', queryScope }));
  const app = `${LOG.replace("'logs'", '`users/${uid}/logs`').replace('900/s', '900/s total')}export const mine = (uid: string) => db.collection(\`users/\${uid}/logs\`).orderBy('at').get();`;
  const files = { 'app.ts': app, ...indexFile([], [exemption('logs', 'at', [own, group])]) };
  expect(overridesAfter(files)).toEqual([exemption('logs', 'at', [own])]);
});

test('exempts a wide document by the wildcard, and keeps what queries use', () => {
  const fields = Array.from({ length: 100 }, (_, index) => `f${index}: 1`).join(',\n');
  const app = `${ADMIN}export const save = () => db.collection('logs').add({ ${fields} });`;
  const overrides = overridesAfter({ 'app.ts': app, 'ask.js': asking("logs.where('f3', '==', x).get()") });
  expect(overrides.map(({ fieldPath, indexes }) => [fieldPath, indexes.length])).toEqual([
    ['f3', 3],
    ['*', 0],
  ]);
});

describe('with a query in the workspace', () => {
  const withQuery = (query: string, indexes: string[] = []) => ({
    'app.ts': LOG,
    'ask.js': asking(query),
    ...indexFile(indexes),
  });

  test.each([
    ["logs.where('uid', '==', x).get()"],
    ['logs.count().get()'],
    ["db.collection('other').orderBy('at').get()"],
    ["db.collection(x).orderBy('name').get()"],
    ["logs.where(`tags.${x}`, '==', true).get()"],
    ["logs.where('uid', '==', x).orderBy('at', 'desc').get()"],
  ])('is offered for %s', (query) => {
    expect(overridesAfter(withQuery(query, ['logs: uid, at desc']))).toEqual([exemption('logs', 'at')]);
  });

  test.each([
    ["logs.orderBy('at').get()", 'ask.js:4 needs the index on "at"'],
    ["logs.where('at', '<', x).count().get()", 'needs the index'],
    [
      "logs.aggregate({ n: require('firebase-admin/firestore').AggregateField.average('at') }).get()",
      'needs the index',
    ],
    ["logs.where('uid', '==', x).orderBy('at').get()", 'needs the index'],
    ["(x ? logs.where('uid', '==', x) : logs).orderBy('at', 'desc').get()", 'needs the index'],
    ["db.collection(`users/${x}/logs`).orderBy('at').onSnapshot(() => {})", 'needs the index'],
    ['logs.orderBy(x).get()', 'a field that cannot be worked out'],
    ["db.collection(x).orderBy('at').get()", 'a collection that cannot be worked out'],
    ["require('some-hooks').useQuery(logs.orderBy('at'))", 'cannot be followed'],
    ['x.reduce((query, filter) => query.where(...filter), logs).get()', 'cannot be followed'],
    [
      "[recent(db.collection('other')).get(), x(recent(logs))];\nconst recent = (query) => query.orderBy('at')",
      'cannot be followed',
    ],
  ])('is refused for %s', (query, reason) => {
    expect(refusal(withQuery(query, ['logs: uid, at desc']), 'exempt-field')).toContain(reason);
  });

  test('is refused when a filter that the composite index needs is optional', () => {
    const ask = `import { collection, getDocs, getFirestore, orderBy, query, where } from 'firebase/firestore';
export function ask(uid) {
  const constraints = [];
  if (uid) constraints.push(where('uid', '==', uid));
  return getDocs(query(collection(getFirestore(), 'logs'), ...constraints, orderBy('at', 'desc')));
}`;
    expect(refusal({ ...withQuery('1', ['logs: uid, at desc']), 'ask.js': ask }, 'exempt-field')).toContain(
      'needs the index',
    );
  });
});

test('is refused when a helper that takes a field has a caller too far away to follow', () => {
  const relays = [1, 2, 3].map((n) => [
    `relay${n}.js`,
    `import { ask as inner } from './${n > 1 ? `relay${n - 1}` : 'ask'}';\nexport const ask = (field) => inner(field);\nask('uid');`,
  ]);
  const far = "import { ask } from './relay3';\nexport const view = { name: 'logs', rows: ask('at') };";
  const files = {
    'app.ts': LOG,
    'ask.js': asking('logs.orderBy(x).get()'),
    ...Object.fromEntries(relays),
    'far.js': far,
  };
  expect(refusal(files, 'exempt-field')).toContain('far.js');
});

test('is refused when it would not cure the finding', () => {
  expect(refusal({ 'app.ts': LOG, ...indexFile(['logs: at, uid']) }, 'exempt-field')).toContain(
    `composite index at ${INDEXES}:2`,
  );
});

test('is refused while the index file does not parse', () => {
  expect(
    refusal({ 'app.ts': LOG, 'firebase.json': FIREBASE, [INDEXES]: '{ "indexes": [ }' }, 'exempt-field'),
  ).toContain('not valid JSON');
});

test.each([
  [
    'Feed.svelte',
    "<script>import { orderBy } from 'firebase/firestore';\nimport { getDocs } from 'firebase/firestore';\ngetDocs(all);</script>\n<List by={orderBy('at')} />",
  ],
  ['feed.astro', "---\nconst all = await Astro.locals.logs.orderBy('at').get();\n---\n<List {all} />"],
  ['feed.js', "export const useFeed = () => connect([{ collection: 'logs', orderBy: ['at', 'desc'] }]);"],
])('is refused for a query in markup or given as data: %s', (name, text) => {
  expect(refusal({ 'app.ts': LOG, [name]: text }, 'exempt-field')).toContain('cannot be followed');
});
