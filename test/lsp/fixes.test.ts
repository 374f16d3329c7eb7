import { fileURLToPath } from 'node:url';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { CodeAction, CreateFile, ShowDocumentParams, TextDocumentEdit } from 'vscode-languageserver';
import { ADMIN } from '../support/project';
import { LAPS, SAMPLE_APP, VIEWS } from './sample-app';
import { edited, startClient } from './test-client';

const CHANGED = [{ type: 2, message: expect.stringContaining('has changed') }];

test('a client with no capabilities and only a root URI gets findings and inline edits', async () => {
  const client = await startClient(SAMPLE_APP, { capabilities: {}, workspaceFolders: null });
  await client.open('src/laps.ts');
  await expect.poll(() => client.rules('src/laps.ts')).toEqual(['transaction-to-increment']);
  const action = await client.action('src/laps.ts', 7, 'use-increment');
  const fixed = edited(LAPS, action.edit!.changes![client.uri('src/laps.ts')]);
  expect(fixed).toContain('laps: increment(1)');

  await client.edit('src/laps.ts', fixed);
  await expect.poll(() => client.rules('src/laps.ts')).toEqual([]);
  expect(client.received('client/registerCapability')).toEqual([]);
});

test('an edit is built when it is chosen, for that version of the text only', async () => {
  const client = await startClient(SAMPLE_APP);
  await client.open('src/laps.ts');
  const action = await client.action('src/laps.ts', 7, 'use-increment');
  expect(action.edit).toBeUndefined();
  expect(await client.resolve(action)).toMatchObject({
    isPreferred: true,
    edit: { documentChanges: [{ textDocument: { version: 1 } }] },
  });

  await client.edit('src/laps.ts', `// moved\n${LAPS}`);
  expect((await client.resolve(action)).edit).toBeUndefined();
  expect(client.received('window/showMessage')).toMatchObject(CHANGED);
});

test('fix-all applies what changes no stored layout, and on save only if it is named', async () => {
  const client = await startClient(SAMPLE_APP);
  const fixAll = async (file: string, kind: string, triggerKind: number) => {
    await client.open(file);
    const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
    const context = { diagnostics: [], only: [kind], triggerKind };
    return client.request<CodeAction[]>('textDocument/codeAction', file, { range, context });
  };
  const [{ edit }] = await fixAll('src/laps.ts', 'source.fixAll', 1);
  const { edits } = edit!.documentChanges![0] as TextDocumentEdit;
  expect(edited(LAPS, edits)).toContain('laps: increment(1)');
  expect(await fixAll('src/laps.ts', 'source.fixAll', 2)).toEqual([]);
  expect(await fixAll('src/laps.ts', 'source.fixAll.firebreak', 2)).toHaveLength(1);
  expect(await fixAll('src/views.ts', 'source.fixAll', 1)).toEqual([]);
});

test('a refused fix is a disabled action with its reason', async () => {
  const client = await startClient(SAMPLE_APP);
  await client.open(
    'src/laps.ts',
    LAPS.replace('    tx.update', "    if (current.get('laps') > 9) return;\n    tx.update"),
  );
  const action = await client.action('src/laps.ts', 7, 'use-increment');
  expect(action).toMatchObject({
    isPreferred: false,
    disabled: { reason: expect.stringContaining('decides what it does') },
  });
});

test('sharding needs confirmation with its plan, and never overwrites a file', async () => {
  const client = await startClient(SAMPLE_APP);
  await client.open('src/views.ts');
  const action = await client.action('src/views.ts', 6, 'shard-counter');
  const { isPreferred, edit } = await client.resolve(action);
  expect(isPreferred).toBe(false);
  expect(Object.values(edit!.changeAnnotations!)).toMatchObject([
    { needsConfirmation: true, description: expect.stringMatching(/read.*viewsShards.*To undo/s) },
  ]);

  const helper = edit!.documentChanges![0] as CreateFile;
  expect(helper).toMatchObject({ kind: 'create', options: { overwrite: false } });
  writeFileSync(fileURLToPath(helper.uri), 'export const mine = 1;');
  expect((await client.resolve(action)).edit).toBeUndefined();
  const second = await client.resolve(action);
  expect(second.edit!.documentChanges![0]).toMatchObject({ kind: 'create' });
  expect(JSON.stringify(second.edit)).not.toContain(helper.uri);
});

test('without a preview, the shard lens asks first, and applies nothing when it gets no yes', async () => {
  const workspace = { applyEdit: true, workspaceEdit: { resourceOperations: ['create' as const] } };
  const client = await startClient(SAMPLE_APP, { capabilities: { workspace } });
  await client.open('src/views.ts');
  const [, shard] = await client.lenses('src/views.ts');
  await client.run(shard.command!);
  expect(client.received('window/showMessageRequest')).toMatchObject([{ message: expect.stringContaining('To undo') }]);
  expect(client.received('workspace/applyEdit')).toEqual([]);
});

test('of two counters on one line, each shard lens applies its own fix', async () => {
  const workspace = { applyEdit: true, workspaceEdit: { resourceOperations: ['create' as const] } };
  const add = (field: string) => `await db.doc('stats/${field}').update({ ${field}: FieldValue.increment(1) });`;
  const code = `${ADMIN}// firebreak-rate 5/s\nexport async function count() { ${add('cats')} ${add('dogs')} }\n`;
  const client = await startClient({ 'count.ts': code }, { capabilities: { workspace } });
  await client.open('count.ts');
  for (const { command } of await client.lenses('count.ts'))
    if (command!.title.startsWith('Shard')) await client.run(command!);
  expect(client.received('window/showMessageRequest')).toMatchObject([
    { message: expect.stringContaining('catsShards') },
    { message: expect.stringContaining('dogsShards') },
  ]);
});

test('an unopened file that changed without notice is not edited from its old text', async () => {
  const client = await startClient({ ...SAMPLE_APP, 'src/more-views.ts': VIEWS });
  await client.open('src/views.ts');
  const action = await client.action('src/views.ts', 6, 'shard-counter');
  client.write({ 'src/more-views.ts': `// moved\n${VIEWS}` });
  expect((await client.resolve(action)).edit).toBeUndefined();
  expect(client.received('window/showMessage')).toMatchObject(CHANGED);
  expect((await client.resolve(action)).edit).toBeDefined();
});

test('suppressing a finding selects the reason to type over', async () => {
  const client = await startClient(SAMPLE_APP);
  await client.open('src/views.ts');
  const { edit, command } = await client.resolve(await client.action('src/views.ts', 6, 'suppress'));
  const suppressed = edited(VIEWS, (edit!.documentChanges![0] as TextDocumentEdit).edits);
  await client.run(command!);

  const [{ selection }] = client.received<ShowDocumentParams>('window/showDocument');
  const typed = edited(suppressed, [{ range: selection!, newText: 'launch day only' }]);
  expect(typed).toContain('  // firebreak-ignore hot-document -- launch day only\n');
});
