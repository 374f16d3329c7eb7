import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path/posix';
import fc from 'fast-check';
import { appAfter, NAMES, SWAPS, textAfter, type Swap } from './changing-app';
import { folderWith } from './project';

/** Whatever has to keep up with the user: an engine, or the server. Names are relative to the project. */
export interface Follower {
  open(name: string, text: string): unknown;
  edit(name: string, text: string): unknown;
  close(name: string): unknown;
  changedOnDisk(...names: string[]): unknown;
}

export type Step =
  | { act: 'type' | 'save' | 'change on disk'; swap: Swap }
  | { act: 'type half' | 'shift lines'; name: string; at: number }
  | { act: 'close' | 'delete' | 'rename' | 'rename folder' | 'restore'; name: string };

const swap = fc.constantFrom(...SWAPS);
const name = fc.constantFrom(...NAMES);

export const anyStep: fc.Arbitrary<Step> = fc.oneof(
  { weight: 6, arbitrary: fc.record({ act: fc.constantFrom('type', 'type', 'save', 'change on disk'), swap }) },
  { weight: 2, arbitrary: fc.record({ act: fc.constantFrom('type half', 'shift lines'), name, at: fc.nat(9999) }) },
  {
    weight: 3,
    arbitrary: fc.record({ act: fc.constantFrom('close', 'delete', 'rename', 'rename folder', 'restore'), name }),
  },
);

/** A user at work on the changing app, in an editor and on disk. */
export class Editing {
  readonly saved = new Map(Object.entries(appAfter()));
  readonly unsaved = new Map<string, string>();
  readonly folder = folderWith(appAfter());
  private readonly swaps: Swap[] = [];

  /** The project as the user sees it. */
  files() {
    return Object.fromEntries([...this.saved, ...this.unsaved]);
  }

  async take(step: Step, follower: Follower) {
    if ('swap' in step) this.swaps.push(step.swap);
    const { name } = 'swap' in step ? step.swap : step;
    const text = textAfter(name, this.swaps);
    switch (step.act) {
      case 'type':
        return this.type(name, text, follower);
      case 'type half':
        return this.type(name, text.slice(0, step.at % text.length), follower);
      case 'shift lines': {
        const lines = text.split('\n');
        return this.type(name, lines.toSpliced(step.at % lines.length, 0, '').join('\n'), follower);
      }
      case 'save':
        await this.type(name, text, follower);
        return this.write(name, text, follower);
      case 'change on disk':
      case 'restore':
        return this.write(name, text, follower);
      case 'close':
        return this.close(name, follower);
      case 'delete':
        // An editor keeps the text of a deleted file open.
        if (this.saved.delete(name)) rmSync(this.folder.path(name));
        return follower.changedOnDisk(name);
      case 'rename':
        return this.toggleName(name, name.replace(/[^/]+$/, 'old-$&'), follower);
      case 'rename folder':
        return name.includes('/') && this.toggleName(dirname(name), `${dirname(name)}-old`, follower);
    }
  }

  private async type(name: string, text: string, follower: Follower) {
    if (!this.unsaved.has(name)) await follower.open(name, this.saved.get(name) ?? '');
    this.unsaved.set(name, text);
    await follower.edit(name, text);
  }

  private write(name: string, text: string, follower: Follower) {
    this.saved.set(name, text);
    this.folder.write({ [name]: text });
    return follower.changedOnDisk(name);
  }

  private async close(name: string, follower: Follower) {
    if (this.unsaved.delete(name)) await follower.close(name);
  }

  /** Renames a file or a folder, or renames it back. A watcher reports a folder alone, without its files. */
  private async toggleName(one: string, other: string, follower: Follower) {
    const { path } = this.folder;
    if (existsSync(path(one)) === existsSync(path(other))) return;
    const [from, to] = existsSync(path(one)) ? [one, other] : [other, one];
    const isMoved = (name: string) => name === from || name.startsWith(`${from}/`);
    for (const name of [...this.unsaved.keys()].filter(isMoved)) await this.close(name, follower);
    for (const [name, text] of [...this.saved].filter(([name]) => isMoved(name))) {
      this.saved.delete(name);
      this.saved.set(to + name.slice(from.length), text);
    }
    mkdirSync(dirname(path(to)), { recursive: true });
    renameSync(path(from), path(to));
    await follower.changedOnDisk(from, to);
  }
}
