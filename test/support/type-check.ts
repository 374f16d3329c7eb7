import { join } from 'node:path';
import ts from 'typescript';

// The files are given a place inside the project, so that the real SDKs' typings are found.
const FOLDER = join(import.meta.dirname, 'virtual').replaceAll('\\', '/');
const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  lib: ['lib.es2022.d.ts'],
  module: ts.ModuleKind.Preserve,
  jsx: ts.JsxEmit.Preserve,
  types: ['node'],
  strict: true,
  noUnusedLocals: true,
  noUncheckedIndexedAccess: true,
  allowJs: true,
  checkJs: true,
  skipLibCheck: true,
  noEmit: true,
};
const SCHEDULER = `declare module 'firebase-functions/v2/scheduler' {
  export function onSchedule(schedule: string, handler: () => void | Promise<void>): unknown;
}`;
const isImplicitAny = ({ code }: ts.Diagnostic) => code >= 7000 && code < 8000;

const disk = ts.createCompilerHost(OPTIONS);
const typings = new Map<string, ts.SourceFile | undefined>();

/** The compiler's complaints about the sources among the files, without their positions. */
export function typeErrors(files: Record<string, string>) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [`${FOLDER}/${name}`, text]));
  texts.set(`${FOLDER}/scheduler.d.ts`, SCHEDULER);
  const roots = [...texts.keys()].filter((path) => /\.[cm]?[jt]sx?$/.test(path));
  const program = ts.createProgram(roots, OPTIONS, {
    ...disk,
    fileExists: (path) => texts.has(path) || disk.fileExists(path),
    readFile: (path) => texts.get(path) ?? disk.readFile(path),
    directoryExists: (path) =>
      path.startsWith(FOLDER) ? !path.includes('node_modules') : ts.sys.directoryExists(path),
    getSourceFile(path, version) {
      if (texts.has(path)) return ts.createSourceFile(path, texts.get(path)!, version);
      if (!typings.has(path)) typings.set(path, disk.getSourceFile(path, version));
      return typings.get(path);
    },
  });
  return roots.flatMap((path) => {
    const source = program.getSourceFile(path);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)]
      .filter((error) => /\.[cm]?tsx?$/.test(path) || !isImplicitAny(error))
      .map((error) => `${path.slice(FOLDER.length + 1)}: ${ts.flattenDiagnosticMessageText(error.messageText, ' ')}`);
  });
}
