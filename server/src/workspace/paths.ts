import { posix, resolve, sep } from 'node:path';

export const { basename, dirname, extname, relative } = posix;

/** Keeps the two slashes that start a Windows network path, such as //wsl.localhost/Debian/app. */
export function join(first: string, ...rest: string[]): string {
  return (first.startsWith('//') ? '/' : '') + posix.join(first, ...rest);
}

/** Absolute, with forward slashes and a lower-case drive letter: the one spelling that the engine uses. */
export function normalizePath(path: string, base = ''): string {
  return resolve(base, path)
    .replaceAll(sep, '/')
    .replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

/** Like `join`, for a plain name, at a fraction of the cost. */
export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Undefined at the top. */
export function parentOf(folder: string): string | undefined {
  const parent = dirname(folder);
  return parent !== folder && folder.includes('/') ? parent : undefined;
}

/** The folder itself, then each one above it. */
export function* foldersUpFrom(folder: string): Generator<string> {
  for (let current: string | undefined = folder; current !== undefined; current = parentOf(current)) yield current;
}
