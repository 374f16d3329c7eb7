import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { SAMPLE_APP } from '../lsp/sample-app';
import { folderWith } from '../support/project';

const NEOVIM = process.env.FIREBREAK_NEOVIM;

test.skipIf(!NEOVIM)('with the set-up from the manual, Neovim shows rates and findings, and applies fixes', () => {
  const [, setUp] = /^```lua\r?\n([^]*?)^```/m.exec(readFileSync('docs/other-editors.md', 'utf8'))!;
  const home = folderWith({ 'init.lua': setUp });
  symlinkSync(resolve('dist/cli.js'), home.path('firebreak'));
  const { root, read } = folderWith({ ...SAMPLE_APP, 'firebase.json': '{}' });

  const script = `lua vim.schedule(function() dofile(${JSON.stringify(resolve('test/editor/neovim.lua'))}) end)`;
  const env = { HOME: home.root, PATH: home.root + delimiter + process.env.PATH };
  execFileSync(resolve(NEOVIM!), ['--headless', '-n', '-u', home.path('init.lua'), '-c', script], {
    cwd: root,
    env,
    stdio: 'pipe',
    timeout: 200_000,
  });

  expect(JSON.parse(read('seen.json'))).toEqual({
    transaction: ['transaction-to-increment'],
    hint: expect.stringContaining('~3.5 writes/s on posts/{postId}'),
    hover: expect.stringContaining('Remedies'),
    question: expect.stringContaining('Shard across 4'),
  });
  expect(read('src/laps.ts')).toContain('updateDoc(heat, { laps: increment(1) })');
  expect(read('src/views.ts')).toContain('viewsShard(');
  expect(read('src/viewsCounter.ts')).toContain('const SHARDS = 4;');
});
