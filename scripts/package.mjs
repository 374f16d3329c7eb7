import { createVSIX } from '@vscode/vsce';

await createVSIX({
  packagePath: 'firebreak.vsix',
  dependencies: false,
  // With no public repository, there is nothing for the README's links to be rewritten to.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
