import { expect, test, vi } from 'vitest';
import { Documents, pathOf } from '../../server/src/lsp/documents';
import { join } from '../../server/src/workspace/paths';

// Node's own rules for Windows paths, on any system.
vi.mock('node:path', async (original) => (await original<typeof import('node:path')>()).win32);

test.each([
  ['file:///c%3A/My%20Caf%C3%A9/a.ts', 'c:/My Café/a.ts'],
  ['file:///C:/My%20Caf%C3%A9/a.ts', 'c:/My Café/a.ts'],
  ['file://wsl.localhost/Debian/app/a.ts', '//wsl.localhost/Debian/app/a.ts'],
])('%s has one spelling in the engine, and so has the file beside it', (uri, path) => {
  expect(pathOf(uri)).toBe(path);
  const beside = join(path, '..', 'b.ts');
  expect(beside).toBe(path.replace('a.ts', 'b.ts'));
  expect(pathOf(new Documents().uri(beside))).toBe(beside);
});
