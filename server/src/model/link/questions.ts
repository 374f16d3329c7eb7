// What an interpretation asks about other files. Each question is put again after an edit, and its answers compared.
import { mayShare, mayExport, starExportsOf } from '../../facts/skim';
import { append } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import type { Module, Modules } from './modules';

/** Answers are compared by identity, so several paths are given as one text. */
export type Question<T = unknown> = (modules: Modules, path: string, name: string) => T;

export interface Answer<T = unknown> {
  question: Question<T>;
  path: string;
  name: string;
  value: T;
  /** Many jobs share an answer, and it is checked once for them all. */
  heldIn: symbol;
}

export const PATH_SEPARATOR = '\0';

export const moduleAt: Question<Module | undefined> = (modules, path) => modules.at(path);

export const textAt: Question<string | undefined> = (modules, path) => modules.textOf(path)?.text;

export const exportsValue: Question<boolean> = (modules, path, name) =>
  !!modules.at(path)?.facts.exports.get(name)?.definitions.length;

/** Whether a file, or one that it passes on with `export *`, may export a value of this name. It parses neither. */
export const mayOffer: Question<boolean> = (modules, start, name) => {
  const paths = new Set([start]);
  for (const path of paths) {
    const file = modules.textOf(path);
    if (!file) continue;
    if (mayExport(file, name)) return true;
    for (const specifier of starExportsOf(file)) {
      const source = modules.layout.resolver.resolve(specifier, path);
      if (!source) return true;
      paths.add(source);
    }
  }
  return false;
};

/** The files that give a global of a script's pages a value, the script among them. */
export const sharersOf: Question<string> = (modules, path, name) => {
  const shares = (mate: string): boolean => {
    const file = modules.textOf(mate);
    const isWorthALook = file && (mate === path || mayShare(file, name));
    return !!isWorthALook && !!modules.at(mate)?.facts.shared.get(name)?.definitions.length;
  };
  return [path, ...modules.graph.pageMatesOf(path)].filter(shares).join(PATH_SEPARATOR);
};

/** The files with a class that implements a type of this name, and may lead to Firestore. */
export const implementersOf: Question<string> = ({ active }, _, type) =>
  implementersByType(active).get(type)?.join(PATH_SEPARATOR) ?? '';

const implementersByType = memoized((active: Module[]) => {
  const paths = new Map<string, string[]>();
  for (const { facts, reach } of active) {
    for (const term of facts.classes)
      if (reach.writes.has(term) || reach.handles.has(term))
        for (const type of term.ports) append(paths, type, facts.file.path);
  }
  return paths;
});
