import { expect, test } from 'vitest';
import { check } from '../support/check';
import { ADMIN, WEB } from '../support/project';

test('paths as strings', () => {
  check(`${WEB}const ROOT = 'shops';
const NAMES = { items: 'items' } as const;
enum Table { Carts = 'carts' }
export function all(shopId, itemId, path, parts) {
  setDoc(doc(db, \`/\${ROOT}/\${shopId}/\${NAMES.items}\`, itemId), {}); // => { path: 'shops/{shopId}/items/{itemId}' }
  setDoc(doc(db, Table.Carts + '/' + 'c_' + shopId), {}); // => { path: 'carts/c_{shopId}' }
  setDoc(doc(db, ['order lines', itemId].join('/')), {}); // => { path: 'order lines/{itemId}' }
  setDoc(doc(collection(db, 'a')), {}); // => { path: 'a/{id}', sharing: 'fresh' }
  setDoc(doc(db, process.env.TABLE ?? 'b', itemId), {}); // => { path: 'b/{itemId}' }
  setDoc(doc(db, path), {}); // => { path: null, sharing: 'unknown', basis: 'unknown' }
  setDoc(doc(db, 'c', ...parts), {}); // => { path: null }
}`);
});

test('variables that are set later, in branches or again', () => {
  check(`${ADMIN}export function all(id, isDraft) {
  let ref;
  if (isDraft) ref = db.doc(\`drafts/\${id}\`);
  else ref = db.doc(\`posts/\${id}\`);
  ref.set({}); // => { path: 'drafts/{id}' }; { path: 'posts/{id}' }
  let at = db.collection('a');
  at = at.doc(id).collection('b');
  at.add({}); // => { path: 'a/{id}/b/{id}' }
  {
    const ref = db.doc('inner/one');
    ref.delete(); // => { path: 'inner/one' }
  }
}`);
});

test('references recovered from snapshots', () => {
  check(`${ADMIN}import { chunk } from 'lodash';
export async function all(slug) {
  const hits = await db.collection('bands').where('slug', '==', slug).limit(9).get();
  await hits.docs[0].ref.update({}); // => { path: 'bands/{id}' }
  const [first] = hits.docs.filter(Boolean);
  await first.ref.collection('gigs').add({}); // => { path: 'bands/{id}/gigs/{id}' }
  for (const { ref } of hits.docs) await ref.parent.doc('top').set({}); // => { path: 'bands/top' }
  const refs = [];
  hits.forEach((hit) => refs.push(hit.ref));
  for (const part of chunk(refs, 3)) for (const ref of part) await ref.delete(); // => { path: 'bands/{id}' }
  db.doc('a/b').get().then((snap) => snap.ref.set({})); // => { path: 'a/b' }
  (await db.collectionGroup('gigs').get()).docs[0].ref.delete(); // => { path: null }
}`);
});

test('builders, converters and casts, through aliases, barrels and workspace packages', () => {
  check({
    'tsconfig.base.json': `{ /* shared */ "compilerOptions": { "baseUrl": ".", "paths": { "@data": ["data/index.ts"] } } }`,
    'app/tsconfig.json': `{ "extends": "../tsconfig.base.json" }`,
    'names/package.json': `{ "name": "@acme/names", "main": "dist/index.js" }`,
    'names/src/index.ts': `export const BANDS = 'bands';`,
    'data/index.ts': `export * from './refs';`,
    'data/refs.ts': `import { getFirestore } from 'firebase-admin/firestore';
const table = (name: string) => getFirestore().collection(name).withConverter(codec);
export const row = (name: string, id: string) => table(name).doc(id) as Ref;`,
    'app/band.ts': `import { row } from '@data';
import { BANDS } from '@acme/names';
export const bandRef = (bandId: string) => row(BANDS, bandId)!;`,
    'app/rename.ts': `import { bandRef } from './band.js';
export const rename = (bandId: string) => bandRef(bandId).update({}); // => { path: 'bands/{bandId}' }`,
  });
});

test('CommonJS exports', () => {
  check({
    'db.js': `module.exports = require('firebase-admin').firestore();`,
    'refs.js': `const db = require('./db');
exports.posts = db.collection('posts');
module.exports.user = (id) => db.doc('users/' + id);`,
    'use.js': `const refs = require('./refs');
const { user } = require('./refs');
exports.a = () => refs.posts.add({}); // => { path: 'posts/{id}' }
exports.b = (id) => user(id).set({}); // => { path: 'users/{id}' }`,
  });
});

test('a generic wrapper is judged per caller, and shows at the call that settles its path', () => {
  const { writes } = check({
    'store.ts': `${WEB}export const patch = (name, id, data) => updateDoc(doc(db, name, id), data); // => { path: 'posts/{id}', rate: 1.67 }; { path: 'drafts/{id}', rate: 0.0167 }`,
    'app.ts': `import { increment } from 'firebase/firestore';
import { patch } from './store';
export const like = (id) => patch('posts', id, { likes: increment(1) }); // => hot-document; { path: 'posts/{id}', documentRate: 1.67 }
export const save = (id, text) => patch('drafts', id, { text }); // => { sharing: 'single' }`,
  });
  expect(writes).toHaveLength(4);
});

test('a helper that knows nothing of Firestore is followed when it is handed a reference', () => {
  check({
    'stamp.js': `export const stamp = (target) => target.update({ at: 1 }); // => { path: 'posts/{id}' }`,
    'app.js': `${ADMIN}import { stamp } from './stamp';
export const touch = (id) => stamp(db.doc(\`posts/\${id}\`)); // => { path: 'posts/{id}' }`,
  });
});

test('class fields, inheritance, getters and injected services', () => {
  check({
    'base.ts': `${ADMIN}export abstract class Repository {
  protected abstract path: string;
  protected get rows() { return db.collection(this.path); }
  bump(id: string) { return this.rows.doc(id).update({ n: FieldValue.increment(1) }); }
}
export class Table {
  constructor(private name: string) {}
  put(id: string) { return db.collection(this.name).doc(id).set({}); }
}`,
    'posts.ts': `import { Repository, Table } from './base';
export class Posts extends Repository { protected path = 'posts'; }
class Songs extends Repository { path = 'songs'; play(id) { return this.bump(id); } } // => hot-document; { path: 'songs/{id}' }
class Tags extends Table { constructor() { super('tags'); } }
export const tags = new Tags();`,
    'page.ts': `import { inject } from '@angular/core';
import { Posts, tags } from './posts';
export class Page {
  private other = inject(Posts);
  constructor(private posts: Posts) {}
  ngOnInit() { this.posts.bump(this.id); } // => hot-document; { path: 'posts/{id}', rate: 3.33 }
  like() { this.other.bump(this.id); } // => hot-document; { rate: 1.67, documentRate: 5 }
  tag(id) { tags.put(id); } // => { path: 'tags/{id}' }
}`,
  });
});

test('a home-made batch class stands for the batch that it wraps', () => {
  check(`${ADMIN}class Batches {
  queue = [];
  set(ref, data) { this.queue.push({ ref, data }); }
  commit() { return send(this.queue); }
}
export const save = (id) => new Batches().set(db.doc(\`lists/\${id}\`), {}); // => { op: 'set', path: 'lists/{id}' }`);
});

test('payloads through variables, spreads and clean-up helpers', () => {
  check(`${WEB}const clean = (data) => { const out = {}; for (const key of Object.keys(data)) if (data[key] !== undefined) out[key] = data[key]; return out; };
const plusOne = increment(1);
export const a = (id) => updateDoc(doc(db, 'a', id), clean({ n: plusOne })); // => hot-document
export function b(id, field) {
  const changes = {};
  changes[\`votes.\${field}\`] = plusOne;
  return updateDoc(doc(db, 'b', id), { ...changes }); // => hot-document
}
export const c = (id) => updateDoc(doc(db, 'c', id), 'n', plusOne); // => hot-document`);
});

test('each database has its own documents', () => {
  check(`${ADMIN}export const a = () => db.doc('stats/all').update({ n: FieldValue.increment(1) }); // => hot-document; { documentRate: 16.7 }
export const b = () => getFirestore('archive').doc('stats/all').update({ n: FieldValue.increment(1) }); // => hot-document; { documentRate: 16.7 }`);
});

test('a function from a factory shows at its call', () => {
  check(`${ADMIN}const table = (name) => ({ put: (id) => db.collection(name).doc(id).set({}) });
const songs = table('songs');
export const save = (id) => songs.put(id); // => { path: 'songs/{id}' }`);
});

test('a database that is given more properties', () => {
  check({
    'db.ts': `import admin from 'firebase-admin';
export const store = Object.assign(admin.firestore(), { Timestamp: admin.firestore.Timestamp });`,
    'use.ts': `import { store } from './db';
export const note = (id) => store.collection('notes').doc(id).set({}); // => { path: 'notes/{id}' }`,
  });
});

test('"this" as the exports of a CommonJS module', () => {
  check({
    'refs.js': `const db = require('firebase-admin').firestore();
exports.bike = (id) => db.doc(\`bikes/\${id}\`);
exports.byArrow = (id) => ({ first: this.bike(id) });
exports.byFunction = function (id) { return this.bike(id); };`,
    'use.js': `const refs = require('./refs');
exports.lock = (id) => {
  refs.byArrow(id).first.update({}); // => { path: 'bikes/{id}' }
  refs.byFunction(id).update({}); // => { path: 'bikes/{id}' }
};`,
  });
});

test('paths that a framework derives, and an ID that is not set yet', () => {
  check({
    'A.vue': `<script setup>${WEB}import { computed } from 'vue';
const { id } = defineProps(['id']);
const path = computed(() => \`dishes/\${id}\`);
const put = () => setDoc(doc(db, path.value), {}); // => { path: 'dishes/{id}' }
const put2 = (menu = '') => setDoc(doc(db, \`menus/\${menu}/dishes\`, id), {}); // => { path: 'menus/{id}/dishes/{id}' }
const later = () => put2();
</script>`,
    'B.svelte': `<script>${WEB}let { id } = $props();
const dish = $derived(doc(db, 'dishes', id));
const put = () => setDoc(dish, {}); // => { path: 'dishes/{id}' }
</script>
<svelte:head><script src="/chat.js" onload={() => { start(); }}></script></svelte:head>`,
  });
});

test('paths that are built by methods of text', () => {
  check(`${ADMIN}import path from 'node:path';
export function all(id, other) {
  db.doc(path.posix.join('a', id)).set({}); // => { path: 'a/{id}' }
  db.doc('b/:id/c/:other'.replace(':id', id).replace(':other', other)).set({}); // => { path: 'b/{id}/c/{other}' }
  db.doc('d/'.concat(id)).set({}); // => { path: 'd/{id}' }
  db.collection('Events'.toLowerCase()).doc(id).set({}); // => { path: 'events/{id}' }
}`);
});

test('references that are kept in built-in containers', () => {
  check(`${ADMIN}export async function all(id, ids, isNew) {
  for (const [index, ref] of ids.map((one) => db.doc(\`a/\${one}\`)).entries()) await ref.set({ index }); // => { path: 'a/{one}' }
  const byId = {};
  for (const one of ids) byId[one] = db.doc(\`b/\${one}\`);
  await byId[id].set({}); // => { path: 'b/{one}' }
  for (const ref of Object.values({ c: db.doc('c/one') })) await ref.delete(); // => { path: 'c/one' }
  for (const [, ref] of Object.entries({ d: db.doc('d/one') })) await ref.delete(); // => { path: 'd/one' }
  await new Map([[id, db.doc('e/one')]]).get(id).set({}); // => { path: 'e/one' }
  const [{ value }] = await Promise.allSettled([db.doc('f/one').get()]);
  await value.ref.delete(); // => { path: 'f/one' }
  await db.doc('g/one')[isNew ? 'set' : 'update']({}); // => { path: 'g/one' }
}`);
});

test('what a namespace exports', () => {
  check({
    'refs.ts': `${ADMIN}export namespace Refs {
  const NAME = 'boats';
  export const boat = (id: string) => db.collection(NAME).doc(id);
}`,
    'use.ts': `import { Refs } from './refs';
export const moor = (id) => Refs.boat(id).update({}); // => { path: 'boats/{id}' }`,
  });
});
