import { test } from 'vitest';
import { check } from '../support/check';

const HOT = `{ path: 'posts/{id}', sharing: 'shared', rate: 1.67 }; hot-document`;

test.each([
  ['web', `import { doc, getFirestore, increment, updateDoc } from 'firebase/firestore';`],
  ['lite', `import { doc, getFirestore, increment, updateDoc } from 'firebase/firestore/lite';`],
  ['AngularFire', `import { doc, getFirestore, increment, updateDoc } from '@angular/fire/firestore';`],
  ['React Native', `import { doc, getFirestore, increment, updateDoc } from '@react-native-firebase/firestore';`],
  [
    'CDN',
    `import { doc, getFirestore, increment, updateDoc } from 'https://www.gstatic.com/firebasejs/10.7.1/firebase-firestore.js';`,
  ],
  ['require', `const { doc, getFirestore, increment, updateDoc } = require('firebase/firestore');`],
  ['await import()', `const { doc, getFirestore, increment, updateDoc } = await import('firebase/firestore');`],
  ['window', `const { doc, getFirestore, increment, updateDoc } = window.firestoreFunctions;`],
])('functions style: %s', (_, imports) => {
  check(`${imports}
export const like = (id) => updateDoc(doc(getFirestore(), 'posts', id), { likes: increment(1) }); // => ${HOT}`);
});

test.each([
  ['compat', `import firebase from 'firebase/compat/app';`, 'firebase.firestore()', 'firebase.firestore.FieldValue'],
  ['v8', `import * as firebase from 'firebase/app';`, 'firebase.app().firestore()', 'firebase.firestore.FieldValue'],
  ['script tag', ``, 'firebase.firestore()', 'firebase.firestore.FieldValue'],
  ['Admin namespaced', `const admin = require('firebase-admin');`, 'admin.firestore()', 'admin.firestore.FieldValue'],
  [
    'Admin modular',
    `import { FieldValue, getFirestore } from 'firebase-admin/firestore';`,
    'getFirestore()',
    'FieldValue',
  ],
  ['Cloud', `import { Firestore } from '@google-cloud/firestore';`, 'new Firestore()', 'Firestore.FieldValue'],
  [
    'Cloud, required whole',
    `const Firestore = require('@google-cloud/firestore');`,
    'new Firestore()',
    'Firestore.FieldValue',
  ],
  ['React Native', `import firestore from '@react-native-firebase/firestore';`, 'firestore()', 'firestore.FieldValue'],
])('chained style: %s', (_, imports, database, fieldValue) => {
  check(`${imports}
const like = (id) => ${database}.collection('posts').doc(id).update({ likes: ${fieldValue}.increment(1) }); // => ${HOT}`);
});

test('renamed, namespace and re-exported imports', () => {
  check({
    'sdk.ts': `export { updateDoc as patch } from 'firebase/firestore';
export * from 'firebase/firestore';`,
    'a.ts': `import * as fs from 'firebase/firestore';
import { setDoc as put } from 'firebase/firestore';
export const a = (id) => put(fs.doc(fs.getFirestore(), 'a', id), {}); // => { op: 'set', path: 'a/{id}' }
export const b = (id) => fs.deleteDoc(fs.doc(fs.getFirestore(), 'b', id)); // => { op: 'delete', path: 'b/{id}' }`,
    'b.ts': `import { doc, patch } from './sdk';
export const c = (db, id) => patch(doc(db, 'c', id), {}); // => { op: 'update', path: 'c/{id}' }`,
  });
});

test('AngularFire compat, injected by type', () => {
  check(`import { AngularFirestore } from '@angular/fire/compat/firestore';
export class Notes {
  constructor(private store: AngularFirestore) {}
  add = (text) => this.store.collection('notes', (ref) => ref.where('open', '==', true)).add({ text }); // => { op: 'add', path: 'notes/{id}' }
  save(id) { return this.store.doc<Note>(\`notes/\${id}\`).ref.set({}); } // => { op: 'set', path: 'notes/{id}' }
  make() { return this.store.collection('notes').doc(this.store.createId()).set({}); } // => { sharing: 'fresh' }
}`);
});

test('batches, bulk writers and transactions take the reference first', () => {
  check(`import { getFirestore } from 'firebase-admin/firestore';
const db = getFirestore();
export async function all(id) {
  db.batch()
    .set(db.doc(\`a/\${id}\`), {}) // => { op: 'set', path: 'a/{id}' }
    .delete(db.doc(\`b/\${id}\`)); // => { op: 'delete', path: 'b/{id}' }
  db.bulkWriter().create(db.doc(\`c/\${id}\`), {}); // => { op: 'create', sharing: 'fresh' }
  db.recursiveDelete(db.doc(\`d/\${id}\`)); // => { op: 'delete', path: 'd/{id}' }
  await db.runTransaction(async (page) => { // => { op: 'transaction', path: 'e/{id}' }
    page.update(db.doc(\`e/\${id}\`), 'title', 'x'); // => { op: 'update', path: 'e/{id}' }
  });
}`);
});

test('a handle that cannot be traced is known by the shape of its calls', () => {
  check(`// Firestore helpers
export const save = (db, id) => db.collection('notes').doc(id).set({}); // => { path: 'notes/{id}' }
export const below = (postRef) => postRef.collection('notes').doc('a').set({}); // => { path: null }
export const cast = ({ write }, id) => (write as FirebaseFirestore.Transaction).delete(id); // => { op: 'delete', path: null }
export const touch = (row) => row.ref.update({}); // => { path: null, sharing: 'unknown', rate: null }`);
});

test('look-alikes stay silent', () => {
  check(`import { getFirestore } from 'firebase/firestore';
import { getDatabase, increment, ref, runTransaction, update } from 'firebase/database';
import admin from 'firebase-admin';
import { MongoClient } from 'mongodb';
const updateDoc = (a, b) => [a, b];
export async function all(id, element) {
  update(ref(getDatabase(), 'posts'), { likes: increment(1) }); // => no write
  runTransaction(ref(getDatabase(), 'n'), (n) => n + 1); // => no write
  admin.database().ref('posts').child(id).set({}); // => no write
  (await admin.database().ref('posts').get()).ref.update({}); // => no write
  new MongoClient('').db().collection('posts').update({ id }, {}); // => no write
  updateDoc(id, {}); // => no write
  new Map().set(id, 1); // => no write
  element.classList.add('on'); // => no write
}`);
});
