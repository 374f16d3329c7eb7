import { memoized } from '../workspace/memo';
import type { Span, TextFile } from '../workspace/text';

export type Access = 'get' | 'list' | 'create' | 'update' | 'delete';

export interface Allow {
  span: Span;
  /** The segments of the enclosing `match` blocks, below `/databases/{database}/documents`. */
  pattern: string[];
  /** The segment that stands for the database: `{database}`, as a rule. */
  database: string | undefined;
  /** The offset of the closing brace of its `match` block. */
  blockEnd: number;
  access: Access[];
  condition: string;
  /** The condition, or a function that it calls, looks at the stored or the incoming document. */
  readsStored: boolean;
  readsIncoming: boolean;
  /** The condition and the functions that it calls. */
  code: string;
}

export interface RuleFunction {
  name: string;
  parameters: string[];
  body: string;
}

export interface SecurityRules {
  file: TextFile;
  allows: Allow[];
  functions: RuleFunction[];
  /** False if the braces do not balance, so that `allows` cannot be relied on. */
  isWhole: boolean;
}

type Statement = Omit<Allow, 'readsStored' | 'readsIncoming' | 'code'>;

interface Block {
  segments: string[];
  signature?: Omit<RuleFunction, 'body'>;
  start: number;
  statements: Statement[];
}

const GROUPS: Record<string, Access[]> = { read: ['get', 'list'], write: ['create', 'update', 'delete'] };
const STRING = /'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"/g;
const COMMENT_OR_STRING = new RegExp(String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)|${STRING.source}`, 'g');
const MATCH = /\bmatch\s+((?:\/(?:\{[^{}]*\}|[^\s/{}]+))+)\s*\{/;
const FUNCTION = /\bfunction\s+(\w+)\s*\(([^(){]*)\)\s*\{/;
const ALLOW = /\ballow\s+(\w+(?:\s*,\s*\w+)*)\s*(?::\s*if\b|(?=[;}]|\b(?:allow|match|function)\b))/;
const TOKEN = new RegExp([MATCH, FUNCTION, ALLOW, /[{}]/].map(({ source }) => source).join('|'), 'g');
const STATEMENT_END = /[;{}]|\b(?:allow|match|function)\s/g;

/** Reads the `match` and `allow` structure of a rules file. Conditions stay text. */
export const securityRulesOf = memoized((file: TextFile): SecurityRules => {
  const blank = (text: string): string => ' '.repeat(text.length);
  const uncommented = file.text.replace(COMMENT_OR_STRING, (text) => (text.startsWith('/') ? blank(text) : text));
  const code = file.text.replace(COMMENT_OR_STRING, blank);
  const functions: RuleFunction[] = [];
  const statements: Statement[] = [];
  const blocks: Block[] = [];
  let isWhole = true;

  for (const { 0: token, 1: path, 2: name, 3: parameters, 4: methods, index } of code.matchAll(TOKEN)) {
    const start = index + token.length;
    if (methods) {
      const end = statementEnd(code, start);
      const pattern = blocks.flatMap((block) => block.segments);
      const isRooted = pattern[0] === 'databases';
      const statement: Statement = {
        span: { start: index, end },
        pattern: isRooted ? pattern.slice(3) : pattern,
        database: isRooted ? pattern[1] : undefined,
        blockEnd: code.length,
        access: methods.split(/[\s,]+/).flatMap((method) => GROUPS[method] ?? [method as Access]),
        condition: oneLine(uncommented.slice(start, end)) || 'true',
      };
      statements.push(statement);
      blocks.at(-1)?.statements.push(statement);
    } else if (token === '}') {
      const block = blocks.pop();
      isWhole &&= !!block;
      for (const statement of block?.statements ?? []) statement.blockEnd = index;
      if (block?.signature)
        functions.push({ ...block.signature, body: oneLine(uncommented.slice(block.start, index)) });
    } else {
      const signature = name ? { name, parameters: [...(parameters!.match(/\w+/g) ?? [])] } : undefined;
      blocks.push({ segments: path?.split('/').slice(1) ?? [], signature, start, statements: [] });
    }
  }

  const allows = statements.map((statement) => {
    const text = withCalledFunctions(statement.condition, functions);
    const readsIncoming = /\brequest\s*(\.\s*(resource|writeFields)\b|(?![\s.\w]))/.test(withoutStrings(text));
    return { ...statement, readsStored: readsStored(text), readsIncoming, code: text };
  });
  return { file, allows, functions, isWhole: isWhole && !blocks.length };
});

export function readsStored(code: string): boolean {
  return /(?<![.\w])resource\b/.test(withoutStrings(code));
}

/** Changes the code of a condition, and leaves its strings as they are. */
export function outsideStrings(condition: string, change: (code: string) => string): string {
  const strings: string[] = [];
  const masked = condition.replace(STRING, (text) => `'${strings.push(text) - 1}'`);
  return change(masked).replace(STRING, (mask) => strings[Number(mask.slice(1, -1))] ?? mask);
}

export function withCalledFunctions(condition: string, functions: RuleFunction[]): string {
  const texts = new Set([condition]);
  for (const text of texts)
    for (const [, name] of text.matchAll(/(?<![.\w])(\w+)\s*\(/g))
      for (const called of functions) if (called.name === name) texts.add(called.body);
  return [...texts].join('\n');
}

function withoutStrings(code: string): string {
  return code.replace(STRING, "''");
}

function oneLine(code: string): string {
  return outsideStrings(code, (text) => text.trim().replace(/\s+/g, ' '));
}

/** The semicolon is optional, and a condition may hold a map in braces. */
function statementEnd(code: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of code.slice(start).matchAll(STATEMENT_END)) {
    if (token === '{') depth++;
    else if (depth === 0) return start + index;
    else if (token === '}') depth--;
  }
  return code.length;
}
