import { existsSync, statSync } from 'node:fs';
import * as ts from 'typescript';
import { TextFile } from './text';

/** The text of files: what the editor holds, or else what the disk does. An unchanged file keeps its identity. */
export class Files {
  private readonly unsaved = new Map<string, TextFile>();
  private readonly saved = new Map<string, TextFile | undefined>();

  read(path: string): TextFile | undefined {
    const known = this.unsaved.get(path) ?? this.saved.get(path);
    if (known || this.saved.has(path)) return known;
    const text = ts.sys.readFile(path);
    const file = text === undefined ? undefined : new TextFile(path, text);
    this.saved.set(path, file);
    return file;
  }

  /** For a file that is usually not there: a failed read costs ten times a look. */
  readIfThere(path: string): TextFile | undefined {
    if (!this.wasRead(path) && !existsSync(path)) this.saved.set(path, undefined);
    return this.read(path);
  }

  exists(path: string): boolean {
    return this.unsaved.has(path) || existsSync(path);
  }

  isOnDisk(path: string): boolean {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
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
