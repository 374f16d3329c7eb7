import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const EXAMPLE = 'examples/recipe-club';
const PARENT = mkdtempSync(join(tmpdir(), 'firebreak-bench-'));
process.on('exit', () => rmSync(PARENT, { recursive: true }));

/** A monorepo of copies of the example app. Each but the first has collections of its own. */
export function generatedProject(copies) {
  const sources = readdirSync(EXAMPLE, { recursive: true }).filter((file) => /\.[jt]sx?$/.test(file));
  const copyOf = (source, copy) => [
    join(`app${copy}`, source),
    readFileSync(join(EXAMPLE, source), 'utf8').replace(
      /(['`])(recipes|stats|cooks|classes|jobs)(?=['/])/g,
      `$1$2${copy || ''}`,
    ),
  ];
  const apps = Array.from({ length: copies }, (_, copy) => sources.map((source) => copyOf(source, copy)));
  return folderWith(`${copies}-apps`, apps.flat());
}

const ownNote = (n) => `db.doc(\`users/\${auth.uid}/notes${n}/\${data.id}\`).set({ text: data.text })`;
const counter = (n) => `db.doc(\`posts${n}/\${data.id}\`).update({ likes: FieldValue.increment(1) })`;

/** The nth write of a large file. A scan plans the fixes of each counter, since all are over budget. */
export const WRITES = {
  'writes in one file': (n) => (n % 10 ? ownNote(n) : counter(n)),
  'hot counters in one file': counter,
  'writers of one hot counter': () => counter(0),
};

/** A backend that is one file of callable functions. */
export function oneLargeFile(writes, nthWrite) {
  const handler = (n) => `export const save${n} = onCall(async ({ auth, data }) => {
  await ${nthWrite(n)};
});
`;
  const head = `import { FieldValue, getFirestore } from 'firebase-admin/firestore';
import { onCall } from 'firebase-functions/https';
const db = getFirestore();
`;
  return folderWith(`${writes}-writes`, [
    ['index.js', head + Array.from({ length: writes }, (_, n) => handler(n)).join('')],
  ]);
}

function folderWith(name, files) {
  for (const [file, text] of files) {
    mkdirSync(dirname(join(PARENT, name, file)), { recursive: true });
    writeFileSync(join(PARENT, name, file), text);
  }
  return join(PARENT, name);
}
