import { factsOf } from '../../facts/file-facts';
import { WHOLE_EXPORT } from '../../facts/terms';
import { isRecord } from '../../workspace/json';
import type { Layout } from '../../workspace/layout';
import { dirname, join, relative } from '../../workspace/paths';
import type { ChangeSet } from '../code/change-set';
import type { FileEditor } from '../code/file-editor';
import { firebaseConfigFor } from '../code/firebase-config';
import { extensionLike, specifierOf } from '../code/local-module';
import { literal, restyled, type Style } from '../code/style';
import { freeName, mentions } from '../code/syntax';

/** Gives the text of a module that exports one function under this name. */
export type Template = (name: string, style: Style) => string;

/** The first versions with `firebase-admin/firestore` and with `onSchedule`. */
const NEEDED: Record<string, [number, number]> = { 'firebase-admin': [10, 0], 'firebase-functions': [4, 0] };
const NEW_CODEBASE = 'roll-ups';
const NEW_STYLE: Style = {
  quote: "'",
  semicolon: ';',
  indent: '  ',
  newline: '\n',
  isTyped: false,
  modules: 'commonjs',
};
const NEW_MANIFEST = {
  name: NEW_CODEBASE,
  private: true,
  main: 'index.js',
  engines: { node: '22' },
  dependencies: { 'firebase-admin': '^13.0.0', 'firebase-functions': '^7.0.0' },
};

/** Adds a Cloud Function to the project's Functions codebase, or to a new one. Returns how to deploy it. */
export function addFunction(changes: ChangeSet, near: string, wanted: string, template: Template): string {
  const config = firebaseConfigFor(changes.layout, near);
  for (const { folder, codebase } of codebasesOf(changes, config, near)) {
    const entry = entryIn(folder, changes);
    const target = entry && [codebase ?? [], addTo(entry, changes, wanted, template)].flat().join(':');
    if (target) return `Deploy the roll-up with firebase deploy --only functions:${target}.`;
  }
  return addCodebase(changes, config, wanted, template);
}

/** Returns the name that the function gets. */
function addTo(entry: FileEditor, changes: ChangeSet, wanted: string, template: Template): string {
  const { file, style, facts } = entry;
  const pathFor = (name: string): string => join(dirname(file.path), name + extensionLike(entry));
  const name = freeName([wanted], (one) => mentions(file.text, one) || changes.isTaken(pathFor(one)));
  const newStyle: Style = { ...style, modules: style.isTyped || style.modules === 'esm' ? 'esm' : 'commonjs' };
  changes.create(pathFor(name), restyled(template(name, newStyle), style));

  const from = literal(specifierOf(pathFor(name), entry, changes.layout));
  const exports = facts.exports.has(WHOLE_EXPORT) ? 'module.exports' : 'exports';
  const line =
    newStyle.modules === 'esm' ? `export { ${name} } from ${from};` : `${exports}.${name} = require(${from}).${name};`;
  entry.insert(file.text.length, restyled(`${/(^|\n)$/.test(file.text) ? '' : '\n'}\n${line}\n`, style));
  return name;
}

/** It has a name of its own, so that deploying it never deletes functions that were deployed from elsewhere. */
function addCodebase(changes: ChangeSet, config: string, name: string, template: Template): string {
  const isTaken = (folder: string): boolean =>
    changes.isTaken(folder) || listedCodebases(changes, config).some((one) => one.folder === folder);
  const source = freeName(['functions', NEW_CODEBASE], (one) => isTaken(join(dirname(config), one)));
  const json = changes.json(config);
  const codebase = freeName([NEW_CODEBASE], (one) =>
    blocksOf(json.get(['functions'])).some((block) => block.codebase === one),
  );
  const create = (file: string, text: string): void => changes.create(join(dirname(config), source, file), text);
  create('package.json', `${JSON.stringify(NEW_MANIFEST, undefined, 2)}\n`);
  create('index.js', `exports.${name} = require('./${name}').${name};\n`);
  create(`${name}.js`, template(name, NEW_STYLE));

  // In a list, every block must name its source and its codebase.
  const only = json.get(['functions']);
  if (isRecord(only) && !only.source) json.set(['functions', 'source'], 'functions');
  if (isRecord(only) && !only.codebase) json.set(['functions', 'codebase'], 'default');
  json.append(['functions'], { source, codebase });
  const folder = relative(changes.layout.root, join(dirname(config), source));
  return `Run npm install in ${folder}, then firebase deploy --only functions:${codebase}. Scheduled functions need the Blaze plan.`;
}

function codebasesOf(changes: ChangeSet, config: string, near: string): { folder: string; codebase?: string }[] {
  const { layout } = changes;
  if (!layout.files.read(config)) return [...layout.packages.around(near), { folder: join(layout.root, 'functions') }];
  return listedCodebases(changes, config);
}

function listedCodebases(changes: ChangeSet, config: string): { folder: string; codebase?: string }[] {
  return blocksOf(changes.json(config).get(['functions'])).map(({ source, codebase }) => ({
    folder: join(dirname(config), typeof source === 'string' ? source : 'functions'),
    codebase: typeof codebase === 'string' && codebase !== 'default' ? codebase : undefined,
  }));
}

function blocksOf(functions: unknown): Record<string, unknown>[] {
  return [functions].flat().filter(isRecord);
}

/** The source of a codebase's main file, if the codebase can take the function. */
function entryIn(folder: string, changes: ChangeSet): FileEditor | undefined {
  const { layout } = changes;
  const path = canSchedule(folder, layout) ? mainSourceOf(folder, layout) : undefined;
  const file = path && layout.files.read(path);
  const facts = file && factsOf(file);
  return facts && !(facts.exports.has(WHOLE_EXPORT) && /\.[cm]?ts$/.test(path)) ? changes.source(facts) : undefined;
}

function canSchedule(folder: string, { packages }: Layout): boolean {
  const [found] = packages.around(folder);
  return (
    found?.folder === folder &&
    Object.entries(NEEDED).every(
      ([name, since]) => found.dependencies[name] && !packages.allowsOlder(folder, name, since),
    )
  );
}

function mainSourceOf(folder: string, { packages, sources }: Layout): string | undefined {
  const main = join('.', packages.around(folder)[0]!.entries.at(-1) ?? 'index.js');
  const inSource = main.replace(/^(lib|dist|build|out)\/(src\/)?/, 'src/');
  const candidates = [inSource, main].flatMap((path) => [path.replace(/js$/, 'ts'), path]);
  return candidates.map((path) => join(folder, path)).find((path) => sources.includes(path));
}
