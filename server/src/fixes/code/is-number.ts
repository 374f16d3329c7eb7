import ts from 'typescript';
import { outerSpan, throughNames } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import type { TextFile } from '../../workspace/text';
import { nodeAt } from './syntax';

const NUMERIC_OPERATORS = new Set(['-', '*', '/', '%', '**', 'negate']);
const NUMERIC_CALLS = /^(Number|parseInt|parseFloat|Math\.\w+|Date\.now)$/;

/** Whether a term is certain to be a number, by its form or by the types written in its own file. */
export function isNumber(file: TextFile, term: Term): boolean {
  const value = throughNames(term);
  if (value.kind === 'literal') return typeof value.value === 'number';
  if (value.kind === 'call' && NUMERIC_CALLS.test(file.slice(value.callee))) return true;
  if (value.kind === 'member' && value.name === 'length') return true;
  if (value.kind === 'operation' && NUMERIC_OPERATORS.has(value.operator)) return true;
  if (value.kind === 'operation' && (value.operator === '+' || value.operator === '?:')) {
    return value.operands.length === 1 || value.operands.slice(-2).every((operand) => isNumber(file, operand));
  }
  return hasNumberType(file, term);
}

function hasNumberType(file: TextFile, term: Term): boolean {
  const source = ts.createSourceFile(file.path, file.text, ts.ScriptTarget.Latest, true);
  const host: ts.CompilerHost = {
    getSourceFile: () => source,
    getDefaultLibFileName: () => '',
    writeFile: () => {},
    getCurrentDirectory: () => '/',
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
    fileExists: (name) => name === file.path,
    readFile: () => undefined,
  };
  const checker = ts
    .createProgram([file.path], { noLib: true, noResolve: true, allowJs: true, strict: true, types: [] }, host)
    .getTypeChecker();
  const type = checker.getTypeAtLocation(nodeAt(source, outerSpan(term)));
  return (type.isUnion() ? type.types : [type]).every((one) => one.flags & ts.TypeFlags.NumberLike);
}
