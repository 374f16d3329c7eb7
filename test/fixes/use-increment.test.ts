import { describe, expect, test } from 'vitest';
import { adminFunction, bodyOf, fixed, indented, refusal, webFunction } from '../support/fix';
import { ADMIN } from '../support/project';
import { rulesWith } from './counter-app';

const READ = 'const snap = await tx.get(ref);';
const ADD = "tx.update(ref, { likes: snap.get('likes') + 1 });";
const server = (body: string, start = 'await', end = '') =>
  adminFunction(`${start} db.runTransaction(async (tx) => {\n${indented(`${READ}\n${body}`)}\n}${end});`);
const web = (body: string) =>
  webFunction(`await runTransaction(db, async (tx) => {\n${indented(`${READ}\n${body}`)}\n});`);
const fix = (input) => fixed(input, 'use-increment');
const after = (input) => bodyOf(fix(input).text);
const why = (input) => refusal(input, 'use-increment');
const rules = (condition: string) => rulesWith(`allow update: if ${condition};`);

describe('where increment() differs from a transaction', () => {
  test('the value guards a decision', () => {
    expect(why(server(`if (snap.get('likes') > 9) return;\n${ADD}`))).toMatch('decides what it does');
  });

  test.each([
    ['returned', `${ADD}\nreturn snap.get('likes');`],
    ['logged', `console.log(snap.get('likes'));\n${ADD}`],
    ['kept outside', `n = snap.get('likes');\n${ADD}`],
    ['written to another field', "tx.update(ref, { likes: snap.get('likes') + 1, serial: snap.get('likes') + 1 });"],
  ])('the value is %s', (_, body) => {
    expect(why(server(body))).toMatch('that value is not known');
  });

  test.each(['Math.max(0, OLD - 1)', 'Math.round(OLD + n)', 'OLD * 2', 'n - OLD', 'Math.max(OLD, n)'])(
    '%s is no addition',
    (value) => {
      expect(why(server(`tx.update(ref, { likes: ${value.replace('OLD', "snap.get('likes')")} });`))).toMatch(
        'computes more',
      );
    },
  );

  test('the amount depends on a snapshot, or another field is read', () => {
    expect(why(server("tx.update(ref, { likes: snap.get('likes') + snap.get('step') });"))).toMatch('amount depends');
    expect(why(server("tx.update(ref, { likes: snap.get('views') + 1 });"))).toMatch('another field');
  });

  test('there is another read, even an unused one', () => {
    expect(why(server(`await tx.get(db.doc('locks/all'));\n${ADD}`))).toMatch('conflict check');
  });

  test('several writes become a batch', () => {
    expect(after(server(`${ADD}\ntx.create(db.collection('log').doc(), { id });`))).toBe(`await db
  .batch()
  .update(ref, { likes: FieldValue.increment(1) })
  .create(db.collection('log').doc(), { id })
  .commit();`);
  });

  test('the default is not zero', () => {
    expect(why(server("tx.update(ref, { likes: (snap.get('likes') ?? 100) + 1 });"))).toMatch('other than zero');
  });

  test('a missing document is created', () => {
    const branches = (start: string) => server(`if (snap.exists) ${ADD}\nelse tx.set(ref, ${start});`);
    expect(after(branches('{ likes: 1 }'))).toBe('await ref.set({ likes: FieldValue.increment(1) }, { merge: true });');
    expect(why(branches('{ likes: 1, since: n }'))).toMatch('a merge would write on every call');
  });

  test('a missing document is skipped, or throws', () => {
    expect(after(server(`if (!snap.exists) throw new Error('Gone');\n${ADD}`))).toBe(
      `await ref.update({ likes: FieldValue.increment(1) }).catch((error) => {
  if (error.code !== 5) throw error;
  throw new Error('Gone');
});`,
    );
    const skips = web(`if (!snap.exists()) return;\n${ADD}`);
    expect(after({ 'app.ts': skips, 'firestore.rules': rules('request.auth != null') })).toContain("!== 'not-found'");
    expect(why({ 'app.ts': skips, 'firestore.rules': rules('resource.data.open') })).toMatch('permission-denied');
  });

  test('set without merge', () => {
    expect(why(server("tx.set(ref, { likes: snap.get('likes') + 1 });"))).toMatch('replaces the whole document');
  });

  test('set with the document spread into it', () => {
    const body = 'const data = snap.data()!;\ntx.set(ref, { ...data, likes: data.likes + 1 });';
    expect(after(server(body))).toBe('await ref.update({ likes: FieldValue.increment(1) });');
  });

  test.each(['Number', 'parseInt'])('the value is coerced by %s', (name) => {
    expect(why(server(`const old = ${name}(snap.get('likes'));\ntx.update(ref, { likes: old + 1 });`))).toMatch(
      'converts the stored value',
    );
  });

  test('NaN with a default by logical OR', () => {
    expect(fix(server("tx.update(ref, { likes: (snap.get('likes') || 0) + 1 });")).note).toMatch('stays NaN');
  });

  test.each(['id', '1n', 'JSON.parse(id)'])('the amount %s may not be a number', (amount) => {
    expect(why(server(`tx.update(ref, { likes: snap.get('likes') + ${amount} });`))).toMatch('may not be a number');
  });

  test('nested fields and computed keys stay as written', () => {
    expect(after(server("tx.update(ref, { 'a.b': snap.data()!.a.b + 1, [id]: snap.get(id) - n });"))).toBe(
      "await ref.update({ 'a.b': FieldValue.increment(1), [id]: FieldValue.increment(-n) });",
    );
    expect(why(server("tx.update(ref, { a: { b: snap.get('a.b') + 1 } });"))).toMatch('replaces a whole map');
  });

  test('the reference has a converter', () => {
    expect(why(server(ADD).replace('.doc(id)', '.doc(id).withConverter(JSON.parse(id))'))).toMatch('converter');
  });

  test('offline, the write is queued', () => {
    expect(fix(web(ADD)).note).toMatch('Offline');
    expect(fix(web(ADD).replace('firebase/firestore', '$&/lite')).note).not.toMatch('Offline');
  });

  test('the notes name what differs for a missing field or document, large integers and a resent write', () => {
    expect(fix(web(ADD)).note).toMatch('now always with a not-found error');
    const { note } = fix(server(ADD));
    for (const difference of ['where it gave NaN', '2^53', 'count twice']) expect(note).toMatch(difference);
  });

  test('rules judge other things', () => {
    const { note } = fix(web(`if (snap.exists()) ${ADD}\nelse tx.set(ref, { likes: 1 });`));
    expect(note).toMatch(/no longer need to allow the read.*create rule/);
  });

  test('the result stays what it was, and the options go', () => {
    expect(after(server(ADD, 'return', ', { maxAttempts: 9 }'))).toBe(
      'return ref.update({ likes: FieldValue.increment(1) }).then(() => undefined);',
    );
    expect(after(server(`${ADD}\nreturn true;`, 'return'))).toContain('.then(() => true)');
  });

  test('other statements keep their order', () => {
    expect(after(server(`console.log(id);\n${ADD}`))).toBe(
      'console.log(id);\nawait ref.update({ likes: FieldValue.increment(1) });',
    );
    expect(why(server(`${ADD}\nconsole.log(id);`))).toMatch('order would change');
  });

  test.each([
    'if (!tags.includes(id)) tx.update(ref, { tags: [...tags, id] });',
    'if (tags.includes(id)) return;\ntx.update(ref, { tags: tags.concat(id) });',
    'if (!tags.includes(id)) {\n  tags.push(id);\n  tx.update(ref, { tags });\n}',
    'tx.update(ref, { tags: tags.includes(id) ? tags : [...tags, id] });',
  ])('a guarded append is a union: %s', (body) => {
    expect(after(server(`const tags = snap.get('tags') ?? [];\n${body}`))).toBe(
      'await ref.update({ tags: FieldValue.arrayUnion(id) });',
    );
  });

  test.each([
    ['tx.update(ref, { tags: [...tags, id] });', 'drop a duplicate'],
    ['if (!tags.includes(n)) tx.update(ref, { tags: [...tags, id] });', 'drop a duplicate'],
    ['if (!tags.includes(id)) tx.update(ref, { tags: [...tags, id], last: n });', 'decides what it does'],
    ['const tag = { id };\nif (!tags.includes(tag)) tx.update(ref, { tags: [...tags, tag] });', 'plain value'],
  ])('any other append is no union: %s', (body, reason) => {
    expect(why(server(`const tags = snap.get('tags') ?? [];\n${body}`))).toMatch(reason);
  });

  test('only a filter on the whole value is a removal', () => {
    const filter = (test: string) =>
      server(`tx.update(ref, { tags: snap.get('tags').filter((tag: any) => ${test}) });`);
    expect(after(filter('tag !== id'))).toBe('await ref.update({ tags: FieldValue.arrayRemove(id) });');
    expect(why(filter('tag.id !== id'))).toMatch('filters by more');
  });
});

describe('shapes of a transaction', () => {
  test('a promise chain, in compat and with no semicolons', () => {
    const { text } = fix({
      'app.js': `import firebase from "firebase/compat/app"
import "firebase/compat/firestore"

export function like(id) {
\tconst ref = firebase.firestore().doc("posts/" + id)
\treturn firebase.firestore().runTransaction(tx => tx.get(ref).then(snap => {
\t\tif (!snap.exists) throw "gone"
\t\ttx.update(ref, { likes: snap.get("likes") + 1 })
\t}))
}
`,
    });
    expect(text)
      .toContain(`\treturn ref.update({ likes: firebase.firestore.FieldValue.increment(1) }).catch((error) => {
\t\tif (error.code !== "not-found") throw error
\t\tthrow "gone"
\t})`);
  });

  test.each(['Promise.all([tx.get(ref), tx.get(other)])', 'tx.getAll(ref, other)'])(
    'two documents read by %s',
    (read) => {
      const body = `const other = db.doc('stats/all');
await db.runTransaction(async (tx) => {
  const [a, b] = await ${read};
  tx.update(ref, { likes: a!.get('likes') + 1 });
  tx.update(other, { likes: b!.get('likes') + 1 });
});`;
      const { text } = fix({
        'app.ts': adminFunction(body),
        'firebreak.json': '{ "rules": { "hot-document": "off" } }',
      });
      expect(text).toContain('.update(other, { likes: FieldValue.increment(1) })');
    },
  );

  test('an arrow function gets a body for what the callback declared', () => {
    const callback = `async (tx) => {\n    const ref = db.doc('posts/' + id);\n    ${READ}\n    ${ADD}\n    return Promise.resolve('ok');\n  }`;
    expect(fix(`${ADMIN}export const like = (id: string) =>\n  db.runTransaction(${callback});\n`).text)
      .toContain(`(id: string) => {
  const ref = db.doc('posts/' + id);
  return ref.update({ likes: FieldValue.increment(1) }).then(() => 'ok');
};`);
  });

  test('an amount from another file', () => {
    const app = `import { POINTS } from './points';\n${server("tx.update(ref, { likes: snap.get('likes') + POINTS.like });")}`;
    expect(after({ 'app.ts': app, 'points.ts': 'export const POINTS = { like: 5 };' })).toContain(
      'increment(POINTS.like)',
    );
  });

  test('an awaited value stays in an async function', () => {
    const body = "tx.update(ref, { likes: snap.get('likes') + 1, by: await Promise.resolve(id) });";
    expect(after(server(body, 'return').replace('async function', 'function'))).toContain('return (async () => {');
  });

  test('comments, CRLF and other scripts are kept', () => {
    const { text } = fix(
      web(`// 加一\ntx.update(ref, { 'いいね': snap.get('いいね') /* old */ + 1 });`).replaceAll('\n', '\r\n'),
    );
    expect(text).toContain("  // 加一\r\n  /* old */\r\n  await updateDoc(ref, { 'いいね': increment(1) });\r\n");
    expect(text).toContain('import { doc, getFirestore, increment, updateDoc }');
  });

  test('names that are taken, or imported only as types, are not used', () => {
    expect(fix(`${web(ADD)}export const increment = 1;`).text).toContain('increment as firestoreIncrement');
    const typed = `import type { FieldValue } from 'firebase-admin/firestore';\n${server(ADD)}export type T = FieldValue;`;
    expect(after(typed)).toContain('firestoreFieldValue.increment');
  });

  test.each([
    [
      "const admin = require('firebase-admin');\nconst db = admin.firestore();",
      'admin.firestore.FieldValue.increment(1)',
    ],
    [
      "const { Firestore } = require('@google-cloud/firestore');\nconst db = new Firestore();",
      'const { FieldValue, Firestore } =',
    ],
    [
      "import firestore from '@react-native-firebase/firestore';\nconst db = firestore();",
      'firestore.FieldValue.increment(1)',
    ],
  ])('the flavour of %s', (head, expected) => {
    const text = `${head}\nexports.like = (id) => db.runTransaction(async (tx) => {\n  const ref = db.doc('posts/' + id);\n  ${READ}\n  ${ADD}\n});\n`;
    expect(fix({ 'app.js': text }).text).toContain(expected);
  });

  test('the script of a Vue component', () => {
    const component = `<template><button @click="run('a', 1)">Like</button></template>\n<script setup lang="ts">\n${web(ADD).replace('export ', '')}</script>\n`;
    expect(fix({ 'Like.vue': component }).text).toContain(
      'await updateDoc(ref, { likes: increment(1) });\n}\n</script>',
    );
  });

  test.each([
    ['like.astro', '<script>', '---\nconst title = 1;\n---\n'],
    ['like.html', '<script type="module" lang="ts">', '<script type="module">const title = 1;</script>\n'],
  ])('the script of %s, unless another module shares the file', (name, open, otherModule) => {
    const script = `${open}\n${web(ADD)}</script>\n`;
    expect(fix({ [name]: script }).text).toContain('likes: increment(1)');
    expect(why({ [name]: otherModule + script })).toMatch('several inline modules');
  });
});

describe('a lost update', () => {
  const outside = (body: string) => webFunction(`const snap = await getDoc(ref);\n${body}`, 'getDoc, updateDoc');

  test('loses the read that nothing else needs', () => {
    const { text } = fix(
      outside('const { likes } = snap.data()!;\nconst next = likes + n;\nawait updateDoc(ref, { likes: next });'),
    );
    expect(bodyOf(text)).toBe('await updateDoc(ref, { likes: increment(n) });');
    expect(text).not.toContain('getDoc');
  });

  test('is fixed when an earlier handler writes the same document', () => {
    const code = `${ADMIN}import { onCall } from 'firebase-functions/v2/https';
const ref = db.doc('stats/all');
export const reset = onCall(() => ref.update({ n: 0 }));
export const count = onCall(async () => {
  const snap = await ref.get();
  await ref.update({ n: snap.get('n') + 1 });
});`;
    expect(fix({ 'app.ts': code }).text).toContain('ref.update({ n: FieldValue.increment(1) })');
  });

  test('keeps a read that something else needs', () => {
    const body =
      'if (!snap.exists()) return;\nconst { likes, title } = snap.data();\nawait updateDoc(ref, { likes: likes - 1 });\nreturn title;';
    expect(after(outside(body))).toBe(
      `const snap = await getDoc(ref);\n${body.replace('likes, title', 'title').replace('likes - 1', 'increment(-1)')}`,
    );
  });

  test('a number that a listener put into state', () => {
    const component = `import { useEffect, useState } from 'react';
import { doc, getFirestore, onSnapshot, updateDoc } from 'firebase/firestore';
export default function Shelf({ id }) {
  const [shelf, setShelf] = useState(null);
  useEffect(() => onSnapshot(doc(getFirestore(), 'shelves', id), (s) => setShelf(s.data())), [id]);
  function restock() {
    const tins = shelf.tins + 1;
    updateDoc(doc(getFirestore(), 'shelves', id), { tins });
  }
  return <button onClick={restock}>{shelf?.tins}</button>;
}`;
    expect(fix({ 'Shelf.jsx': component }).text).toContain(
      "restock() {\n    updateDoc(doc(getFirestore(), 'shelves', id), { tins: increment(1) });",
    );
  });

  test('one arm of a toggle', () => {
    const body = `const fans: string[] = snap.get('fans') ?? [];
if (fans.includes(id)) await updateDoc(ref, { fans: fans.filter((fan) => fan !== id) });
else await updateDoc(ref, { fans: [...fans, id] }); // <-`;
    expect(after(outside(body))).toContain('else await updateDoc(ref, { fans: arrayUnion(id) });');
  });

  test.each([
    ["if (snap.get('left') > 0) await updateDoc(ref, { left: snap.get('left') - 1 });", 'decides something'],
    ["const next = snap.get('n') + 1;\nawait updateDoc(ref, { n: next });\nreturn next;", 'used elsewhere'],
    ["await updateDoc(ref, { n: snap.get('n') + 1, mean: snap.get('sum') / n });", 'computes more'],
    ["await updateDoc(ref, { n: 0 });\nawait updateDoc(ref, { n: snap.get('n') + 1 });", 'this write undoes that'],
    ["await updateDoc(ref, { [id]: 0 });\nawait updateDoc(ref, { n: snap.get('n') + 1 });", 'this write undoes that'],
    [
      "await updateDoc(ref, { ids: snap.get('ids').filter((one: string) => one !== globalThis.location?.hash) });",
      'may be undefined',
    ],
    ["for (const _ of id) await updateDoc(ref, { n: snap.get('n') + 1 });", 'in a loop'],
    ["if (snap.get('paid')) return;\nawait updateDoc(ref, { n: snap.get('n') + 1, paid: true });", 'would both add'],
    [
      "const next = snap.get('n') - history.length;\nhistory.back();\nawait updateDoc(ref, { n: next });",
      'could be another',
    ],
    [
      "const next = snap.get('n') + n;\nif (id) {\n  const n = 2;\n  await updateDoc(ref, { n: next, m: n });\n}",
      'could be another',
    ],
    ["await updateDoc(ref, { n: snap.get('n') + 1 } satisfies { n: number });", 'held to a type'],
    [
      "const next = snap.get('n') + 1\n;[id].forEach(alert)\nawait updateDoc(ref, { n: next });",
      'starts with a semicolon',
    ],
    ["const next = snap.get('n') + n;\nn = 0;\nawait updateDoc(ref, { n: next });", 'could be another'],
  ])('refuses %s', (body, reason) => {
    expect(why(outside(body))).toMatch(reason);
  });
});

test.each(['id: Date', 'id?: string', 'id: { name: string }'])(
  'an element that is declared as %s stays',
  (declared) => {
    const body =
      "const snap = await ref.get();\nawait ref.update({ ids: snap.get('ids').filter((one: any) => one !== id) });";
    expect(why(adminFunction(body).replace('id: string', declared).replace('doc(id)', "doc('a')"))).toMatch(
      'may be undefined or an object',
    );
  },
);
