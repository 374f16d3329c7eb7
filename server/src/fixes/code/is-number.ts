import type TypeScript from 'typescript';
import { scriptOf } from '../../facts/embedded';
import { outerSpan, throughNames } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import { memoized } from '../../workspace/memo';
import type { TextFile } from '../../workspace/text';
import { nodeAt } from './syntax';

const NUMERIC_OPERATORS = new Set(['+', '-', '*', '/', '%', '**', 'negate']);
const NUMERIC_CALLS = /^(Number|parseInt|parseFloat|Math\.\w+|Date\.now)$/;

/** Whether a term is certain to be a number, by its form or by the types written in its own file. */
export function isNumber(file: TextFile, term: Term): boolean {
  // Each operand is looked at once, however many sums share it.
  const operands = new Set([term]);
  for (const operand of operands) {
    const value = throughNames(operand);
    const isChoiceOrSum = value.kind === 'operation' && ['+', '?:'].includes(value.operator) && value.operands[1];
    if (isChoiceOrSum) for (const part of value.operands.slice(-2)) operands.add(part);
    else if (!hasNumberForm(file, value) && !hasNumberType(file, operand)) return false;
  }
  return true;
}

function hasNumberForm(file: TextFile, value: Term): boolean {
  if (value.kind === 'literal') return typeof value.value === 'number';
  if (value.kind === 'call') return NUMERIC_CALLS.test(file.slice(value.callee));
  if (value.kind === 'member') return value.name === 'length';
  return value.kind === 'operation' && NUMERIC_OPERATORS.has(value.operator);
}

function hasNumberType(file: TextFile, term: Term): boolean {
  const { source, checker, numberLike } = typesOf(file);
  const type = checker.getTypeAtLocation(nodeAt(source, outerSpan(term)));
  return (type.isUnion() ? type.types : [type]).every((one) => one.flags & numberLike);
}

const typesOf = memoized((file: TextFile) => {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- The whole compiler is slow to load, and rarely needed.
  const ts = require('typescript') as typeof TypeScript;
  const { code, isTypeScript } = scriptOf(file);
  // Parsed again for its JSDoc types, under a name that the compiler accepts.
  const path = /\.[cm]?[jt]sx?$/.test(file.path) ? file.path : `${file.path}.${isTypeScript ? 'ts' : 'js'}`;
  const source = ts.createSourceFile(path, code, ts.ScriptTarget.Latest, true);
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
  return { source, checker, numberLike: ts.TypeFlags.NumberLike };
});
