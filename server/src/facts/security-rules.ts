import type { Span, TextFile } from '../workspace/text';

export type Access = 'get' | 'list' | 'create' | 'update' | 'delete';

export interface Allow {
  span: Span;
  /** The segments of the enclosing `match` blocks, below `/databases/{database}/documents`. */
  pattern: string[];
  access: Access[];
  condition: string;
  /** The condition, or a function that it calls, looks at the stored or the incoming document. */
  readsStored: boolean;
  readsIncoming: boolean;
}

export interface SecurityRules {
  file: TextFile;
  allows: Allow[];
  /** False if the braces do not balance, so that `allows` cannot be relied on. */
  isWhole: boolean;
}

const GROUPS: Record<string, Access[]> = { read: ['get', 'list'], write: ['create', 'update', 'delete'] };
const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?\*\/|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"/g;
const TOKEN =
  /\bmatch\s+((?:\/(?:\{[^}]*\}|[^\s/{]+))+)\s*\{|\bfunction\s+(\w+)[^{]*\{|\ballow\s+([\w\s,]+?)\s*(?::\s*if\b|(?=;|\}|\ballow\b))|[{}]/g;
const STATEMENT_END = /[;{}]|\b(?:allow|match|function)\s/g;

/** Reads the `match` and `allow` structure of a rules file. Conditions stay text. */
export function securityRulesOf(file: TextFile): SecurityRules {
  const blank = (text: string): string => ' '.repeat(text.length);
  const uncommented = file.text.replace(COMMENT_OR_STRING, (text) => (text.startsWith('/') ? blank(text) : text));
  const code = file.text.replace(COMMENT_OR_STRING, blank);
  const functions = new Map<string, string>();
  const statements: Omit<Allow, 'readsStored' | 'readsIncoming'>[] = [];
  const blocks: { segments: string[]; name?: string; start: number }[] = [];
  let isWhole = true;

  for (const { 0: token, 1: path, 2: name, 3: methods, index } of code.matchAll(TOKEN)) {
    if (methods) {
      const end = statementEnd(code, index + token.length);
      const pattern = blocks.flatMap((block) => block.segments);
      statements.push({
        span: { start: index, end },
        pattern: pattern[0] === 'databases' ? pattern.slice(3) : pattern,
        access: methods.split(/[\s,]+/).flatMap((method) => GROUPS[method] ?? [method as Access]),
        condition:
          uncommented
            .slice(index + token.length, end)
            .trim()
            .replace(/\s+/g, ' ') || 'true',
      });
    } else if (token === '}') {
      const block = blocks.pop();
      if (!block) isWhole = false;
      else if (block.name)
        functions.set(block.name, (functions.get(block.name) ?? '') + code.slice(block.start, index));
    } else {
      blocks.push({ segments: path?.split('/').slice(1) ?? [], name, start: index + token.length });
    }
  }

  const allows = statements.map((statement) => {
    const text = withCalledFunctions(code.slice(statement.span.start, statement.span.end), functions);
    const readsStored = /(?<![.\w])resource\b/.test(text);
    return { ...statement, readsStored, readsIncoming: /\brequest\s*\.\s*(resource|writeFields)\b/.test(text) };
  });
  return { file, allows, isWhole: isWhole && !blocks.length };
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

function withCalledFunctions(condition: string, functions: Map<string, string>): string {
  const texts = new Set([condition]);
  for (const text of texts) for (const [, name] of text.matchAll(/(\w+)\s*\(/g)) texts.add(functions.get(name!) ?? '');
  return [...texts].join('\n');
}
