import { test } from 'vitest';
import { check } from '../support/check';
import { WEB } from '../support/project';

const misuse = (code: string, files = {}, shards = 8) =>
  check(
    {
      'app.js': `${WEB}const shards = (id) => collection(db, 'posts', id, 'likesShards');
const like = (id) => setDoc(doc(shards(id), String(Math.floor(Math.random() * ${shards}))), { count: increment(1) }, { merge: true });${code}`,
      ...files,
    },
    ['shard-misuse'],
  );
const SUM = "return all.docs.reduce((sum, shard) => sum + shard.get('count'), 0);";
const rules = (access: string) => ({
  'firestore.rules': `service cloud.firestore { match /databases/{d}/documents { match /posts/{id}/likesShards/{shard} { allow ${access}; } } }`,
});

test('a total that names or numbers a new document', () => {
  const total = (mark: string) =>
    `\nasync function total(id) {\n  const all = await getDocs(shards(id));${mark}\n  ${SUM}\n}\n`;
  const found = total(' // => shard-misuse');
  misuse(`${found}export const run = async (id) => setDoc(doc(db, 'orders', 'no-' + (await total(id))), {});`);
  misuse(
    `${found}export async function run(id) {\n  await like(id);\n  await addDoc(collection(db, 'orders'), { number: await total(id) });\n}`,
  );
  misuse(
    `${total('')}export const report = async (id) => addDoc(collection(db, 'history'), { likes: await total(id) });`,
  );
});

test("a reader of the parent's field, unless it adds the shards or they are rolled up", () => {
  const reader = "\nexport const read = async (id) => (await getDoc(doc(db, 'posts', id))).get('likes');";
  misuse(`${reader} // => shard-misuse`);
  misuse(reader.replace("'likes'", "'title'"));
  misuse(`${reader}\nexport const rollUp = (id, likes) => updateDoc(doc(db, 'posts', id), { likes });`);
  misuse(
    `\nexport async function read(id) {\n  const own = (await getDoc(doc(db, 'posts', id))).get('likes');\n  const all = await getDocs(shards(id));\n  ${SUM.replace('0)', 'own)')}\n}`,
  );
});

test('a reader of too few shards', () => {
  misuse("\nexport const read = async (id) => (await getDoc(doc(shards(id), '0'))).get('count'); // => shard-misuse");
  misuse(
    `\nexport async function read(id) {\n  const all = await getDocs(query(shards(id), limit(5))); // => shard-misuse\n  ${SUM}\n}`,
  );
  const loop = (bound: number, mark = '') =>
    `\nexport async function read(id, sum) {\n  for (let i = 0; i < ${bound}; i++) sum += (await getDoc(doc(shards(id), \`\${i}\`))).get('count');${mark}\n  return sum;\n}`;
  misuse(loop(5, ' // => shard-misuse'));
  misuse(loop(8));
  misuse("\nexport const isSetUp = async (id) => (await getDoc(doc(shards(id), '0'))).exists();");
});

test('rules that deny the shards', () => {
  const reader = '\nexport const read = (id) => getDocs(shards(id));';
  misuse(`${reader} // => shard-misuse (error)`, rules('get, write'));
  misuse(` // => shard-misuse (error)${reader}`, rules('read, create'));
  misuse(` // => shard-misuse (error)${reader}`, rules('read, update'));
  misuse(`\nexport const setUp = (id, n) => setDoc(doc(shards(id), n), { count: 0 });`, rules('update'));
  misuse(reader, rules('read, write'));
});

test("the extension's shards", () => {
  const app = `${WEB}const mine = crypto.randomUUID();
export const like = (id) => setDoc(doc(db, 'posts', id, '_counter_shards_', mine), { likes: increment(1) }, { merge: true });`;
  const reader = "\nexport const read = async (id) => (await getDoc(doc(db, 'posts', id))).get('likes');";
  check({ 'app.js': app + reader }, ['shard-misuse']);
  check({ 'app.js': `${app} // => shard-misuse (error)`, ...rules('write') }, ['shard-misuse']);
});

test('far more shards than a declared rate needs', () => {
  const declared = '\n// firebreak-rate 2/s\nexport const run = (id) => like(id);';
  misuse(` // => shard-misuse${declared}`, {}, 100);
  misuse(declared, {}, 20);
  misuse('', {}, 100);
});
