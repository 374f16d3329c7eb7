import { readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import ignore, { type Ignore } from 'ignore';
import { isLeftOutFolder, isProjectFile, isSource, isTestFile } from './file-kinds';
import { childOf, isWithin, join, normalizePath, relative } from './paths';

export interface Skipped {
  file: string;
  reason: string;
}

export interface Listing {
  /** Source and project files, sorted. */
  files: string[];
  /** Symbolic links that stay inside the root, and where they lead. */
  links: Map<string, string>;
  skipped: Skipped[];
}

export interface IgnoreList {
  folder: string;
  patterns: Ignore;
}

/** The reason to give for a file that threw. */
export function describeFault(error: unknown): string {
  return error instanceof RangeError ? 'It is nested too deeply.' : `Firebreak failed on it: ${String(error)}`;
}

export function ignoreList(folder: string, patterns: string | string[]): IgnoreList {
  return { folder, patterns: ignore({ ignorecase: false }).add(patterns) };
}

/** `lists` run from the outermost folder inward; as in git, the innermost one that speaks decides. */
export function isIgnored(lists: IgnoreList[], path: string): boolean {
  for (const { folder, patterns } of lists.toReversed()) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length).replace(/^\//, ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Walks a folder. Links are never followed, so the walk cannot loop and no file is seen twice. */
export function listFiles(root: string, readText: (path: string) => string | undefined): Listing {
  const listing: Listing = { files: [], links: new Map(), skipped: [] };

  function visit(folder: string, outerLists: IgnoreList[]): void {
    const entries = readFolder(folder);
    const gitignore = entries.some((entry) => entry.name === '.gitignore') && readText(join(folder, '.gitignore'));
    const lists = gitignore ? [...outerLists, ignoreList(folder, gitignore)] : outerLists;
    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (entry.isDirectory()) {
        if (!isLeftOutFolder(entry.name) && !isIgnored(lists, `${path}/`)) visit(path, lists);
      } else if (entry.isSymbolicLink()) {
        if (!isLeftOutFolder(entry.name) && !isIgnored(lists, path)) noteLink(path);
      } else if (entry.isFile() && isWanted(entry.name) && !isIgnored(lists, path)) {
        listing.files.push(path);
      }
    }
  }

  function readFolder(folder: string): Dirent[] {
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      listing.skipped.push({ file: folder, reason: `The folder cannot be read (${errorCode(error)}).` });
      return [];
    }
  }

  function noteLink(path: string): void {
    try {
      const realRoot = normalizePath(realpathSync(root));
      const target = normalizePath(realpathSync(path));
      if (isWithin(realRoot, target)) listing.links.set(path, join(root, relative(realRoot, target)));
      else if (isSource(path) || statSync(target).isDirectory()) {
        listing.skipped.push({ file: path, reason: 'It is a link that leads out of the scanned folder.' });
      }
    } catch (error) {
      if (isSource(path)) listing.skipped.push({ file: path, reason: `The link is broken (${errorCode(error)}).` });
    }
  }

  visit(root, []);
  listing.files.sort();
  return listing;
}

/** Whether a walk would leave out a file, which need not exist, for what the .gitignore files above it say. */
export function isGitIgnored(root: string, path: string, readText: (path: string) => string | undefined): boolean {
  const lists: IgnoreList[] = [];
  let folder = root;
  for (const name of relative(root, path).split('/')) {
    lists.push(ignoreList(folder, readText(childOf(folder, '.gitignore')) ?? ''));
    folder = childOf(folder, name);
    if (isIgnored(lists, folder === path ? path : `${folder}/`)) return true;
  }
  return false;
}

export function isWanted(name: string): boolean {
  return isProjectFile(name) || (isSource(name) && !isTestFile(name));
}

function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? String(error);
}
