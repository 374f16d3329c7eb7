import fc from 'fast-check';
import ts from 'typescript';

/** `at` and `other` are taken modulo the number of choices, so one mutation fits any text. */
export interface Mutation {
  kind: keyof typeof MUTATORS;
  at: number;
  other: number;
}

type Mutator = (text: string, at: number, other: number, name: string) => string;

const ODD_TOKENS = [
  ...'{}()[]`\'"\\,;.:=<>$#@/\r\u2028\uFEFF🔥',
  '?.',
  '...',
  '=>',
  '/*',
  '//',
  '${',
  'await ',
  '=**}',
];
const ODD_VALUES = ['null', '0', '-1', '1e999', '""', '"/"', '"a/b"', '"*"', '"__proto__"', '"`"', '[]', '{}', '[[]]'];
const AROUND_EXPRESSION = ['(§)', '(/* why */ §)', '(\n§ // why\n)', '(await §)', '(x ? § : §)', '(§ ?? §)', '[§][0]'];
const AROUND_STATEMENT = [
  'if (x) §',
  'if (x) §\nelse §',
  'for (const x of xs) §',
  'while (x) { § }',
  'try { § } catch { }',
  'switch (x) { case 1: § }',
  'label: §',
  '{ § }',
  '§ §',
  '§ // why\n',
  'xs.forEach(async () => { § });',
];

const pick = <T>(list: T[], index: number) => list[index % list.length];

/** Replaces a run of pieces, where the pattern's one group splits the text. */
const splice =
  (pattern: RegExp, count: (other: number) => number, added: (pieces: string[], other: number) => string): Mutator =>
  (text, at, other) => {
    const pieces = text.split(pattern);
    return pieces.toSpliced(at % pieces.length, count(other), added(pieces, other)).join('');
  };

/** Most of what this gives still parses, so it reaches the rules and the fixes. */
const replaceNode =
  (isWanted: (node: ts.Node) => boolean, added: (own: string, all: string[], other: number) => string): Mutator =>
  (text, at, other, name) => {
    const source = ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true);
    const nodes: ts.Node[] = [];
    const visit = (node: ts.Node) => {
      if (ts.isImportDeclaration(node)) return;
      if (isWanted(node)) nodes.push(node);
      node.forEachChild(visit);
    };
    source.forEachChild(visit);
    if (!nodes.length) return text;
    const node = pick(nodes, at);
    const all = nodes.map((one) => one.getText());
    return text.slice(0, node.getStart()) + added(node.getText(), all, other) + text.slice(node.end);
  };

const [TOKEN, LINE] = [/(\w+|\S)/u, /(?<=\n)/];
const isValue = (node: ts.Node) => ts.isExpression(node) && node !== (node.parent as ts.NamedDeclaration).name;
const isInner = (node: ts.Node) => ts.isStatement(node) && !ts.isSourceFile(node.parent);
const another = (_: string, all: string[], other: number) => pick(all, other);
const wrappedIn = (forms: string[]) => (own: string, _: string[], other: number) =>
  pick(forms, other).split('§').join(own);
const fixed =
  <T>(value: T) =>
  () =>
    value;

const MUTATORS = {
  truncate: (text, at) => text.slice(0, at % (text.length + 1)),
  'delete tokens': splice(TOKEN, (other) => other % 7, fixed('')),
  'replace token': splice(TOKEN, fixed(1), pick),
  'insert odd token': splice(TOKEN, fixed(0), (_, other) => pick(ODD_TOKENS, other)),
  'delete line': splice(LINE, fixed(1), fixed('')),
  'copy line': splice(LINE, fixed(0), pick),
  'drop semicolons': (text) => text.replace(/;$/gm, ''),
  'use CRLF': (text) => text.replace(/\r?\n/g, '\r\n'),
  'replace value': replaceNode(isValue, another),
  'use odd value': replaceNode(isValue, (_own, _all, other) => pick(ODD_VALUES, other)),
  'wrap value': replaceNode(isValue, wrappedIn(AROUND_EXPRESSION)),
  'replace statement': replaceNode(isInner, another),
  'wrap statement': replaceNode(isInner, wrappedIn(AROUND_STATEMENT)),
} satisfies Record<string, Mutator>;

const index = fc.noBias(fc.nat());
const kind = fc.noBias(fc.constantFrom(...(Object.keys(MUTATORS) as Mutation['kind'][])));

export const anyMutations = fc.array(fc.record({ kind, at: index, other: index }), { minLength: 1, maxLength: 3 });

export function mutated(name: string, text: string, mutations: Mutation[]) {
  return mutations.reduce((result, { kind, at, other }) => (MUTATORS[kind] as Mutator)(result, at, other, name), text);
}
