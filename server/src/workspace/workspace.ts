import { isLeftOutFolder, isProjectFile, isSource } from './file-kinds';
import { Files } from './files';
import { Layout } from './layout';
import { isGitIgnored, isWanted, listFiles, type Listing } from './listing';
import { basename, dirname, isWithin, relative } from './paths';

export interface WorkspaceOptions {
  /** Only unsaved texts are analysed. */
  openFilesOnly?: boolean;
  /** For a what-if run. */
  activeUsers?: number;
}

/** One root folder, kept current as files change. */
export class Workspace {
  readonly root: string;
  readonly files = new Files();
  /** Rises with every change that could alter a result. */
  version = 0;
  private readonly openFilesOnly: boolean;
  private readonly activeUsers: number | undefined;
  private listing: Listing | undefined;
  private cachedLayout: Layout | undefined;

  constructor(root: string, options: WorkspaceOptions = {}) {
    this.root = root;
    this.openFilesOnly = options.openFilesOnly ?? false;
    this.activeUsers = options.activeUsers;
  }

  layout(): Layout {
    this.listing ??= this.openFilesOnly
      ? { files: [], links: new Map(), skipped: [] }
      : listFiles(this.root, (path) => this.files.read(path)?.text);
    return (this.cachedLayout ??= new Layout(
      this.root,
      this.files,
      this.withUnlistedOpenFiles(this.listing),
      this.activeUsers,
    ));
  }

  setText(path: string, text: string): void {
    const wasOpen = this.files.unsavedPaths().includes(path);
    if (!wasOpen && this.isListedOnlyWhileOpen(path)) this.layoutChanged();
    if (this.files.setUnsaved(path, text)) this.textChanged(path);
  }

  clearText(path: string): void {
    this.files.dropUnsaved(path);
    if (this.isListedOnlyWhileOpen(path)) this.layoutChanged();
    this.textChanged(path);
  }

  /** A file or a folder was created, changed or deleted. */
  changedOnDisk(path: string): void {
    const isFile = this.files.isOnDisk(path);
    const isListed = this.listing?.files.includes(path) ?? false;
    const wasRead = this.files.wasRead(path);
    if (!wasRead && (this.isInLeftOutFolder(path) || (isFile && !isWanted(basename(path))))) return;
    this.files.forgetSaved((known) => isWithin(path, known));
    if (isFile && isListed) this.textChanged(path);
    else this.listingChanged();
  }

  rescan(): void {
    this.files.forgetSaved(() => true);
    this.listingChanged();
  }

  private textChanged(path: string): void {
    if (basename(path) === '.gitignore') this.listingChanged();
    else if (isProjectFile(path) && !this.isDeployedFile(path)) this.layoutChanged();
    else this.version++;
  }

  private listingChanged(): void {
    this.listing = undefined;
    this.layoutChanged();
  }

  private layoutChanged(): void {
    this.cachedLayout = undefined;
    this.version++;
  }

  private isDeployedFile(path: string): boolean {
    const { databases = [], rulesFiles = [] } = this.cachedLayout?.firebase ?? {};
    return databases.some(({ indexFile }) => indexFile === path) || rulesFiles.some((file) => file.path === path);
  }

  private withUnlistedOpenFiles(listing: Listing): Listing {
    const open = this.files.unsavedPaths().filter((path) => this.isListedOnlyWhileOpen(path));
    return { ...listing, files: [...new Set([...listing.files, ...open])].sort() };
  }

  private isListedOnlyWhileOpen(path: string): boolean {
    const isCandidate = isWanted(basename(path)) && isWithin(this.root, path) && !this.isInLeftOutFolder(path);
    if (!isCandidate || this.openFilesOnly) return isCandidate && isSource(path);
    return !this.files.isOnDisk(path) && !isGitIgnored(this.root, path, (file) => this.files.read(file)?.text);
  }

  private isInLeftOutFolder(path: string): boolean {
    return relative(this.root, dirname(path)).split('/').some(isLeftOutFolder);
  }
}
