import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const EXAMPLE = 'examples/recipe-club';

/** A monorepo of copies of the example app, each with collections of its own. */
export function generatedProject(copies) {
  const parent = mkdtempSync(join(tmpdir(), 'firebreak-bench-'));
  process.on('exit', () => rmSync(parent, { recursive: true }));
  const root = join(parent, `${copies}-apps`);
  const sources = readdirSync(EXAMPLE, { recursive: true }).filter((file) => /\.[jt]sx?$/.test(file));
  for (let copy = 0; copy < copies; copy++) {
    for (const source of sources) {
      const path = join(root, `app${copy}`, source);
      const text = readFileSync(join(EXAMPLE, source), 'utf8');
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text.replace(/(['`])(recipes|stats|cooks|classes|jobs)(?=['/])/g, `$1$2${copy}`));
    }
  }
  return root;
}
