import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, foldersUpFrom, isWithin, normalizePath } from './paths';

export interface FileUpdate {
  path: string;
  /** What the file must still hold; undefined for a file that must not exist yet. */
  before: string | undefined;
  after: string;
}

const BYTE_ORDER_MARK = '\uFEFF';

/** Changes every file or none, and keeps each one's byte-order mark. */
export function saveAll(updates: FileUpdate[]): void {
  const prepared = updates.map((update) => ({ ...update, original: currentText(update) }));
  const undo: (() => void)[] = [];
  try {
    for (const { path, original, after } of prepared) {
      if (original === undefined) {
        const madeFolder = mkdirSync(dirname(path), { recursive: true });
        if (madeFolder) undo.push(() => rmSync(madeFolder, { recursive: true }));
        writeFileSync(path, '', { flag: 'wx' });
        undo.push(() => rmSync(path));
      } else undo.push(() => writeFileSync(path, original));
      // Its undoing is listed first, since a full disk can leave half a file.
      writeFileSync(path, original?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK + after : after);
    }
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  }
}

/** Whether writing to a path, which need not exist yet, stays inside a folder once links are followed. */
export function liesInside(folder: string, path: string): boolean {
  const real = (one: string): string => normalizePath(realpathSync.native(one));
  try {
    const existing = [...foldersUpFrom(path)].find((one) => lstatSync(one, { throwIfNoEntry: false }))!;
    return isWithin(folder, path) && isWithin(real(folder), real(existing));
  } catch {
    // A broken link leads who knows where.
    return false;
  }
}

function currentText({ path, before }: FileUpdate): string | undefined {
  if (before === undefined) return undefined;
  accessSync(path, constants.W_OK);
  const bytes = readFileSync(path);
  const text = [before, BYTE_ORDER_MARK + before].find((candidate) => bytes.equals(Buffer.from(candidate)));
  if (text === undefined) throw new Error(`${path} is not saved as UTF-8, or changed while the fix was worked out.`);
  return text;
}
