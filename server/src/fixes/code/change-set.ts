import { diffLines } from 'diff';
import type { FileFacts } from '../../facts/terms';
import type { Layout } from '../../workspace/layout';
import { cached } from '../../workspace/memo';
import { basename, relative } from '../../workspace/paths';
import { liesInside } from '../../workspace/save';
import { TextFile } from '../../workspace/text';
import { Refusal, type FileEdit, type FixPlan, type NewFile, type TextChange } from '../fix';
import { FileEditor } from './file-editor';
import { JsonEditor } from './json-editor';

/** Everything that one fix, or several together, would change. Nothing is written. */
export class ChangeSet {
  readonly layout: Layout;
  private readonly sources = new Map<string, FileEditor>();
  private readonly jsons = new Map<string, JsonEditor>();
  private readonly others: FileEdit[] = [];
  private readonly created: NewFile[] = [];

  constructor(layout: Layout) {
    this.layout = layout;
  }

  source(facts: FileFacts): FileEditor {
    return cached(this.sources, facts.file.path, () => new FileEditor(facts));
  }

  /** A file that does not exist starts as an empty object. */
  json(path: string): JsonEditor {
    if (!this.jsons.has(path))
      this.jsons.set(path, new JsonEditor(this.layout.files.read(path) ?? new TextFile(path, '')));
    return this.jsons.get(path)!;
  }

  /** For a file that is neither source code nor JSON. */
  edit(file: TextFile, changes: TextChange[]): void {
    this.others.push({ file, changes: changes.toSorted((a, b) => a.start - b.start) });
  }

  create(path: string, text: string): void {
    if (this.isTaken(path)) throw new Refusal(`The fix would add ${basename(path)}, which exists already.`);
    this.created.push({ path, text });
  }

  isTaken(path: string): boolean {
    return this.layout.files.exists(path) || this.created.some((file) => file.path === path);
  }

  finish(): Pick<FixPlan, 'edits' | 'newFiles'> {
    const edits = [...[...this.sources.values()].map((editor) => editor.finish()), ...this.others];
    const newFiles = [...this.created];
    for (const [path, { text }] of this.jsons) {
      const file = this.layout.files.read(path);
      if (file) edits.push({ file, changes: changedLines(file.text, text) });
      else newFiles.push({ path, text });
    }
    const changed = edits.filter((edit) => edit.changes.length);
    for (const { path } of [...changed.map(({ file }) => file), ...newFiles]) this.checkIsInside(path);
    return { edits: changed, newFiles };
  }

  /** A firebase.json can lie above the root, and can point anywhere. */
  private checkIsInside(path: string): void {
    const { root } = this.layout;
    if (liesInside(root, path)) return;
    throw new Refusal(
      `The fix would write ${relative(root, path)}, which lies outside this folder or links out of it. Work from a folder that holds both.`,
    );
  }
}

function changedLines(before: string, after: string): TextChange[] {
  const changes: TextChange[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffLines(before, after)) {
    const start = offset;
    if (!added) offset += value.length;
    if (!added && !removed) continue;
    const touching = changes.at(-1)?.end === start ? changes.pop() : undefined;
    changes.push({ start: touching?.start ?? start, end: offset, text: (touching?.text ?? '') + (added ? value : '') });
  }
  return changes;
}
