import { BASELINE_FILE, type Baseline } from './baseline-file';
import { CONFIG_NAME, DEFAULT_CONFIG, parseConfig, withActiveUsers, type Config } from './config';
import { isSource } from './file-kinds';
import type { Files } from './files';
import {
  databasesFor,
  DEFAULT_DATABASE,
  findFirebaseProject,
  type Database,
  type FirebaseProject,
} from './firebase-project';
import { unreadable, type FileError } from './json';
import { ignoreList, isIgnored, type IgnoreList, type Listing, type Skipped } from './listing';
import { MEASURED_FILE, type Measurements } from './measured-file';
import { cached, mapIn } from './memo';
import { Packages } from './packages';
import { basename, childOf, dirname, parentOf } from './paths';
import { Resolver } from './resolver';
import { StoredFiles } from './stored';
import { TsProjects } from './ts-projects';

interface FolderSettings {
  config: Config;
  excluded: IgnoreList[];
  error?: FileError;
}

/** What a workspace's listing and project files say. It stands until a file appears or goes, or a project file changes. */
export class Layout {
  readonly root: string;
  readonly sources: string[] = [];
  readonly skipped: Skipped[] = [];
  readonly configErrors: FileError[] = [];
  readonly firebase: FirebaseProject;
  readonly packages: Packages;
  readonly resolver: Resolver;
  readonly files: Files;
  readonly baselines: StoredFiles<Baseline>;
  readonly measurements: StoredFiles<Measurements>;
  /** Set for a what-if run, which takes the place of the config's number and of measurements. */
  readonly activeUsers: number | undefined;
  private readonly configs = new Map<string, Config>();
  private readonly databases = new Map<string, Map<string, Database[]>>();
  private readonly settings = new Map<string, FolderSettings>();

  constructor(root: string, files: Files, listing: Listing, activeUsers?: number) {
    this.root = root;
    this.files = files;
    this.activeUsers = activeUsers;
    this.baselines = new StoredFiles(BASELINE_FILE, files, this.configErrors);
    this.measurements = new StoredFiles(MEASURED_FILE, files, this.configErrors);
    // Read now, so that an error in one of them shows even where there is no source file.
    this.settingsIn(root);
    this.baselines.in(root);
    this.measurements.in(root);
    const projects = new TsProjects(files, (skipped) => this.skipped.push(skipped));
    const outputFolders = new Map(projects.outputFolders(listing.files).map((folder) => [folder, true]));
    const isOutput = (folder: string | undefined): boolean =>
      folder !== undefined && cached(outputFolders, folder, () => isOutput(parentOf(folder)));
    const isKept = (path: string): boolean => {
      const folder = dirname(path);
      return !isOutput(folder) && !isIgnored(this.settingsIn(folder).excluded, path);
    };
    const listed = listing.files.filter(isKept);

    this.firebase = findFirebaseProject(files, root, listed);
    this.skipped.push(...listing.skipped.filter(({ file }) => file === root || isKept(file)), ...this.firebase.skipped);
    for (const path of listed.filter(isSource)) {
      if (!this.settingsIn(dirname(path)).error) this.sources.push(path);
      else this.skipped.push({ file: path, reason: `Its ${CONFIG_NAME} has an error.` });
    }
    const manifests = listed.filter((path) => basename(path) === 'package.json');
    this.packages = new Packages(manifests.flatMap((path) => files.read(path) ?? []));
    this.resolver = new Resolver({ projects, sources: this.sources, packages: this.packages, links: listing.links });
  }

  /** The nearest config upward wins whole; configs are not merged. */
  configFor(path: string): Config {
    return cached(this.configs, path, () => this.settingsIn(dirname(path)).config);
  }

  databasesFor(path: string, id = DEFAULT_DATABASE): Database[] {
    const known = mapIn(this.databases, id);
    return cached(known, path, () => databasesFor(this.firebase, path, id));
  }

  /** The config of a file outranks what firebase.json says of the database that it uses. */
  isEnterprise(path: string, database: Database | undefined): boolean {
    const { edition } = this.configFor(path);
    return edition ? edition === 'enterprise' : !!database?.isEnterprise;
  }

  private settingsIn(folder: string): FolderSettings {
    return cached(this.settings, folder, () => this.readSettings(folder));
  }

  private readSettings(folder: string): FolderSettings {
    const path = childOf(folder, CONFIG_NAME);
    const file = this.files.read(path);
    const config = file ? parseConfig(file) : this.files.isUnreadable(path) && unreadable(path);
    if (!config) {
      const parent = parentOf(folder);
      return parent
        ? this.settingsIn(parent)
        : { config: withActiveUsers(DEFAULT_CONFIG, this.activeUsers), excluded: [] };
    }
    if ('traffic' in config)
      return {
        config: withActiveUsers(config, this.activeUsers),
        excluded: config.exclude.length ? [ignoreList(folder, config.exclude)] : [],
      };
    this.configErrors.push(config);
    return { config: DEFAULT_CONFIG, excluded: [], error: config };
  }
}
