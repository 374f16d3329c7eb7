import * as ts from 'typescript';
import type { Files } from './files';
import { parseJson, propertyOf, textOf, isRecord } from './json';
import { describeFault, type Skipped } from './listing';
import { cached } from './memo';
import { basename, childOf, dirname, isWithin, normalizePath, parentOf } from './paths';

const PROJECT_NAME = /^[tj]sconfig(\..+)?\.json$/;

/** The tsconfig and jsconfig files of a workspace. */
export class TsProjects {
  private readonly files: Files;
  private readonly skip: (project: Skipped) => void;
  private readonly parsed = new Map<string, ts.ParsedCommandLine | undefined>();
  private readonly byFolder = new Map<string, ts.CompilerOptions>();
  private readonly extended = new Map<string, ts.ExtendedConfigCacheEntry>();

  constructor(files: Files, skip: (project: Skipped) => void) {
    this.files = files;
    this.skip = skip;
  }

  /** Folders that hold compiled copies of source. */
  outputFolders(listed: string[]): string[] {
    return listed
      .filter((path) => path.endsWith('.json') && PROJECT_NAME.test(basename(path)))
      .flatMap((path) => {
        const written = this.outDirIn(path)?.replace('${configDir}', '.').replaceAll('\\', '/');
        const outDir = written && normalizePath(written, dirname(path));
        // Output written beside or above the project shares its folder with source.
        return outDir && !isWithin(outDir, dirname(path)) ? [outDir] : [];
      });
  }

  /** The options of the nearest project. */
  optionsFor(folder: string): ts.CompilerOptions {
    return cached(this.byFolder, folder, () => {
      const project = this.parse(childOf(folder, 'tsconfig.json')) ?? this.parse(childOf(folder, 'jsconfig.json'));
      const parent = parentOf(folder);
      return project ? this.withAliases(project) : parent ? this.optionsFor(parent) : {};
    });
  }

  /** Working out a whole project takes ten times as long, and a monorepo has hundreds. */
  private outDirIn(path: string): string | undefined {
    const file = this.files.read(path);
    const tree = file?.text.includes('outDir') ? parseJson(file).tree : undefined;
    return textOf(propertyOf(propertyOf(tree, 'compilerOptions'), 'outDir'));
  }

  /** A solution-style tsconfig leaves its aliases to the projects that it references. */
  private withAliases(project: ts.ParsedCommandLine): ts.CompilerOptions {
    const hasAliases = (one: ts.ParsedCommandLine | undefined): boolean =>
      !!(one?.options.paths ?? one?.options.baseUrl);
    const references = hasAliases(project) ? [] : (project.projectReferences ?? []);
    return (references.map((to) => this.parse(ts.resolveProjectReferencePath(to))).find(hasAliases) ?? project).options;
  }

  private parse(path: string): ts.ParsedCommandLine | undefined {
    return this.files.read(path) && cached(this.parsed, path, () => this.read(path));
  }

  private read(path: string): ts.ParsedCommandLine | undefined {
    const host: ts.ParseConfigFileHost = {
      useCaseSensitiveFileNames: true,
      readDirectory: () => [],
      fileExists: (file) => this.files.read(file) !== undefined,
      readFile: (file) => this.files.read(file)?.text,
      getCurrentDirectory: () => dirname(path),
      onUnRecoverableConfigFileDiagnostic: () => {},
    };
    try {
      const project = ts.getParsedCommandLineOfConfigFile(path, undefined, host, this.extended);
      if (project) project.options.paths = wellFormed(project.options.paths);
      return project;
    } catch (error) {
      this.skip({ file: path, reason: describeFault(error) });
      return undefined;
    }
  }
}

/** The compiler passes on whatever the file holds, and its resolver throws on anything but lists of strings. */
function wellFormed(paths: unknown): ts.CompilerOptions['paths'] {
  if (!isRecord(paths)) return undefined;
  const stringsIn = (targets: unknown): string[] => [targets].flat().filter((target) => typeof target === 'string');
  return Object.fromEntries(Object.entries(paths).map(([alias, targets]) => [alias, stringsIn(targets)]));
}
