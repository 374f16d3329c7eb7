import { pathText } from '../../model/trace/paths';
import type { Layout } from '../../workspace/layout';
import { dirname, extname, join, relative } from '../../workspace/paths';
import type { Dialect } from '../code/dialect';
import type { FileEditor } from '../code/file-editor';
import { restyled, type Style } from '../code/style';
import { capitalized, freeName, mentions } from '../code/syntax';
import type { NewFile } from '../fix';
import { SHARD_FIELD, type Counter } from './counter';

/** The generated module that the files of one package, SDK and language share. */
export interface Helper {
  path: string;
  shard: string;
  total: string;
  dialect: Dialect;
  style: Style;
}

// Frameworks serve every file in these as a route.
const ROUTE_FOLDER = /(^|\/)(pages|api|routes)(\/.*)?$/;

export function newHelper(
  counter: Counter,
  editors: FileEditor[],
  dialect: Dialect,
  layout: Layout,
  taken: Helper[],
): Helper {
  const { file, style } = editors[0]!;
  const top = layout.packages.around(file.path)[0]?.folder ?? layout.root;
  const folder = join(top, relative(top, dirname(file.path)).replace(ROUTE_FOLDER, ''));
  const extension = /^\.[cm]/.test(extname(file.path)) ? extname(file.path) : style.isTyped ? '.ts' : '.js';
  const pathFor = (name: string): string => join(folder, `${name}Counter${extension}`);

  const parent = counter.path.segments.at(-2)!.text.match(/^\p{ID_Start}\p{ID_Continue}*/u)?.[0] ?? 'parent';
  const isTaken = (name: string): boolean =>
    ['.ts', '.tsx', '.js', '.jsx', extension].some((one) =>
      layout.files.exists(join(folder, `${name}Counter${one}`)),
    ) ||
    taken.some((other) => other.path.replace(/\.\w+$/, extension) === pathFor(name)) ||
    editors.some(({ file: { text } }) => mentions(text, `${name}Shard`) || mentions(text, `${name}Total`));
  const name = freeName([counter.name, parent + capitalized(counter.name)], isTaken);
  return { path: pathFor(name), shard: `${name}Shard`, total: `${name}Total`, dialect, style };
}

/** Node's own ES modules, and browsers, need the extension; a file's other imports show whether it is wanted. */
export function specifierOf({ path }: Helper, { file, facts, style }: FileEditor, layout: Layout): string {
  const local = facts.modules.map((module) => module.specifier).filter((specifier) => specifier.startsWith('.'));
  const written = local.map((specifier) => /\.[cm]?[jt]s$/.exec(specifier)?.[0]).find(Boolean);
  const isNative =
    style.modules === 'esm' &&
    (!!layout.packages.around(file.path)[0]?.isModule ||
      facts.modules.some((module) => module.specifier.startsWith('https:')));
  const needsExtension =
    !!written || /\.[cm].s$/.test(path) || (isNative && !local.some((specifier) => !/\.\w+$/.test(specifier)));
  const target = needsExtension
    ? written?.endsWith('ts')
      ? path
      : path.replace(/ts$/, 'js')
    : path.replace(/\.\w+$/, '');
  return relative(dirname(file.path), target).replace(/^(?!\.\.\/)/, './');
}

export function helperFile(helper: Helper, counter: Counter, shards: number): NewFile {
  const { shard, total, dialect, style } = helper;
  const { sdk } = dialect;
  const isFunctions = sdk.style === 'functions';
  const sums = dialect.has(sdk.aggregate) ? sdk.aggregate?.name : undefined;
  const typed = (text: string): string => (style.isTyped ? text : '');
  const collection = isFunctions
    ? `collection(parent, '${counter.collection}')`
    : `parent.collection('${counter.collection}')`;
  const id = 'String(Math.floor(Math.random() * SHARDS))';

  const spec = isFunctions
    ? `{ added: sum('${SHARD_FIELD}'), size: count() }`
    : `{ added: AggregateField.sum('${SHARD_FIELD}'), size: AggregateField.count() }`;
  const reading = sums
    ? [
        `const sums = await ${isFunctions ? `${sums}(shards, ${spec})` : `shards.${sums}(${spec}).get()`};`,
        'const { added, size } = sums.data();',
      ]
    : [
        `const { docs, size } = await ${isFunctions ? 'getDocs(shards)' : 'shards.get()'};`,
        `const added = docs.reduce((sum, shard) => sum + shard.data().${SHARD_FIELD}, 0);`,
      ];
  const values = isFunctions
    ? ['collection', 'doc', ...(sums ? ['count', sums, 'sum'] : ['getDocs'])].sort()
    : sums
      ? ['AggregateField']
      : [];
  const { head, type } = importsOf(helper, values);
  const exported = style.modules === 'esm' ? 'export ' : '';
  const subject = `${counter.field.join('.')} of ${pathText(counter.path)}`.replace(/[^\p{L}\p{N} ./{}_-]/gu, '?');

  const lines = [
    ...head,
    `// The count ${subject} is its own field plus the sum of these shards.`,
    '// SHARDS can be changed at any time: readers add up every shard there is.',
    `const SHARDS = ${shards};`,
    '',
    `${exported}function ${shard}(parent${typed(`: ${type}`)}) {`,
    `  const id = ${id};`,
    `  return ${isFunctions ? `doc(${collection}, id)` : `${collection}.doc(id)`};`,
    '}',
    '',
    `${exported}async function ${total}${typed('<T>')}(parent${typed(`: ${type}`)}, stored${typed(': T')})${typed(': Promise<T | number>')} {`,
    `  const shards = ${collection};`,
    ...reading.map((line) => `  ${line}`),
    "  return size ? (typeof stored === 'number' ? stored : 0) + added : stored;",
    '}',
    ...(exported ? [] : ['', `module.exports = { ${shard}, ${total} };`]),
    '',
  ];
  return { path: helper.path, text: restyled(lines.join('\n'), style) };
}

function importsOf({ dialect, style }: Helper, values: string[]): { head: string[]; type: string } {
  const { sdk } = dialect;
  const module =
    sdk.style === 'functions' ? dialect.module : dialect.has(sdk.classes) ? sdk.classes?.module : undefined;
  const head: string[] = [];
  if (values.length)
    head.push(
      style.modules === 'esm'
        ? `import { ${values.join(', ')} } from '${module}';`
        : `const { ${values.join(', ')} } = require('${module}');`,
    );
  if (style.isTyped && module) head.push(`import type { DocumentReference } from '${module}';`);
  // Where the SDK's types have no name to import, the helper asks only for what it uses.
  const type = module ? 'DocumentReference<unknown>' : '{ collection(path: string): any }';
  return { head: head.length ? [...head, ''] : [], type };
}
