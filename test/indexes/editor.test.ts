import { expect, test } from 'vitest';
import type { CompletionItem } from 'vscode-languageserver';
import { startClient } from '../lsp/test-client';
import { ADMIN } from '../support/project';
import { indexFile } from './support';

const INDEXES = 'firestore.indexes.json';
const APP = {
  ...indexFile([]),
  'a.ts': `${ADMIN}export const post = (uid) =>
  db.collection('posts').add({ at: new Date(), meta: { 'größe': 1 }, seen: { [uid]: true } });
export const top = () => db.collection('posts').orderBy('score').orderBy('at').get();
export const notes = () => db.collectionGroup('notes').get();`,
};

/** The items at `|`, each as the line that choosing it leaves, with its detail. */
async function complete(marked: string) {
  const client = await startClient(APP);
  const text = marked.replace('|', '');
  await client.open(INDEXES, `{\r\n${text}`);
  const position = { line: 1, character: marked.indexOf('|') };
  const items = await client.request<CompletionItem[]>('textDocument/completion', INDEXES, { position });
  return items.map(({ textEdit, detail }) => {
    const { start, end } = 'range' in textEdit ? textEdit.range : textEdit.replace;
    return `${text.slice(start.character - 2, start.character)}${textEdit.newText}${text.slice(end.character, end.character + 2)} ${detail}`;
  });
}

test('completes collection names', async () => {
  expect(await complete('"indexes": [{ "collectionGroup": "p|x" }] }')).toEqual([
    ': "posts" } collection',
    ': "notes" } collection',
  ]);
});

test("completes the fields of the entry's collection, in a file that is half typed", async () => {
  expect(await complete('"indexes": [{ "collectionGroup": "posts", "fields": [{ "fieldPath": | }')).toEqual([
    ': "at" } written, rising, queried',
    ': "meta" } written',
    ': "meta.`größe`" } written',
    ': "seen" } written',
    ': "score" } queried',
  ]);
});

test('completes nothing for a key', async () => {
  expect(await complete('"indexes": [{ "collectionGroup|": "posts" }] }')).toEqual([]);
});

test('an unsaved exemption marks the query that it breaks in another file', async () => {
  const client = await startClient({
    ...APP,
    'b.ts': `${ADMIN}export const all = () => db.collection('posts').orderBy('at').get();`,
  });
  await Promise.all([client.open('b.ts'), client.open(INDEXES)]);
  await expect.poll(() => client.rules('b.ts')).toEqual([]);
  await client.edit(
    INDEXES,
    '{ "indexes": [], "fieldOverrides": [{ "collectionGroup": "posts", "fieldPath": "at", "indexes": [] }] }',
  );
  await expect.poll(() => client.rules('b.ts')).toEqual(['index-file']);
});

test('the ramp command shows the schedule, or says what is wrong', async () => {
  const client = await startClient(APP);
  await client.run({ command: 'firebreak.ramp', arguments: ['1000'] });
  await client.run({ command: 'firebreak.ramp', arguments: ['soon'] });
  await expect
    .poll(() => client.received<{ message: string }>('window/showMessage').map(({ message }) => message))
    .toEqual([expect.stringContaining('Minute 10: 1,000/s'), expect.stringContaining('is not a rate')]);
});
