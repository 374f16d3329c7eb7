import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { applied } from '../support/fix';
import { folderWith, scan } from '../support/project';
import { typeErrors } from '../support/type-check';

const adding = (name: string) => `export async function ${name}(id: string) {
  const ref = doc(db, '${name}', id);
  await runTransaction(db, async (tx) => {
    tx.update(ref, { n: (await tx.get(ref)).get('n') + 1 });
  });
}
`;
const APP = `import { collection, doc, getDocs, getFirestore, runTransaction, setDoc } from 'firebase/firestore';
const db = getFirestore();
${adding('likes')}${adding('views')}export const count = async () => (await getDocs(collection(db, 'fans'))).size;
export const log = () => setDoc(doc(db, 'logs', String(Date.now())), {});
`;

test('applies every rewrite that changes no stored layout, with one edit of the imports', () => {
  const before = { 'a.ts': APP, 'b.ts': APP };
  const engine = new Engine(folderWith(before).root);
  const files = applied(before, engine.fixAll()!.plan(), engine.root);
  expect(Object.keys(files)).toEqual(['a.ts', 'b.ts']);
  expect(files['a.ts']).toContain(
    '{ collection, doc, getCountFromServer, getFirestore, increment, setDoc, updateDoc }',
  );
  expect(typeErrors(files)).toEqual([]);
  expect(new Set(scan(files).findings.map(({ rule }) => rule))).toEqual(new Set(['hot-document', 'sequential-id']));
  expect(new Engine(folderWith(files).root).fixAll()).toBeUndefined();
});

test('keeps to one file on request', () => {
  const { root, path } = folderWith({ 'a.ts': APP, 'b.ts': APP });
  expect(new Engine(root).fixAll(path('b.ts'))!.plan().edits).toMatchObject([
    { file: { path: expect.stringMatching(/b\.ts$/) } },
  ]);
});
