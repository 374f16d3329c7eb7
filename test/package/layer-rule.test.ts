import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });

test.each([
  ['server/src/model/a.ts', '../facts/b', true],
  ['server/src/model/a.ts', '../rules/b', false],
  ['server/src/fixes/deep/a.ts', '../../report/b', false],
  ['server/src/report/a.ts', '../engine', false],
  ['server/src/engine.ts', './report/a', true],
  ['server/src/engine.ts', './lsp/server', false],
  ['server/src/cli/a.ts', '../lsp/server', true],
  ['server/src/cli/a.ts', '../lsp/rates', false],
  ['server/src/cli/a.ts', 'vscode-languageserver/node', false],
  ['server/src/lsp/a.ts', 'vscode', false],
  ['server/src/workspace/a.ts', 'node:fs', true],
  ['server/src/facts/a.ts', 'node:fs', false],
  ['client/src/a.ts', '../../server/src/engine', false],
])('%s importing %s is allowed: %s', async (filePath, module, allowed) => {
  const [{ messages }] = await eslint.lintText(`import '${module}';\n`, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(allowed ? [] : ['no-restricted-imports']);
});
