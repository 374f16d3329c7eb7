import { execFileSync } from 'node:child_process';

const example = 'examples/recipe-club';

console.log(`\n$ firebreak scan ${example}\n`);
execFileSync(process.execPath, ['dist/cli.js', 'scan', example, '--fail-on', 'never'], { stdio: 'inherit' });
console.log(`
To see the same in VS Code, with a rate above every write:

  code --install-extension firebreak.vsix
  code ${example}

Then open a file named above, or run "Firebreak: Scan Workspace".`);
