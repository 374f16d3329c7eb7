import { execSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { SAMPLE_APP } from '../lsp/sample-app';
import { folderWith } from '../support/project';

const RULE_PAGES = readdirSync('docs/rules').map((page) => `docs/rules/${page}`);
const run = (command: string, cwd = '.') => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });

test('the VSIX holds every file that the manifest and the diagnostics point to, and no source', async () => {
  const { main, bin, contributes } = manifest;
  const named = [main, bin.firebreak, contributes.grammars[0].path, contributes.jsonValidation[0].url];
  const files = await listFiles({ packageManager: PackageManager.None });
  expect(files).toEqual(expect.arrayContaining([...named.map((path) => path.replace('./', '')), ...RULE_PAGES]));
  expect(files.filter((file) => /\.(ts|map)$|node_modules/.test(file))).toEqual([]);
});

test('the npm tarball installs elsewhere, offline, and scans', () => {
  const project = folderWith({ ...SAMPLE_APP, 'package.json': '{}' }).root;
  run(`npm pack --pack-destination "${project}"`);
  run(`npm install --offline --no-audit ./firebreak-${manifest.version}.tgz`, project);

  const { findings } = JSON.parse(run('npm exec --offline -- firebreak scan --format json --fail-on never', project));
  expect(findings).toMatchObject([{ rule: 'transaction-to-increment' }, { rule: 'hot-document' }]);
  expect(RULE_PAGES.filter((page) => !existsSync(join(project, 'node_modules/firebreak', page)))).toEqual([]);
});
