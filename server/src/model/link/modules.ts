import { factsOf } from '../../facts/file-facts';
import { isModuleBody } from '../../facts/navigate';
import type { FileFacts, FunctionTerm, Term } from '../../facts/terms';
import { reasonToSkip } from '../../workspace/file-kinds';
import type { Layout } from '../../workspace/layout';
import type { Skipped } from '../../workspace/listing';
import type { TextFile } from '../../workspace/text';
import type { Workspace } from '../../workspace/workspace';
import { FIREBASE_TEXT, FIRESTORE_TEXT } from '../sdk';
import { ImportGraph } from './import-graph';
import { findReach } from './reach';

/** A parsed file and the parts of it that may lead to Firestore. It keeps its identity while neither changes. */
export interface Module {
  facts: FileFacts;
  marked: ReadonlySet<Term>;
  /** The functions with a marked call in them, at any depth. */
  walked: ReadonlySet<FunctionTerm>;
}

export interface Progress {
  message: string;
  fraction: number;
}

const mentions = new WeakMap<TextFile, { firestore: boolean; firebase: boolean; directive: boolean }>();
const refusals = new WeakMap<TextFile, string | undefined>();

/** The modules of one workspace layout, parsed on demand. */
export class Modules {
  readonly layout: Layout;
  /** The modules that may lead to Firestore, sorted by path. */
  active: Module[] = [];
  private readonly workspace: Workspace;
  private readonly graph: ImportGraph;
  private readonly modules = new Map<string, Module>();
  private reach = new Map<string, Set<Term>>();
  private readonly current = new Map<string, Module | undefined>();
  private readonly reasons = new Map<string, string>();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.layout = workspace.layout();
    this.graph = new ImportGraph(this.layout.resolver);
  }

  /** Catches up with the text of the files. */
  *refresh(): Generator<Progress> {
    this.reasons.clear();
    this.current.clear();
    const { sources } = this.layout;
    const files: TextFile[] = [];
    for (const path of sources) {
      const file = this.workspace.files.read(path);
      if (file) files.push(file);
      else this.reasons.set(path, 'It cannot be read.');
      if (file && !mentions.has(file))
        yield { message: 'Reading files', fraction: (0.2 * files.length) / sources.length };
      if (file) mentionsIn(file);
    }

    const hasFirebase = files.some((file) => mentionsIn(file).firebase);
    const seeds = hasFirebase ? files.filter((file) => mentionsIn(file).firestore || mentionsIn(file).directive) : [];
    if (seeds.length) this.graph.update(files);
    const input = {
      graph: this.graph,
      textOf: (path: string) => this.textOf(path),
      load: (path: string) => this.load(path),
    };
    const search = findReach(
      input,
      seeds.map((file) => file.path),
    );
    for (let done = 0; ; done++) {
      const step = search.next();
      if (step.done) {
        this.reach = step.value;
        break;
      }
      yield { message: 'Finding writes and their callers', fraction: 0.2 + (0.6 * done) / (done + seeds.length) };
    }
    this.active = [...this.reach.keys()].sort().flatMap((path) => this.at(path) ?? []);
  }

  at(path: string): Module | undefined {
    if (this.current.has(path)) return this.current.get(path);
    const facts = this.load(path);
    const marked = this.reach.get(path) ?? new Set<Term>();
    const known = this.modules.get(path);
    const isSame =
      known &&
      known.facts === facts &&
      known.marked.size === marked.size &&
      [...marked].every((term) => known.marked.has(term));
    const module = isSame ? known : facts && { facts, marked, walked: functionsAround(marked) };
    if (module) this.modules.set(path, module);
    this.current.set(path, module);
    return module;
  }

  textOf(path: string): TextFile | undefined {
    return this.workspace.files.read(path);
  }

  skip(path: string, reason: string): void {
    this.reasons.set(path, reason);
  }

  skipped(): Skipped[] {
    return [...this.reasons].map(([file, reason]) => ({ file, reason }));
  }

  private load(path: string): FileFacts | undefined {
    const file = this.workspace.files.read(path);
    if (!file) return undefined;
    if (!refusals.has(file)) refusals.set(file, reasonToSkip(path, file.text) ?? faultInParsing(file));
    const reason = refusals.get(file);
    if (!reason) return factsOf(file);
    if (mentionsIn(file).firestore) this.reasons.set(path, reason);
    return undefined;
  }
}

function mentionsIn(file: TextFile): { firestore: boolean; firebase: boolean; directive: boolean } {
  let found = mentions.get(file);
  if (!found) {
    // Text in an encoding that was misread would hide its mentions.
    const firestore = FIRESTORE_TEXT.test(file.text) || file.text.includes('\0');
    found = {
      firestore,
      firebase: firestore && FIREBASE_TEXT.test(file.text.replaceAll('\0', '')),
      directive: file.text.includes('firebreak-'),
    };
    mentions.set(file, found);
  }
  return found;
}

function faultInParsing(file: TextFile): string | undefined {
  try {
    factsOf(file);
    return undefined;
  } catch (error) {
    return describeFault(error);
  }
}

export function describeFault(error: unknown): string {
  return error instanceof RangeError ? 'It is nested too deeply.' : `Firebreak failed on it: ${String(error)}`;
}

function functionsAround(marked: Set<Term>): Set<FunctionTerm> {
  const functions = new Set<FunctionTerm>();
  for (const term of marked) {
    if (term.kind !== 'call') continue;
    for (let fn = term.owner; !functions.has(fn); fn = fn.owner) {
      functions.add(fn);
      if (isModuleBody(fn)) break;
    }
  }
  return functions;
}
