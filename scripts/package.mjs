import { readFileSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';

const { repository } = JSON.parse(readFileSync('package.json', 'utf8'));

await createVSIX({
  packagePath: process.argv[2] ?? 'firebreak.vsix',
  dependencies: false,
  // The README's links are rewritten to point into the repository, once the manifest names one.
  allowMissingRepository: true,
  rewriteRelativeLinks: !!repository,
});
