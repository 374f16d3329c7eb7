import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { lensesIn } from '../../server/src/report/lens';
import { ADMIN, folderWith, WEB } from '../support/project';

function lenses(files: Record<string, string>, name = 'a.ts') {
  const { root, path } = folderWith(files);
  return lensesIn(new Engine(root).analyze(), path(name));
}

const texts = (...args: Parameters<typeof lenses>) => lenses(...args).map((lens) => lens.text);

test('each kind of write says what matters for it', () => {
  expect(
    texts({
      'a.ts': `${WEB}export function all(postId, uid, path) {
  updateDoc(doc(db, 'posts', postId), { n: increment(1) });
  updateDoc(doc(db, 'users', uid), { n: increment(1) });
  addDoc(collection(db, 'posts', postId, 'notes'), {});
  setDoc(doc(db, path), {});
  updateDoc(doc(db, 'songs', postId, 'shards', String(Math.floor(Math.random() * 5))), { n: increment(1) });
}`,
    }),
  ).toEqual([
    '🔥 ~1.7 writes/s on posts/{postId} · over budget from 600 users (assumed)',
    '~1 write/min on users/{uid} · one writer',
    '~17 writes/s on posts/{postId}/notes · new documents (assumed)',
    'Rate unknown on an unknown path · the path is built at run time from "path"',
    '~0.33 writes/s on songs/{postId}/shards/{shard} · 5 shards · within budget up to 3,000 users (assumed)',
  ]);
});

const transaction = (start: string) => `export function book(id) {
  // firebreak-rate 4/s
  return ${start} async (tx) => {
    const seats = (await tx.get(ref(id))).get('seats');
    if (seats > 0) tx.update(ref(id), { seats: seats - 1 });
  });
}`;
const ON_CLIENT = `${WEB}const ref = (id) => doc(db, 'gigs', id);\n${transaction('runTransaction(db,')}`;
const ON_SERVER = `${ADMIN}const ref = (id) => db.doc('gigs/' + id);\n${transaction('db.runTransaction(')}`;
const HEAD = '🔥 Transaction: 1 read, 1 write · ~4 writes/s on gigs/{id} · over budget (declared)';

test("a transaction's writes share its lens, whose contention depends on the SDK and the edition", () => {
  // 1 - e^(-4 x 0.2) = 0.551; 4 x 0.05 = 0.2; 1 - e^(-4 x 0.05) = 0.181
  expect(texts({ 'a.ts': ON_CLIENT })).toEqual([`${HEAD} · 55% of attempts conflict`]);
  expect(texts({ 'a.ts': ON_SERVER })).toEqual([`${HEAD} · lock load 20%`]);
  expect(texts({ 'a.ts': ON_SERVER, 'firebase.json': '{ "firestore": { "edition": "ENTERPRISE" } }' })).toEqual([
    `${HEAD} · 18% of attempts conflict`,
  ]);
});

test('the explanation gives each input with its source, the break-even and the other writers', () => {
  const [lens] = lenses({
    'firebreak.json': '{\n"traffic": { "activeUsers": 1200 } }',
    'a.ts': `${WEB}export const like = (id) => updateDoc(doc(db, 'posts', id), { n: increment(1) });`,
    'b.ts': `${WEB}export const vote = (id) => updateDoc(doc(db, 'posts', id), { v: increment(1) });`,
  });
  const lines = lens.explain().sections.flatMap((section) => section.lines);
  const shown = lines.map(({ text, place }) =>
    place ? `${text} @${place.file.split('/').at(-1)}:${place.start.line}` : text,
  );
  expect(shown).toEqual(
    expect.arrayContaining([
      '1 action a minute per user (assumed; set traffic.actionsPerMinute in firebreak.json)',
      '× 1,200 active users (declared) @firebreak.json:2',
      'Break-even: it reaches the budget at 300 active users.',
      'update: ~2 writes/s (assumed) @b.ts:3',
    ]),
  );
});
