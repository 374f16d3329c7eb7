import { hasReExport } from '../../facts/skim';
import { WHOLE_EXPORT, type FileFacts, type Term } from '../../facts/terms';
import type { TextFile } from '../../workspace/text';
import { WRITE_METHOD_TEXT } from '../sdk';
import type { ImportGraph } from './import-graph';
import { Mark, Marks } from './marks';
import { mayUse } from './may-use';
import { seedHandles, seedWrites } from './seeds';

/** Handles are followed this many files away from Firestore code; writes are followed to their every caller. */
const HANDLE_HOPS = 3;

/** The terms of one file that may lead to a write, and those that may make a handle or read through one. */
export interface Reach {
  writes: ReadonlyMap<Term, number>;
  handles: ReadonlyMap<Term, number>;
}

export interface ReachInput {
  graph: ImportGraph;
  textOf(path: string): TextFile | undefined;
  /** Undefined for a file that cannot be analysed. */
  load(path: string): FileFacts | undefined;
}

/**
 * Finds the terms worth interpreting, by file, and so decides which files are parsed at all.
 * It yields after each file that it works on.
 */
export function* findReach(input: ReachInput, seeds: string[]): Generator<void, Map<string, Reach>> {
  const handles = yield* spreadAcrossFiles(
    input,
    seeds,
    seedHandles,
    (file, hops) => hops <= 1 || (hops <= HANDLE_HOPS && WRITE_METHOD_TEXT.test(file.text)),
  );
  const writes = yield* spreadAcrossFiles(
    input,
    [...handles.keys()],
    (marks) => seedWrites(marks, handles.get(marks.facts.file.path)),
    () => true,
  );

  const reach = new Map<string, Reach>();
  for (const [path, { terms }] of writes)
    reach.set(path, { writes: terms, handles: handles.get(path)?.terms ?? new Map() });
  return reach;
}

function* spreadAcrossFiles(
  input: ReachInput,
  seeds: string[],
  seed: (marks: Marks) => void,
  isWorthLoading: (file: TextFile, hops: number) => boolean,
): Generator<void, Map<string, Marks>> {
  const marked = new Map<string, Marks>();
  const marksOf = (path: string): Marks | undefined => {
    const facts = marked.has(path) ? undefined : input.load(path);
    if (facts) marked.set(path, new Marks(facts));
    return marked.get(path);
  };

  const hopsTo = new Map<string, number>();
  const queue = new Set<string>();
  for (const path of seeds) {
    const marks = marksOf(path);
    if (!marks) continue;
    seed(marks);
    hopsTo.set(path, 0);
    queue.add(path);
    yield;
  }

  for (const path of queue) {
    queue.delete(path);
    const exporter = marked.get(path)!;
    exporter.spread();
    if (!exporter.hasNews || !exporter.exports.size) continue;
    exporter.hasNews = false;

    for (const { importer, specifier } of input.graph.importersOf(path)) {
      const file = input.textOf(importer);
      if (!file || !mayUse(file, specifier, exporter)) continue;
      const hops = hopsTo.get(path)! + (hasReExport(file) ? 0 : 1);
      if (!marked.has(importer) && !isWorthLoading(file, hops)) continue;
      const marks = marksOf(importer);
      if (!marks) continue;
      markImports(marks, specifier, exporter);
      hopsTo.set(importer, Math.min(hops, hopsTo.get(importer) ?? Infinity));
      queue.add(importer);
      yield;
    }
  }
  return marked;
}

function markImports(importer: Marks, specifier: string, exporter: Marks): void {
  for (const [name, bits] of exporter.members) importer.markMember(name, bits);
  if (importer.facts.starExports.includes(specifier)) {
    for (const [name, bits] of exporter.exports) importer.markExport(name, bits);
  }
  const whole = exporter.exports.get(WHOLE_EXPORT);
  for (const module of importer.facts.modules) {
    if (module.specifier !== specifier) continue;
    const named = module.parent?.kind === 'member' ? module.parent : undefined;
    const bits = (named?.name && exporter.exports.get(named.name)) || (named?.name === 'default' && whole);
    if (named && bits) importer.mark(named, bits);
    else if (whole) importer.mark(module, whole);
    if (named) continue;
    // A namespace: its exports are reached as members.
    importer.mark(module, Mark.holds);
    for (const [name, exported] of exporter.exports) importer.markMember(name, exported);
  }
}
