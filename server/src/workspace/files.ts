import { existsSync, lstatSync, statSync, type Stats } from 'node:fs';
import * as ts from 'typescript';
import { cached } from './memo';
import { TextFile } from './text';

/** The text of files: what the editor holds, or else what the disk does. An unchanged file keeps its identity. */
export class Files {
  private readonly unsaved = new Map<string, TextFile>();
  private readonly saved = new Map<string, TextFile | undefined>();

  /** Undefined for anything but a file that can be read. A pipe or a device would never end. */
  read(path: string): TextFile | undefined {
    return this.unsaved.get(path) ?? cached(this.saved, path, readIfFile);
  }

  /** For a path that is known to be a file's. */
  readListed(path: string): TextFile | undefined {
    return this.unsaved.get(path) ?? cached(this.saved, path, readFromDisk);
  }

  /** Something has that name, if only a broken link, but it gives no text. */
  isUnreadable(path: string): boolean {
    return !this.read(path) && !!statsOf(path, lstatSync);
  }

  exists(path: string): boolean {
    return this.unsaved.has(path) || existsSync(path);
  }

  isOnDisk(path: string): boolean {
    return isFile(path);
  }

  /** Whether anything has asked for this path, found or not. */
  wasRead(path: string): boolean {
    return this.saved.has(path) || this.unsaved.has(path);
  }

  unsavedPaths(): string[] {
    return [...this.unsaved.keys()];
  }

  /** Returns whether the text differs from what was known. */
  setUnsaved(path: string, editorText: string): boolean {
    const text = editorText.replace(/^\uFEFF/, '');
    const known = this.unsaved.get(path) ?? this.saved.get(path);
    this.unsaved.set(path, known?.text === text ? known : new TextFile(path, text));
    return known?.text !== text;
  }

  dropUnsaved(path: string): void {
    this.unsaved.delete(path);
    this.saved.delete(path);
  }

  forgetSaved(isStale: (path: string) => boolean): void {
    for (const path of this.saved.keys()) if (isStale(path)) this.saved.delete(path);
  }
}

function readIfFile(path: string): TextFile | undefined {
  return isFile(path) ? readFromDisk(path) : undefined;
}

function readFromDisk(path: string): TextFile | undefined {
  const text = ts.sys.readFile(path);
  return text === undefined ? undefined : new TextFile(path, text);
}

function isFile(path: string): boolean {
  return statsOf(path, statSync)?.isFile() ?? false;
}

function statsOf(path: string, stat: typeof statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
