import type { Files } from './files';
import { isRecord, parseJson } from './json';
import type { Skipped } from './listing';
import { basename, dirname, foldersUpFrom, join } from './paths';

export const DEFAULT_DATABASE = '(default)';

/** An index file or a rules file, and the database that it is deployed to. */
export interface DeployedFile {
  path: string;
  database: string;
}

export interface FirebaseProject {
  /** Each firebase.json. */
  configFiles: string[];
  indexFiles: DeployedFile[];
  rulesFiles: DeployedFile[];
  isEnterprise: boolean;
  skipped: Skipped[];
}

/** Follows the pointers of every firebase.json, then adds the files that have the usual names. */
export function findFirebaseProject(files: Files, root: string, listed: string[]): FirebaseProject {
  const project: FirebaseProject = {
    configFiles: [],
    indexFiles: [],
    rulesFiles: [],
    isEnterprise: false,
    skipped: [],
  };
  const named = (name: string): string[] => listed.filter((path) => basename(path) === name);
  const add = (list: DeployedFile[], path: string, database: string): void => {
    if (list.some((known) => known.path === path)) return;
    if (files.read(path)) list.push({ path, database });
    else project.skipped.push({ file: path, reason: 'A firebase.json points to it, but it cannot be read.' });
  };

  // Rules above the root still decide what its clients may do.
  const above = [...foldersUpFrom(root)]
    .map((folder) => join(folder, 'firebase.json'))
    .find((path) => files.read(path));
  for (const path of new Set([...named('firebase.json'), ...(above ? [above] : [])])) {
    const file = files.read(path);
    if (!file) continue;
    project.configFiles.push(path);
    const { value, error } = parseJson(file);
    if (error) project.skipped.push({ file: path, reason: `Line ${error.place.start.line}: ${error.message}` });
    for (const block of [isRecord(value) ? value.firestore : []].flat().filter(isRecord)) {
      const database = typeof block.database === 'string' ? block.database : DEFAULT_DATABASE;
      if (typeof block.indexes === 'string') add(project.indexFiles, join(dirname(path), block.indexes), database);
      if (typeof block.rules === 'string') add(project.rulesFiles, join(dirname(path), block.rules), database);
      if (String(block.edition).toLowerCase() === 'enterprise') project.isEnterprise = true;
    }
  }
  for (const path of named('firestore.indexes.json')) add(project.indexFiles, path, DEFAULT_DATABASE);
  for (const path of named('firestore.rules')) add(project.rulesFiles, path, DEFAULT_DATABASE);
  return project;
}
