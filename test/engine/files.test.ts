import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { summaryLine } from '../../server/src/report/summary';
import { folderWith, reportOf, scan, WEB } from '../support/project';

const LIKE = `${WEB}export function like(id) {
  // firebreak-rate 30/s
  return /* 😀 */ updateDoc(doc(db, 'посты', id), { n: increment(1) });
}
`;
const filesOf = (report) => report.writes.map((write) => write.file);

test.each([
  ['CRLF', LIKE.replaceAll('\n', '\r\n')],
  ['CR', LIKE.replaceAll('\n', '\r')],
  ['a byte-order mark', `\uFEFF${LIKE}`],
  ['UTF-16', Buffer.from(`\uFEFF${LIKE}`, 'utf16le')],
])('a file saved with %s gives the same result', (_, text) => {
  const expected = scan({ 'é a.ts': LIKE });
  expect(expected.findings).toMatchObject([{ file: 'é a.ts', line: 5, column: 19 }]);
  expect(scan({ 'é a.ts': text })).toEqual(expected);
});

test('tests, ignored files and build output are left out, and look-alike names are not', () => {
  const left = [
    'a.test.ts',
    '__mocks__/a.ts',
    'e2e/a.ts',
    'node_modules/x/a.ts',
    'gen/a.ts',
    'web/tmp.ts',
    'fn/lib/a.js',
    'old/a.ts',
    '.next/a.js',
  ];
  const kept = ['contest.ts', 'lib/a.ts', 'testimony/a.ts', 'web/keep.ts'];
  const report = scan({
    ...Object.fromEntries([...left, ...kept].map((name) => [name, LIKE])),
    '.gitignore': 'gen/\r\nkeep.ts\r\n',
    'web/.gitignore': 'tmp.ts\n!keep.ts',
    'fn/tsconfig.json': '{ "compilerOptions": { "outDir": "lib" } }',
    'firebreak.json': '\uFEFF{ "exclude": ["old/"], }',
  });
  expect(filesOf(report)).toEqual(kept);
  expect(report.skipped).toEqual([]);
});

test('a file that could not be analysed is named, and the result is not called clean', () => {
  const { root } = folderWith({
    'bundle.js': LIKE.replace(/\/\/.*|\n/g, '').repeat(30),
    'deep.js': `${WEB}const a = ${'['.repeat(20_000)}${']'.repeat(20_000)};`.replaceAll('[[[[', '[[[[\n'),
    'wide.js': Buffer.from(LIKE, 'utf16le'),
    'fine.js': `${WEB}import(/* webpackChunkName: 'page' */ './page');`,
  });
  const engine = new Engine(root);
  expect(reportOf(engine).skipped).toEqual([
    { file: 'bundle.js', reason: 'It is minified or bundled.' },
    { file: 'deep.js', reason: 'It is nested too deeply.' },
    { file: 'wide.js', reason: 'It is not text in UTF-8, or in UTF-16 with a byte-order mark.' },
  ]);
  expect(summaryLine([engine.analyze()])).toBe('No findings in what was analysed · 0 writes in 0 files · 3 skipped');
});

test('a file with a syntax error is analysed as far as it parses', () => {
  const report = scan({ 'a.ts': `${LIKE}export function broken( {` });
  expect(report.findings).toMatchObject([{ rule: 'hot-document' }]);
  expect(report.partial).toMatchObject([{ file: 'a.ts', line: 7, reason: expect.stringContaining('Syntax error') }]);
});

test('links are followed by imports, never by the walk', () => {
  const { root, path } = folderWith({
    'shared/names.ts': `export const NAME = 'posts';`,
    'app/a.ts': `${WEB}import { NAME } from './shared/names';\nexport const put = (id) => setDoc(doc(db, NAME, id), {});`,
  });
  symlinkSync(path('shared'), path('app/shared'));
  symlinkSync(root, path('app/loop'));
  symlinkSync(folderWith({}).root, path('outside'));
  const report = reportOf(new Engine(root));
  expect(report.writes).toMatchObject([{ file: 'app/a.ts', path: 'posts/{id}' }]);
  expect(report.skipped).toMatchObject([{ file: 'outside' }]);
});

test.skipIf(process.platform === 'win32')('what may not be read is named, and the rest goes on', () => {
  const locked = ['a.ts', 'firestore.indexes.json', 'firestore.rules', 'private'];
  const { root, path } = folderWith({
    'a.ts': LIKE,
    'b.ts': LIKE,
    'private/c.ts': LIKE,
    [locked[1]]: '',
    [locked[2]]: '',
  });
  chmodSync(root, 0o755);
  for (const name of locked) chmodSync(path(name), 0);
  const user = process.geteuid!();
  try {
    // Root may read anything.
    process.seteuid!(user || 65_534);
    const report = reportOf(new Engine(root));
    expect(report.skipped).toEqual(locked.map((file) => ({ file, reason: expect.stringContaining('cannot be read') })));
    expect(filesOf(report)).toEqual(['b.ts']);
  } finally {
    process.seteuid!(user);
    chmodSync(path('private'), 0o755);
  }
});

test('a project without Firestore has nothing parsed', () => {
  const analysis = new Engine(folderWith({ 'a.ts': `db.collection('a').doc(b).update(c); broken(` }).root).analyze();
  expect(analysis).toMatchObject({ usesFirestore: false, writes: [], partial: [] });
});

test.each([
  [
    '{\n  "traffic": { "activeUsers": "many" } }',
    2,
    'traffic.activeUsers: Invalid input: expected number, received string.',
  ],
  ['{ "trafic": {} }', 1, 'Unrecognized key: "trafic".'],
  ['{ "traffic": { "hottestShare": 10 } }', 1, 'traffic.hottestShare: Too big: expected number to be <=1.'],
  ['{ "paths": { "teams": {} } }', 1, 'paths.teams: Expected a document path such as "teams/{id}".'],
  ['{\n"a": 1\n"b": 2 }', 3, 'Invalid JSON: comma expected.'],
])('a broken config is reported at its place, and its files are skipped: %j', (text, line, message) => {
  const analysis = new Engine(folderWith({ 'firebreak.json': text, 'a.ts': LIKE }).root).analyze();
  expect(analysis.configErrors).toMatchObject([{ message, place: { start: { line } } }]);
  expect(analysis).toMatchObject({ writes: [], skipped: [{ reason: 'Its firebreak.json has an error.' }] });
});
