import type TypeScript from 'typescript';
import { outerSpan, throughNames } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import type { FileEditor } from './file-editor';
import { nodeAt } from './syntax';

const NUMERIC_OPERATORS = new Set(['-', '*', '/', '%', '**', 'negate']);
const NUMERIC_CALLS = /^(Number|parseInt|parseFloat|Math\.\w+|Date\.now)$/;

/** Whether a term is certain to be a number, by its form or by the types written in its own file. */
export function isNumber(editor: FileEditor, term: Term): boolean {
  const value = throughNames(term);
  if (value.kind === 'literal') return typeof value.value === 'number';
  if (value.kind === 'call' && NUMERIC_CALLS.test(editor.file.slice(value.callee))) return true;
  if (value.kind === 'member' && value.name === 'length') return true;
  if (value.kind === 'operation' && NUMERIC_OPERATORS.has(value.operator)) return true;
  if (value.kind === 'operation' && (value.operator === '+' || value.operator === '?:')) {
    return value.operands.length === 1 || value.operands.slice(-2).every((operand) => isNumber(editor, operand));
  }
  return hasNumberType(editor, term);
}

function hasNumberType({ file, source: parsed, style }: FileEditor, term: Term): boolean {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- The whole compiler is slow to load, and rarely needed.
  const ts = require('typescript') as typeof TypeScript;
  // Parsed again for its JSDoc types, under a name that the compiler accepts.
  const path = /\.[cm]?[jt]sx?$/.test(file.path) ? file.path : `${file.path}.${style.isTyped ? 'ts' : 'js'}`;
  const source = ts.createSourceFile(path, parsed.text, ts.ScriptTarget.Latest, true);
  const host: TypeScript.CompilerHost = {
    getSourceFile: () => source,
    getDefaultLibFileName: () => '',
    writeFile: () => {},
    getCurrentDirectory: () => '/',
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
    fileExists: (name) => name === path,
    readFile: () => undefined,
  };
  const checker = ts
    .createProgram([path], { noLib: true, noResolve: true, allowJs: true, strict: true, types: [] }, host)
    .getTypeChecker();
  const type = checker.getTypeAtLocation(nodeAt(source, outerSpan(term)));
  return (type.isUnion() ? type.types : [type]).every((one) => one.flags & ts.TypeFlags.NumberLike);
}
