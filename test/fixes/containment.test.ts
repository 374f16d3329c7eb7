import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { ADMIN, folderWith, type Files } from '../support/project';

const PINGS = `${ADMIN}export async function ping() {
  // firebreak-rate 900/s
  await db.collection('pings').add({ at: FieldValue.serverTimestamp() });
}
`;
const COUNTER = `${ADMIN}export async function count() {
  // firebreak-rate 9/s
  await db.doc('stats/all').update({ views: FieldValue.increment(1) });
}
`;
const INDEXES = '{ "indexes": [] }';
const pointingTo = (indexes: string) => JSON.stringify({ firestore: { indexes } });

/** The workspace is `app`, and `links` maps the name of each link to its target. */
function fixIn(files: Files, id: string, links: Record<string, string> = {}, root = 'app') {
  const { path } = folderWith(files);
  for (const [link, target] of Object.entries(links)) symlinkSync(path(target), path(link));
  return new Engine(path(root)).fixesAt(path(`${root}/a.ts`), 1, Infinity).find(({ fix }) => fix.id === id)?.fix;
}

test.each([
  ['a pointer that climbs out', { 'app/firebase.json': pointingTo('../out/i.json'), 'out/i.json': INDEXES }, {}],
  ['a pointer to a new file outside', { 'app/firebase.json': pointingTo('../out/i.json') }, {}],
  ['a firebase.json above the workspace', { 'firebase.json': pointingTo('i.json'), 'i.json': INDEXES }, {}],
  ['a linked file', { 'app/firebase.json': pointingTo('i.json'), 'i.json': INDEXES }, { 'app/i.json': 'i.json' }],
  ['a linked folder', { 'app/firebase.json': pointingTo('db/i.json'), 'out/x': '' }, { 'app/db': 'out' }],
  ['a broken link', { 'app/firebase.json': pointingTo('i.json') }, { 'app/i.json': 'missing.json' }],
])('a fix refuses to write outside the workspace through %s', (_, files, links) => {
  expect(fixIn({ 'app/a.ts': PINGS, ...files }, 'exempt-field', links)).toMatchObject({
    reason: expect.stringMatching(/i\.json, which lies outside this folder/),
  });
});

test('a roll-up is not added to a codebase above the workspace', () => {
  expect(fixIn({ 'app/a.ts': COUNTER, 'firebase.json': '{}' }, 'buffer-writes')).toMatchObject({
    reason: expect.stringContaining('outside this folder'),
  });
});

test('a workspace that is opened through a link can be fixed', () => {
  const files = { 'app/a.ts': PINGS, 'app/firebase.json': pointingTo('db/i.json') };
  expect(fixIn(files, 'exempt-field', { link: 'app' }, 'link')).toMatchObject({ kind: 'offered' });
});

test('no index file is made from the half of a name in a broken firebase.json', () => {
  const files = { 'app/a.ts': PINGS, 'app/firebase.json': '{ "firestore": { "indexes": "firestore.i' };
  expect(fixIn(files, 'exempt-field')).toMatchObject({ reason: 'firebase.json:1 is not valid JSON. Mend that first.' });
});
