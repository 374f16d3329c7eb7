import { scriptSourcesOf, specifiersOf } from '../../facts/skim';
import { isPage } from '../../workspace/file-kinds';
import { append } from '../../workspace/lists';
import { cached } from '../../workspace/memo';
import { dirname } from '../../workspace/paths';
import type { Resolver } from '../../workspace/resolver';
import type { TextFile } from '../../workspace/text';

export interface Import {
  importer: string;
  specifier: string;
}

const FOLDER_INDEX = '';

/** Who imports a file. Specifiers are filed by their last segment, and only those that could match are resolved. */
export class ImportGraph {
  readonly resolver: Resolver;
  private readonly specifiers = new Map<string, string[]>();
  private readonly pages = new Map<string, string[]>();
  private pagesWith = new Map<string, string[][]>();
  private byStem = new Map<string, Import[]>();
  private readonly importers = new Map<string, Import[]>();

  constructor(resolver: Resolver) {
    this.resolver = resolver;
  }

  update(files: Iterable<TextFile>): void {
    let changed = false;
    for (const file of files) {
      if (isPage(file.path)) this.pages.set(file.path, scriptSourcesOf(file));
      const known = this.specifiers.get(file.path);
      const list = specifiersOf(file);
      if (known === list) continue;
      changed ||= known?.join() !== list.join();
      this.specifiers.set(file.path, list);
    }
    if (changed) this.index();
    this.indexPages();
  }

  /** The pages that load a script, and their other scripts. All share their globals. */
  pageMatesOf(path: string): string[] {
    return [...new Set(this.pagesWith.get(path)?.flat())].filter((mate) => mate !== path);
  }

  importersOf(path: string): Import[] {
    return cached(this.importers, path, () => {
      const stem = stemOf(path);
      const stems = stem === 'index' ? [stem, stemOf(dirname(path)), FOLDER_INDEX] : [stem];
      const candidates = [...new Set(stems)].flatMap((one) => this.byStem.get(one) ?? []);
      return candidates.filter(({ importer, specifier }) => this.resolver.resolve(specifier, importer) === path);
    });
  }

  private indexPages(): void {
    this.pagesWith = new Map();
    for (const [page, sources] of this.pages) {
      const scripts = sources.flatMap(
        (source) => this.resolver.resolve(/^[./]/.test(source) ? source : `./${source}`, page) ?? [],
      );
      const mates = [page, ...scripts];
      for (const mate of mates) append(this.pagesWith, mate, mates);
    }
  }

  private index(): void {
    this.byStem = new Map();
    this.importers.clear();
    for (const [importer, list] of this.specifiers) {
      const isAlias = this.resolver.aliasTestFor(importer);
      for (const specifier of list) {
        const target = isAlias(specifier) ? this.resolver.resolve(specifier, importer) : undefined;
        append(this.byStem, stemOf(target ?? specifier), { importer, specifier });
      }
    }
  }
}

/** Empty for `.` and `..`. */
function stemOf(path: string): string {
  return path
    .slice(path.lastIndexOf('/', path.length - 2) + 1)
    .replace(/\/$/, '')
    .replace(/\.(\.|[cm]?[jt]sx?|vue|svelte|astro)?$/, '');
}
