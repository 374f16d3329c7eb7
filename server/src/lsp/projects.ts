import { Engine, type Analysis } from '../engine';
import { dirname, isWithin } from '../workspace/paths';
import type { Documents, OpenDocument } from './documents';

export class Project {
  readonly engine: Engine;
  /** Since a scan, its unopened files get diagnostics too. */
  scanned: boolean;
  private running: Promise<Analysis> | undefined;

  constructor(engine: Engine, scanned = false) {
    this.engine = engine;
    this.scanned = scanned;
  }

  /** Waiting requests share one run. If each took its own time slices, a backlog would starve new messages. */
  analyze(): Promise<Analysis> {
    return (this.running ??= this.engine.analyzeInSlices().finally(() => (this.running = undefined)));
  }
}

/** Gives every file one owner: the outermost folder that holds it, or else a project of its open neighbours. */
export class Projects {
  private readonly documents: Documents;
  private readonly folders = new Set<string>();
  private rooted = new Map<string, Project>();
  private readonly loose = new Map<string, Project>();

  constructor(documents: Documents) {
    this.documents = documents;
  }

  all(): Project[] {
    return [...this.rooted.values(), ...this.loose.values()];
  }

  roots(): Project[] {
    return [...this.rooted.values()];
  }

  owner(path: string): Project {
    for (const [root, project] of this.rooted) if (isWithin(root, path)) return project;
    const directory = dirname(path);
    let project = this.loose.get(directory);
    if (!project) {
      project = new Project(new Engine(directory, { openFilesOnly: true }));
      this.loose.set(directory, project);
    }
    return project;
  }

  documentsIn(project: Project): OpenDocument[] {
    return this.documents.all().filter(({ file }) => this.owner(file.path) === project);
  }

  changeFolders(added: string[], removed: string[]): void {
    for (const folder of removed) this.folders.delete(folder);
    for (const folder of added) this.folders.add(folder);
    const folders = [...this.folders];
    const roots = folders.filter((folder) => !folders.some((outer) => outer !== folder && isWithin(outer, folder)));
    const scanned = [...this.rooted.values()].some((project) => project.scanned);
    this.rooted = new Map(roots.map((root) => [root, this.rooted.get(root) ?? new Project(new Engine(root), scanned)]));
    this.loose.clear();
    for (const document of this.documents.all()) this.edited(document);
  }

  edited({ file }: OpenDocument): void {
    this.owner(file.path).engine.setText(file.path, file.text);
  }

  closed({ file }: OpenDocument): void {
    const project = this.owner(file.path);
    project.engine.clearText(file.path);
    if (this.documentsIn(project).length === 0) this.loose.delete(dirname(file.path));
  }

  /** Every engine hears of it, since a config above a root applies inside it. */
  changedOnDisk(path: string): void {
    for (const { engine } of this.all()) engine.changedOnDisk(path);
  }
}
