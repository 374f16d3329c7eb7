// Installs the pinned dependencies unless they are there, so that a fresh clone needs only Node.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { packages } = readJson('package-lock.json');

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  return (
    existsSync(`${folder}/package.json`) && readJson(`${folder}/package.json`).version === packages[folder].version
  );
}

if (!Object.keys(packages[''].devDependencies).every(isInstalled)) {
  console.error('Installing dependencies...');
  // An outer npm passes its flags down, such as --global and --silent. Scripts are off because `prepare` runs this one.
  const flags =
    '--include=dev --global=false --location=project --loglevel=error --ignore-scripts --no-audit --no-fund';
  execSync(`npm ci ${flags}`, { stdio: 'inherit' });
}
