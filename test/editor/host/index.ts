import { join } from 'node:path';

/** VS Code calls this inside the extension host, and fails the run if it rejects. */
export async function run() {
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ ui: 'tdd', timeout: 60_000, failZero: true });
  mocha.addFile(join(__dirname, 'suite.js'));
  const failures = await new Promise((done) => mocha.run(done));
  if (failures) throw new Error(`${failures} tests failed.`);
}
