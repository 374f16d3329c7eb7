import { expect, test } from 'vitest';
import { lensesIn } from '../../server/src/report/lens';
import { check } from '../support/check';
import { ADMIN, engineWith, scan, WEB } from '../support/project';

const write = (rate: string, field: string) =>
  `  // firebreak-rate ${rate}\n  updateDoc(doc(db, 'posts', id), { ${field}: increment(1) });`;

test('an assumed rate gives an info, and a declared or derived one a warning', () => {
  const { findings } = check(`${WEB}export function all(id, uid) {
  updateDoc(doc(db, 'a', id), { n: increment(1) }); // => hot-document (info)
${write('30/s', 'n')} // => hot-document (warning)
  setInterval(() => setDoc(doc(db, 'boats', uid), {}), 200); // => hot-document (warning)
  setDoc(doc(db, 'boats', uid), {});
}`);
  expect(findings.map((finding) => finding.message)).toEqual([
    'a/{id} gets about 1.7 writes/s at 1,000 active users (assumed), over its budget of 1 write/s from 600 users. Shard the counter, or count with an aggregation query instead.',
    'posts/{id} gets about 30 writes/s (declared), over its budget of 1 write/s. Shard the counter, or count with an aggregation query instead.',
    'boats/{uid} gets about 5 writes/s (derived), over its budget of 1 write/s. Write less often, or only when the value has changed.',
  ]);
});

test('it is on each write that gives a quarter of the rate, with the others as related', () => {
  const { findings } = check(`${WEB}export function all(id) {
${write('0.9/s', 'a')} // => hot-document
${write('0.4/s', 'b')} // => hot-document
${write('0.3/s', 'c')}
}`);
  expect(findings[0].related.map((one) => one.line)).toEqual([7, 9]);
});

test('if none gives a quarter, it is on the largest', () => {
  const small = ['a', 'b', 'c', 'd', 'e'].map((field) => write('0.2/s', field)).join('\n');
  check(`${WEB}export function all(id) {\n${small}\n${write('0.25/s', 'f')} // => hot-document\n}`);
});

test("one user's many buttons do not add up to a finding", () => {
  const buttons = Array.from(
    { length: 70 },
    (_, n) => `export const set${n} = (uid) => updateDoc(doc(db, 'users', uid), { a: ${n} });`,
  );
  expect(check(WEB + buttons.join('\n')).writes[0].documentRate).toBeGreaterThan(1);
});

test('too few shards', () => {
  const { findings } = check(`${WEB}// firebreak-rate 30/s
export const clap = (id) => updateDoc(doc(db, 'a', id, 's', \`\${Math.floor(Math.random() * 10)}\`), { n: increment(1) }); // => hot-document`);
  expect(findings[0].message).toContain('Raise its 10 shards to 31.');
});

test("the config sets the budget and the rule's severity", () => {
  const app = `${WEB}export function all(id) {\n${write('3/s', 'n')}`;
  check({ 'firebreak.json': '{ "budgets": { "document": 3 } }', 'a.ts': `${app}\n}` });
  check({ 'firebreak.json': '{ "rules": { "hot-document": "off" } }', 'a.ts': `${app}\n}` });
  check({
    'firebreak.json': '{ "rules": { "hot-document": "error" } }',
    'a.ts': `${app} // => hot-document (error)\n}`,
  });
});

test("one person's many buttons do not add up to a hot document by way of a trigger", () => {
  const buttons = Array.from(
    { length: 70 },
    (_, n) => `export const f${n} = (uid) => db.collection(\`users/\${uid}/log\`).add({});`,
  );
  check(
    `${ADMIN}import { onDocumentCreated } from 'firebase-functions/v2/firestore';
${buttons.join('\n')}
onDocumentCreated('users/{uid}/log/{id}', ({ params }) =>
  db.doc(\`users/\${params.uid}\`).update({ n: FieldValue.increment(1) })); // => { rate: 1.17 }`,
    ['hot-document'],
  );
});

test('an explanation counts the writers that it does not list', () => {
  const writers = Array.from({ length: 60 }, (_, n) => `export const f${n} = () => db.doc('stats/all').set({});`);
  const { engine } = engineWith({ 'app.ts': ADMIN + writers.join('\n') });
  const { sections } = lensesIn(engine.analyze(), `${engine.root}/app.ts`)[0].explain();
  const { lines } = sections.find(({ heading }) => heading === 'Its other writers')!;
  expect(lines.slice(50)).toEqual([{ text: 'And 9 more writers.' }]);
});

test.each([
  ['hot-document', "db.doc('stats/all').update({ n: FieldValue.increment(1) })"],
  ['hot-index-range', "db.collection('logs').add({ at: FieldValue.serverTimestamp() })"],
])('%s lists the 50 busiest of the other writers', (rule, call) => {
  const writers = Array.from(
    { length: 60 },
    (_, n) => `// firebreak-rate ${600 + n}/s\nexport const f${n} = () => ${call};`,
  );
  const findings = scan({ 'app.ts': ADMIN + writers.join('\n') }).findings.filter((one) => one.rule === rule);
  expect(findings).toHaveLength(60);
  const linesOfBusiest = findings.map(({ line }) => line).reverse();
  expect(findings[0].related.map(({ line }) => line)).toEqual(linesOfBusiest.slice(0, 50));
  expect(findings[59].related.map(({ line }) => line)).toEqual(linesOfBusiest.slice(1, 51));
});

test('an ID that is made from itself does not end the analysis', () => {
  const code = `${WEB}const shard = String(Math.floor(shard));\nsetDoc(doc(db, 'shards', shard), {});`;
  expect(scan({ 'app.ts': code })).toMatchObject({ writes: [{ line: 4 }], skipped: [] });
});

test.each(["const a = doc(a, 'rides', id);", "const a = doc(b, 'rides', id), b = doc(a, 'stops', id);"])(
  'a reference that is made from itself does not hang the analysis: %s',
  (made) => {
    const code = `${WEB}export async function join(id) {\n${made}\nawait updateDoc(a, { ids: [...(await getDoc(a)).get('ids'), id] });\n}`;
    expect(scan({ 'app.ts': code })).toMatchObject({ writes: [{ line: 5 }], skipped: [] });
  },
);
