import { mentions } from '../../facts/skim';
import type { Trace } from '../../model/trace/traces';
import { append } from '../../workspace/lists';
import { dirname, join, relative } from '../../workspace/paths';
import type { ChangeSet } from '../code/change-set';
import { Dialect } from '../code/dialect';
import type { FileEditor } from '../code/file-editor';
import { extensionLike, specifierOf } from '../code/local-module';
import { restyled } from '../code/style';
import { freeName } from '../code/syntax';
import { longName, type Counter } from '../counter/counter';
import { Refusal } from '../fix';
import { at } from '../places';
import { helperText, type HelperOptions } from './helper-template';

/** A place that uses a helper. */
export interface Target {
  editor: FileEditor;
  dialect: Dialect;
  /** How the file calls one of the helper's functions. */
  use(role: 'Shard' | 'Total'): string;
}

// Frameworks serve every file in these as a route.
const ROUTE_FOLDER = /(^|\/)(pages|api|routes)(\/.*)?$/;

/** Adds one generated module for each package, SDK and language among the places. */
export function addHelpers(traces: Trace[], options: HelperOptions, changes: ChangeSet): Map<Trace, Target> {
  const { layout } = changes;
  const groups = new Map<string, (Omit<Target, 'use'> & { trace: Trace })[]>();
  for (const trace of traces) {
    const editor = changes.source(trace.site.facts);
    const { file, style } = editor;
    if (style.modules === 'script')
      throw new Refusal(`${at(trace.site)} is in a classic script, which cannot import the shard helper.`);
    const dialect = new Dialect(editor, trace, layout.packages);
    const key = [
      layout.packages.around(file.path)[0]?.folder,
      dialect.sdk.style,
      dialect.sdk.modules,
      style.isTyped,
      style.modules,
    ];
    append(groups, key.join(), { trace, editor, dialect });
  }

  const targets = new Map<Trace, Target>();
  for (const group of groups.values()) {
    const { editor: first, dialect: flavour } = group[0]!;
    const { name, path } = placeFor(
      options.counter,
      group.map(({ editor }) => editor),
      changes,
    );
    const hasReaders = group.some(({ trace }) => trace.kind === 'read');
    changes.create(path, restyled(helperText(name, { ...options, hasReaders }, flavour, first.style), first.style));
    for (const { trace, editor, dialect } of group) {
      const use: Target['use'] = (role) =>
        editor.imported(specifierOf(path, editor, layout), name + role, trace.site.call);
      targets.set(trace, { editor, dialect, use });
    }
  }
  return targets;
}

function placeFor(counter: Counter, editors: FileEditor[], changes: ChangeSet): { name: string; path: string } {
  const [first] = editors as [FileEditor];
  const top = changes.layout.packages.around(first.file.path)[0]?.folder ?? changes.layout.root;
  const folder = join(top, relative(top, dirname(first.file.path)).replace(ROUTE_FOLDER, ''));
  const pathFor = (name: string, extension = extensionLike(first)): string =>
    join(folder, `${name}Counter${extension}`);
  const isTaken = (name: string): boolean =>
    ['.ts', '.tsx', '.js', '.jsx', undefined].some((extension) => changes.isTaken(pathFor(name, extension))) ||
    editors.some(({ file }) => mentions(file, `${name}Shard`) || mentions(file, `${name}Total`));
  const name = freeName([counter.name, longName(counter)], isTaken);
  return { name, path: pathFor(name) };
}
