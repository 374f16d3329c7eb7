import * as ts from 'typescript';
import { cached, mapIn, memoized } from './memo';
import type { Packages } from './packages';
import { basename, dirname, foldersUpFrom, isWithin, join } from './paths';
import type { TsProjects } from './ts-projects';

// Bundlers and frameworks set these up outside any tsconfig that is checked in.
const CONVENTIONAL_ALIASES: [prefix: string, folders: string[]][] = [
  ['@/', ['src', '.']],
  ['~/', ['src', 'app', '.']],
  ['$lib', ['src/lib']],
  ['src/', ['src']],
];
const BUILD_FOLDER = /^(\.\/)?(dist|lib|build|out)\//;

export interface ResolverInput {
  projects: TsProjects;
  sources: string[];
  packages: Packages;
  links: Map<string, string>;
}

/** Turns a module specifier into a source file of the workspace. Installed packages are never looked at. */
export class Resolver {
  private readonly input: ResolverInput;
  private readonly sources: Set<string>;
  private readonly resolved = new Map<string, Map<string, string | undefined>>();
  private readonly byPath = new Map<string, string | undefined>();
  private readonly byAliases = new Map<string, Map<string, string | undefined>>();

  constructor(input: ResolverInput) {
    this.input = input;
    this.sources = new Set(input.sources);
  }

  resolve(specifier: string, importer: string): string | undefined {
    const known = mapIn(this.resolved, importer);
    if (!known.has(specifier)) known.set(specifier, this.search(specifier.replace(/\?.*/, ''), dirname(importer)));
    return known.get(specifier);
  }

  /** Tells the specifiers of one file that may lead to a file whose name they do not end in. */
  aliasTestFor(importer: string): (specifier: string) => boolean {
    const { paths = {} } = this.input.projects.optionsFor(dirname(importer));
    return (specifier) =>
      specifier[0] !== '.' &&
      (!!this.input.packages.named(specifier) || /^(#|\$lib$)/.test(specifier) || specifier in paths);
  }

  private search(specifier: string, folder: string): string | undefined {
    if (specifier.startsWith('.')) return this.fileAt(join(folder, specifier));
    if (specifier.startsWith('/')) return this.firstFile([...foldersUpFrom(folder)].map((top) => join(top, specifier)));
    return (
      this.byAlias(specifier, folder) ??
      this.bySubpathImport(specifier, folder) ??
      this.inPackage(specifier) ??
      this.byConvention(specifier, folder)
    );
  }

  private byAlias(specifier: string, folder: string): string | undefined {
    const options = this.input.projects.optionsFor(folder);
    const { paths, baseUrl, pathsBasePath } = options;
    if (!paths && !baseUrl) return undefined;
    const known = mapIn(this.byAliases, aliasesKey(options));
    return cached(known, specifier, () => this.lookUp(specifier, '/', { paths, baseUrl, pathsBasePath }));
  }

  private bySubpathImport(specifier: string, folder: string): string | undefined {
    const owner = specifier.startsWith('#') ? this.input.packages.around(folder)[0] : undefined;
    return owner && this.lookUp(specifier, '/', { paths: owner.imports, pathsBasePath: owner.folder });
  }

  private inPackage(specifier: string): string | undefined {
    const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(specifier) ?? [];
    const found = this.input.packages.named(name);
    if (!found) return undefined;
    const written = subpath ? [subpath] : [...found.entries, 'index'];
    const candidates = written.flatMap((entry) => [join('src', entry.replace(BUILD_FOLDER, '')), entry]);
    return this.firstFile(candidates.map((candidate) => join(found.folder, candidate)));
  }

  private byConvention(specifier: string, folder: string): string | undefined {
    const [prefix, folders] = CONVENTIONAL_ALIASES.find(([start]) => specifier.startsWith(start)) ?? [];
    if (!prefix || !folders) return undefined;
    const top = this.input.packages.around(folder)[0]?.folder;
    const tops = top ? [top] : [...foldersUpFrom(folder)];
    return this.firstFile(
      tops.flatMap((one) => folders.map((base) => join(one, base, specifier.slice(prefix.length)))),
    );
  }

  private firstFile(paths: string[]): string | undefined {
    for (const path of paths) {
      const file = this.fileAt(path);
      if (file) return file;
    }
    return undefined;
  }

  private fileAt(path: string): string | undefined {
    if (this.sources.has(path)) return path;
    return cached(this.byPath, path, () => this.lookUp(`./${basename(path)}`, dirname(path), {}));
  }

  private lookUp(specifier: string, folder: string, aliases: ts.CompilerOptions): string | undefined {
    const host: ts.ModuleResolutionHost = {
      fileExists: (path) => this.sources.has(this.throughLinks(path)),
      directoryExists: (path) => !path.includes('/node_modules'),
      readFile: () => undefined,
    };
    const options = { ...aliases, allowJs: true, moduleResolution: ts.ModuleResolutionKind.Bundler };
    const found = ts.resolveModuleName(specifier, join(folder, 'importer.ts'), options, host).resolvedModule;
    return found && this.throughLinks(found.resolvedFileName);
  }

  private throughLinks(path: string): string {
    for (const [link, target] of this.input.links) if (isWithin(link, path)) return target + path.slice(link.length);
    return path;
  }
}

/** The projects of a monorepo mostly inherit one set of aliases. */
const aliasesKey = memoized(({ paths, baseUrl, pathsBasePath }: ts.CompilerOptions) =>
  JSON.stringify([paths, baseUrl, pathsBasePath]),
);
