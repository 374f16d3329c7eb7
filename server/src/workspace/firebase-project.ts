import type { Files } from './files';
import { isRecord, itemsOf, parseJson, propertyOf, spanOfNode, textOf, type FileError, type JsonNode } from './json';
import type { Skipped } from './listing';
import { basename, dirname, foldersUpFrom, isWithin, join } from './paths';
import type { TextFile } from './text';

export const DEFAULT_DATABASE = '(default)';
const CONFIG_NAME = 'firebase.json';

/** A rules file, and the database that it is deployed to. */
export interface DeployedFile {
  path: string;
  database: string;
}

/** One database of one Firebase project. */
export interface Database {
  id: string;
  /** The folder of its firebase.json; failing that, of its index file. */
  folder: string;
  indexFile?: string;
  /** No firebase.json points to the index file: it was found by its usual name. */
  isUnlinked?: boolean;
  isEnterprise: boolean;
}

export interface FirebaseProject {
  /** Each firebase.json. */
  configFiles: string[];
  databases: Database[];
  rulesFiles: DeployedFile[];
  /** What a deploy would stop at. It is uncertain if a build step may still mend it. */
  faults: (FileError & { isCertain: boolean })[];
  skipped: Skipped[];
}

/** Follows the pointers of every firebase.json, then adds the files that have the usual names. */
export function findFirebaseProject(files: Files, root: string, listed: string[]): FirebaseProject {
  const project: FirebaseProject = { configFiles: [], databases: [], rulesFiles: [], faults: [], skipped: [] };
  const readable = (name: string): string[] =>
    listed.filter((path) => {
      if (basename(path) !== name) return false;
      const isKnown = project.skipped.some(({ file }) => file === path);
      if (!files.read(path) && !isKnown) project.skipped.push({ file: path, reason: 'It cannot be read.' });
      return files.read(path);
    });

  // A configuration above the root still decides what holds for its code.
  const above = [...foldersUpFrom(root)].map((folder) => join(folder, CONFIG_NAME)).find((path) => files.read(path));
  for (const path of new Set([...readable(CONFIG_NAME), ...(above ? [above] : [])])) {
    const file = files.read(path);
    if (file) readConfig(project, files, file);
  }
  for (const path of readable('firestore.indexes.json')) addUnlinkedIndexFile(project, path);
  for (const path of readable('firestore.rules'))
    if (!project.rulesFiles.some((known) => known.path === path))
      project.rulesFiles.push({ path, database: DEFAULT_DATABASE });
  return project;
}

export function indexFilesOf({ databases }: FirebaseProject): string[] {
  return [...new Set(databases.flatMap(({ indexFile }) => indexFile ?? []))];
}

/**
 * The databases that a source file may mean by an ID, the likeliest first. The nearest project above the file settles
 * it. Code outside every project's folder may belong to any.
 */
export function databasesFor({ databases }: FirebaseProject, file: string, id = DEFAULT_DATABASE): Database[] {
  const closeness = ({ folder }: Database): number =>
    [...foldersUpFrom(folder)].find((one) => isWithin(one, file))?.length ?? 0;
  const all = databases.filter((database) => database.id === id).sort((a, b) => closeness(b) - closeness(a));
  const telling = all.filter(({ indexFile, isEnterprise }) => indexFile || isEnterprise);
  const own = telling.find(({ folder }) => isWithin(folder, file));
  if (own) return [own];
  // A project with no index file may only be a second configuration of a neighbour's database, but not of two.
  const around = all.find(({ folder }) => isWithin(folder, file));
  return around && telling.length !== 1 ? [around] : telling.length ? telling : all;
}

function readConfig(project: FirebaseProject, files: Files, config: TextFile): void {
  const folder = dirname(config.path);
  project.configFiles.push(config.path);
  const { file, setting } = firestoreSetting(project, files, config);
  const fault = (node: JsonNode, message: string, isCertain = true): void =>
    void project.faults.push({ place: file.place(spanOfNode(node)), message, isCertain });

  const isList = setting?.type === 'array';
  for (const block of (isList ? itemsOf(setting) : setting ? [setting] : []).filter(({ type }) => type === 'object')) {
    const [indexes, rules, edition] = ['indexes', 'rules', 'edition'].map((key) => propertyOf(block, key));
    const target = isList ? textOf(propertyOf(block, 'target')) : undefined;
    const id = textOf(propertyOf(block, 'database'));
    if (isList && !id && !target)
      fault({ ...block, length: 1 }, 'An entry of the "firestore" list has no "database" or "target". Add one.');
    if (textOf(edition) && !/^(standard|enterprise)$/i.test(textOf(edition)!))
      fault(edition!, 'A deploy rejects this edition. Write "standard" or "enterprise".');

    const [indexFile, rulesFile] = [indexes, rules].map((node) => textOf(node) && pathFrom(folder, textOf(node)!));
    if (indexFile && !files.read(indexFile))
      fault(indexes!, `${textOf(indexes)} cannot be read, so a deploy stops here. Add it, or mend the path.`, false);
    if (rulesFile && !files.read(rulesFile))
      project.skipped.push({ file: rulesFile, reason: 'A firebase.json points to it, but it cannot be read.' });

    const isEnterprise = textOf(edition)?.toLowerCase() === 'enterprise';
    for (const database of target ? databasesOfTarget(files, folder, target) : [id ?? DEFAULT_DATABASE]) {
      project.databases.push({ id: database, folder, indexFile, isEnterprise });
      const isKnown = project.rulesFiles.some((known) => known.path === rulesFile && known.database === database);
      if (rulesFile && files.read(rulesFile) && !isKnown) project.rulesFiles.push({ path: rulesFile, database });
    }
  }
}

/** The `firestore` key, which may name another file that holds its value. */
function firestoreSetting(
  { faults }: FirebaseProject,
  files: Files,
  config: TextFile,
): { file: TextFile; setting: JsonNode | undefined } {
  const treeOf = (file: TextFile): JsonNode | undefined => {
    const { tree, error } = parseJson(file, { allowTrailingComma: false });
    if (error && (file !== config || file.text.includes('firestore')))
      faults.push({ ...error, message: `${error.message} A deploy stops here.`, isCertain: true });
    return tree;
  };
  const setting = propertyOf(treeOf(config), 'firestore');
  const pointer = textOf(setting);
  if (!pointer) return { file: config, setting };

  const file = files.read(pathFrom(dirname(config.path), pointer));
  if (!file) {
    const message = `${pointer} cannot be read, so a deploy stops here. Add it, or mend the path.`;
    faults.push({ place: config.place(spanOfNode(setting!)), message, isCertain: false });
    return { file: config, setting: undefined };
  }
  const tree = treeOf(file);
  return { file, setting: (tree?.children?.length === 1 && propertyOf(tree, 'firestore')) || tree };
}

/** .firebaserc maps a target to databases, for each project. Without it, the target's name is the best guess. */
function databasesOfTarget(files: Files, folder: string, target: string): string[] {
  const file = files.read(join(folder, '.firebaserc'));
  const settings = file && parseJson(file).value;
  const projects = isRecord(settings) && isRecord(settings.targets) ? Object.values(settings.targets) : [];
  const ids = projects.flatMap((one) => (isRecord(one) && isRecord(one.firestore) ? one.firestore[target] : []));
  const found = [...new Set(ids.filter((id) => typeof id === 'string'))];
  return found.length ? found : [target];
}

function addUnlinkedIndexFile({ databases }: FirebaseProject, path: string): void {
  if (databases.some(({ indexFile }) => indexFile === path)) return;
  const folder = dirname(path);
  const beside = databases.find((database) => database.folder === folder && database.id === DEFAULT_DATABASE);
  if (!beside) databases.push({ id: DEFAULT_DATABASE, folder, indexFile: path, isUnlinked: true, isEnterprise: false });
  else if (!beside.indexFile) Object.assign(beside, { indexFile: path, isUnlinked: true });
}

function pathFrom(folder: string, pointer: string): string {
  const path = pointer.replaceAll('\\', '/');
  return path.startsWith('/') ? path : join(folder, path);
}
