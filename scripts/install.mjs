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
  // `npm install --global <git URL>` passes its flags down to this script. Scripts are off because `prepare` runs it.
  execSync('npm ci --include=dev --global=false --location=project --ignore-scripts --no-audit --no-fund', {
    stdio: 'inherit',
  });
}
