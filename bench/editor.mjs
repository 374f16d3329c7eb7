import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer, writingFiles } from './language-client.mjs';

const FILES = 9;
const EDITS_PER_FILE = 12;
const FINDINGS = 20;
const OPENS_BLOCK = /(\)(: [^=]+)?|=>) \{\s*$/;

/** Times what a user waits for in an editor, over the protocol. */
export async function timeEditor(folder, report) {
  const writers = writingFiles(report, FILES).map((file) => ({
    path: join(folder, file),
    line: report.writes.find((write) => write.file === file).line,
  }));
  const [first] = writers;
  const start = performance.now();
  const client = await startServer(folder);
  await client.open(first.path, readFileSync(first.path, 'utf8'));
  await client.lenses(first.path);
  const firstLens = performance.now() - start;
  await client.request('firebreak/writeMap');
  const wholeScan = performance.now() - start;

  const edits = [];
  for (const writer of writers) edits.push(...(await typeIn(client, writer, writer.path)));
  const shared = mostImported(folder, report);
  const sharedEdits = shared ? await typeIn(client, shared, first.path) : [];
  edits.push(...sharedEdits);

  const { lists, previews } = await timeFixes(client, folder, report.findings);
  const page = await timed(() => client.request('firebreak/report'));
  client.stop();
  return {
    'first lens': Math.round(firstLens),
    'final lens': Math.round(wholeScan),
    'edit p50': percentile(edits, 0.5),
    'edit p95': percentile(edits, 0.95),
    'most imported p50': percentile(sharedEdits, 0.5),
    'actions max': percentile(lists, 1),
    'preview max': percentile(previews, 1),
    report: Math.round(page),
  };
}

/** Types a statement, a character at a time: half the time in the block around a line, and half at the top. */
async function typeIn(client, { path, line }, watched) {
  const text = readFileSync(path, 'utf8');
  const lines = text.split('\n');
  const block = lines.findLastIndex((one, index) => index < line - 1 && OPENS_BLOCK.test(one)) + 1;
  const lastLens = async () => (await client.lenses(watched)).at(-1).range.start.line;
  await client.open(path, text);
  const before = await lastLens();

  const times = [];
  for (let count = 1; count <= EDITS_PER_FILE; count++) {
    const typed = `const ${'x'.repeat(count)} = 1;${'\n'.repeat(count)}`;
    const start = performance.now();
    await client.edit(path, lines.toSpliced(count > EDITS_PER_FILE / 2 ? 0 : block, 0, typed).join('\n'));
    const after = await lastLens();
    times.push(performance.now() - start);
    if (path === watched && after !== before + count + 1) throw new Error(`The lenses of ${path} are stale.`);
  }
  await client.edit(path, text);
  await lastLens();
  return times;
}

/** The script that most writing files import, going by names, and a line in the middle of it. */
function mostImported(folder, report) {
  const stem = (path) =>
    path
      .replace(/\.[jt]sx?$/, '')
      .split(/[\\/]/)
      .at(-1);
  const counts = new Map();
  for (const file of writingFiles(report, Infinity)) {
    const imports = readFileSync(join(folder, file), 'utf8').matchAll(/import \{([^}]*)\} from ['"](.*?)['"]/g);
    for (const [, names, specifier] of imports)
      counts.set(stem(specifier), [...(counts.get(stem(specifier)) ?? []), names]);
  }
  const candidates = readdirSync(folder, { recursive: true })
    .filter((file) => /\.[jt]sx?$/.test(file) && !file.includes('node_modules') && counts.has(stem(file)))
    .map((file) => {
      const text = readFileSync(join(folder, file), 'utf8');
      const exported = Array.from(
        text.matchAll(/^export (?:async )?(?:const|function|class) (\w+)/gm),
        ([, name]) => name,
      );
      const importers = counts
        .get(stem(file))
        .filter((names) => names.split(/\W+/).some((one) => exported.includes(one)));
      return { path: join(folder, file), line: Math.ceil(text.split('\n').length / 2), importers: importers.length };
    });
  return candidates.sort((a, b) => b.importers - a.importers)[0];
}

async function timeFixes(client, folder, findings) {
  const fixable = findings.filter(({ fixes }) => fixes.length);
  const sample = [...fixable.slice(0, FINDINGS / 2), ...findings].slice(0, FINDINGS);
  const [lists, previews] = [[], []];
  for (const { file, line } of sample) {
    const path = join(folder, file);
    const position = { line: line - 1, character: 0 };
    await client.open(path, readFileSync(path, 'utf8'));
    let actions;
    lists.push(await timed(async () => (actions = await client.actions(path, { start: position, end: position }))));
    for (const action of actions.filter(({ disabled }) => !disabled))
      previews.push(await timed(() => client.request('codeAction/resolve', action)));
  }
  return { lists, previews };
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function percentile(times, share) {
  return times.length ? Math.round(times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1]) : undefined;
}
