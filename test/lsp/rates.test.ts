import { expect, test } from 'vitest';
import type { Hover, InlayHint, MarkupContent } from 'vscode-languageserver';
import type { ShowPageParams } from '../../server/src/lsp/messages';
import { SAMPLE_APP, statsWriter, VIEWS } from './sample-app';
import { startClient } from './test-client';

const WHOLE_FILE = { range: { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } } };
const VIEW_RATE = expect.stringContaining('3.5 writes/s on posts/{postId}');

test('settings choose which rates are shown, and as what', async () => {
  const client = await startClient(SAMPLE_APP);
  await client.open('src/views.ts');
  await client.open('src/laps.ts');
  const titles = () => Promise.all(['src/views.ts', 'src/laps.ts'].map(client.lensTitles));
  const hints = () => client.request<InlayHint[]>('textDocument/inlayHint', 'src/views.ts', WHOLE_FILE);
  expect(await titles()).toEqual([
    [VIEW_RATE, expect.stringMatching(/Shard.* 4/)],
    [expect.stringContaining('heats/')],
  ]);
  expect(await hints()).toEqual([]);

  await client.configure({ show: 'hot' });
  expect(await titles()).toEqual([[VIEW_RATE, expect.any(String)], []]);
  await client.configure({ show: 'none' });
  expect(await titles()).toEqual([[], []]);

  await client.configure({ style: 'inlayHint' });
  expect(await titles()).toEqual([[], []]);
  const position = { line: 5, character: VIEWS.split('\n')[5].length };
  expect(await hints()).toMatchObject([{ position, label: [{ value: VIEW_RATE }] }]);
});

test("another file's lenses are refreshed only when they change", async () => {
  const client = await startClient({ 'a.ts': statsWriter('0.6/s'), 'b.ts': '' });
  await client.open('a.ts');
  await client.open('b.ts');
  const before = await client.lensTitles('a.ts');

  await client.edit('b.ts', 'export const unrelated = 1;');
  await expect
    .poll(() => client.received('textDocument/publishDiagnostics'))
    .toContainEqual(expect.objectContaining({ version: 2 }));
  expect(client.received('workspace/codeLens/refresh')).toHaveLength(0);

  await client.edit('b.ts', statsWriter('0.6/s'));
  await expect.poll(() => client.received('workspace/codeLens/refresh')).toHaveLength(1);
  expect(await client.lensTitles('a.ts')).not.toEqual(before);
});

test('a lens that was held while typing goes once typing stops', async () => {
  const client = await startClient(SAMPLE_APP);
  await client.open('src/views.ts');
  await client.lenses('src/views.ts');
  await client.edit('src/views.ts', VIEWS.replace('updateDoc(', 'updateDo('));
  await expect.poll(() => client.lenses('src/views.ts')).toEqual([]);
});

test("a lens opens a page that links to the document's other writers and follows edits", async () => {
  const files = { 'a.ts': statsWriter('2/s'), 'b.ts': statsWriter('3/s') };
  const client = await startClient(files, { initializationOptions: { pages: true } });
  await client.open('a.ts');
  const [lens] = await client.lenses('a.ts');
  await client.run(lens.command!);
  const pages = () => client.received<ShowPageParams>('firebreak/showPage');
  const links = pages()[0].page.sections.flatMap(({ lines }) => lines.map(({ link }) => link?.location.uri));
  expect(links).toContain(client.uri('b.ts'));

  await client.edit('a.ts', `\n${statsWriter('77/s')}`);
  await expect.poll(() => pages()[1]?.reason).toBe('update');
  expect(JSON.stringify(pages()[1].page)).toContain('77');
});

test("the user's own words stay text in lenses, hovers and messages", async () => {
  const client = await startClient({ 'a.ts': statsWriter('2/s').replace('global', '$(bug)[x](command:y)*z*') });
  await client.open('a.ts');
  const [lens] = await client.lenses('a.ts');
  await client.run(lens.command!);
  const [{ message }] = client.received<{ message: string }>('window/showMessage');
  for (const text of [lens.command!.title, message]) {
    expect(text).toContain('command:y');
    expect(text).not.toMatch(/\$\(|\]\(/);
  }

  const hover = await client.request<Hover>('textDocument/hover', 'a.ts', { position: lens.range.start });
  expect((hover.contents as MarkupContent).value).toContain(String.raw`\$\(bug\)\[x\]\(command\:y\)\*z\*`);
});
