import type { Dialect } from '../code/dialect';
import { importLine, literal, type Style } from '../code/style';
import { PART_FIELD, subjectOf, type Counter } from '../counter/counter';
import { isPlainPath } from '../counter/roll-up';

export interface HelperOptions {
  counter: Counter;
  shards: number;
  /** A roll-up moves counts from the shards to the parent, possibly between two reads. */
  isDrained: boolean;
  hasReaders?: boolean;
}

/** How one SDK spells what the helper does. Each adds the names that it needs to `imports`. */
interface Spelling {
  imports: Set<string>;
  child(parent: string, method: 'collection' | 'doc', name: string): string;
  getDocument(reference: string): string;
  /** Statements that declare `added` and `size`. */
  sumShards(transaction?: string): string[];
}

const READ_ATTEMPTS = 5;

export function helperText(name: string, options: HelperOptions, dialect: Dialect, style: Style): string {
  const { counter, shards, hasReaders } = options;
  const { sdk } = dialect;
  const spelling = spellingOf(dialect);
  const module =
    sdk.style === 'functions' ? dialect.module : dialect.has(sdk.classes) ? sdk.classes?.module : undefined;
  const typed = (text: string): string => (style.isTyped ? text : '');
  const exported = style.modules === 'esm' ? 'export ' : '';
  // Where the SDK's types have no name to import, the helper does not constrain its argument.
  const parent = `parent${typed(`: ${module ? 'DocumentReference<unknown>' : 'any'}`)}`;
  const collection = spelling.child('parent', 'collection', `'${counter.collection}'`);

  const total = (): string[] => [
    '',
    `${exported}async function ${name}Total${typed('<T>')}(${parent}, stored${typed(': T')})${typed(': Promise<T | number>')} {`,
    ...[`const shards = ${collection};`, ...totalBody(options, spelling, dialect)].map((line) => `  ${line}`),
    '}',
    '',
    `function asNumber(value${typed(': unknown')}) {`,
    "  return typeof value === 'number' ? value : 0;",
    '}',
  ];
  const body = [
    `// The total of ${subjectOf(counter)} is that field plus the sum of these shards.`,
    '// SHARDS can be changed at any time: every shard there is gets counted.',
    `const SHARDS = ${shards};`,
    '',
    `${exported}function ${name}Shard(${parent}) {`,
    '  const id = String(Math.floor(Math.random() * SHARDS));',
    `  return ${spelling.child(collection, 'doc', 'id')};`,
    '}',
    ...(hasReaders ? total() : []),
    ...(exported ? [] : ['', `module.exports = { ${name}Shard${hasReaders ? `, ${name}Total` : ''} };`]),
  ];
  const head = [
    ...(module && spelling.imports.size ? [importLine([...spelling.imports], module, style)] : []),
    ...(module && style.isTyped ? [`import type { DocumentReference } from ${literal(module)};`] : []),
  ];
  const text = [...head, ...(head.length ? [''] : []), ...body, ''].join('\n');
  return style.isTyped && !module
    ? text.replace('(sum, shard)', '(sum: number, shard: any)').replace('(transaction)', '(transaction: any)')
    : text;
}

function totalBody({ counter: { field }, isDrained }: HelperOptions, spelling: Spelling, { sdk }: Dialect): string[] {
  if (!isDrained) return [...spelling.sumShards(), 'return size ? asNumber(stored) + added : stored;'];
  const fieldOf = (snapshot: string): string =>
    isPlainPath(field)
      ? `(await ${snapshot}).get(${literal(field.join('.'))})`
      : `Object((await ${snapshot}).data())${field.map((name) => `?.[${literal(name)}]`).join('')}`;
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  // A roll-up between the two reads would hide a part of the count.
  if (sdk.side === 'server') {
    const reads = [
      ...spelling.sumShards('transaction'),
      `return size ? asNumber(${fieldOf('transaction.get(parent)')}) + added : stored;`,
    ];
    return [
      'return parent.firestore.runTransaction(async (transaction) => {',
      ...indented(reads),
      '}, { readOnly: true });',
    ];
  }
  return [
    'let before = asNumber(stored);',
    'for (let attempt = 1; ; attempt++) {',
    ...indented([
      ...spelling.sumShards(),
      'if (!size) return stored;',
      `const after = asNumber(${fieldOf(spelling.getDocument('parent'))});`,
      `if (after === before || attempt === ${READ_ATTEMPTS}) return before + added;`,
      'before = after;',
    ]),
    '}',
  ];
}

function spellingOf(dialect: Dialect): Spelling {
  const { style, aggregate } = dialect.sdk;
  const imports = new Set<string>();
  const use = (name: string): string => (imports.add(name), name);
  const isFunctions = style === 'functions';
  const get = (target: string, name: string, transaction?: string): string =>
    transaction ? `${transaction}.get(${target})` : isFunctions ? `${use(name)}(${target})` : `${target}.get()`;

  function sumShards(transaction?: string): string[] {
    if (!aggregate || !dialect.has(aggregate)) {
      return [
        `const { docs, size } = await ${get('shards', 'getDocs', transaction)};`,
        `const added = docs.reduce((sum, shard) => sum + asNumber(shard.get('${PART_FIELD}')), 0);`,
      ];
    }
    const maker = (name: string): string => (isFunctions ? use(name) : `${use('AggregateField')}.${name}`);
    const fields = `{ added: ${maker('sum')}('${PART_FIELD}'), size: ${maker('count')}() }`;
    const result = isFunctions
      ? `${use(aggregate.name)}(shards, fields)`
      : get(`shards.${aggregate.name}(fields)`, '', transaction);
    return [`const fields = ${fields};`, `const { added, size } = (await ${result}).data();`];
  }

  return {
    imports,
    child: (parent, method, name) =>
      isFunctions ? `${use(method)}(${parent}, ${name})` : `${parent}.${method}(${name})`,
    getDocument: (reference) => get(reference, 'getDoc'),
    sumShards,
  };
}
