import { resolve } from 'node:path';
import { format } from 'node:util';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { SAMPLE_APP } from '../lsp/sample-app';
import { folderWith } from '../support/project';
import { CODE_SERVER, startCodeServer } from './code-server';

const SUITE_ENTRY = resolve('out/host/index.js');

test('the extension-host suite passes', async () => {
  await build({
    entryPoints: ['test/editor/host/*.ts'],
    outdir: 'out/host',
    format: 'cjs',
    platform: 'node',
  });
  const folder = folderWith(SAMPLE_APP).root;
  expect(await (CODE_SERVER ? runInCodeServer(folder) : runInDesktop(folder))).toBe(0);
});

function runInDesktop(folder: string) {
  return runTests({
    extensionDevelopmentPath: resolve('.'),
    extensionTestsPath: SUITE_ENTRY,
    launchArgs: [folder, '--disable-extensions'],
  });
}

async function runInCodeServer(folder: string) {
  const { page, open, remoteUri } = await startCodeServer();
  const log: string[] = [];
  let exit: (code: number) => void;
  const exitCode = new Promise<number>((done) => (exit = done));
  await page.exposeFunction('codeAutomationExit', (code: number) => exit(code));
  await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => void log.push(format(...args)));
  await open({ folder }, [
    ['extensionDevelopmentPath', remoteUri('.')],
    ['extensionTestsPath', remoteUri(SUITE_ENTRY)],
  ]);
  // Mocha indents its report, and VS Code's own chatter is not indented.
  return exitCode.finally(() => console.log(log.filter((line) => /^\s/.test(line)).join('\n')));
}
