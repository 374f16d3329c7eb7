import { expect, test } from 'vitest';
import { fixed, refusal } from '../support/fix';
import { serverApp, webApp } from './counter-app';

test('appends an event, leaves readers alone, and deploys the roll-up first', () => {
  const { text, before, files, steps, undo } = fixed(serverApp(), 'buffer-writes');
  expect(text).toBe(
    before['app.ts']
      .replace('FieldValue, ', '')
      .replace(
        'ref.update({ views: FieldValue.increment(1) })',
        "ref.collection('viewsEvents').doc().set({ count: 1 })",
      ),
  );
  expect(files['functions/rollUpPostsViews.js']).toContain("collectionGroup('viewsEvents')");
  expect(steps[0].text).toMatch('functions');
  expect(undo).toMatch('until viewsEvents is empty');
});

test('writes a typed roll-up for a nested field of one document', () => {
  const app = serverApp(
    'return id;',
    "await db.doc('stats/all').set({ by: { 'a.b': FieldValue.increment(ref.id.length) } }, { merge: true });",
  );
  const { files } = fixed(
    {
      'firebase.json': '{ "functions": [{ "source": "." }] }',
      'package.json':
        '{ "main": "lib/index.js", "dependencies": { "firebase-admin": "13", "firebase-functions": "7" } }',
      'src/index.ts': app,
    },
    'buffer-writes',
  );
  expect(files['src/rollUpStatsAllByAB.ts']).toContain(
    "batch.set(parent, { by: { 'a.b': FieldValue.increment(total) } }, { merge: true });",
  );
});

test("refuses a client's increments, and a counter that guards a decision", () => {
  expect(refusal(webApp(), 'buffer-writes')).toMatch('from a client');
  expect(refusal(serverApp("return (await post(id).get()).get('views') > 9;"), 'buffer-writes')).toMatch(
    'guards a decision',
  );
});
