import { factsOf } from '../../facts/file-facts';
import { isModuleBody } from '../../facts/navigate';
import { specifiersOf } from '../../facts/skim';
import type { FileFacts, FunctionTerm } from '../../facts/terms';
import type { Layout } from '../../workspace/layout';
import type { Skipped } from '../../workspace/listing';
import { append } from '../../workspace/lists';
import { cached, mapIn } from '../../workspace/memo';
import type { TextFile } from '../../workspace/text';
import type { Workspace } from '../../workspace/workspace';
import { callersFirst } from './callers-first';
import { ImportGraph } from './import-graph';
import type { Answer, Question } from './questions';
import { findReach, NO_MARKS, type Reach } from './reach';
import { reasonNotToLoad, triage } from './triage';

/** A parsed file and the parts of it that may lead to Firestore. It keeps its identity while neither changes. */
export interface Module {
  facts: FileFacts;
  reach: Reach;
  /** The functions with a call in them, at any depth, that may lead to a write; and to a handle. */
  writers: ReadonlySet<FunctionTerm>;
  readers: ReadonlySet<FunctionTerm>;
}

export interface Progress {
  message: string;
  fraction: number;
}

const FILES_PER_STEP = 32;
const NO_REACH: Reach = { writes: NO_MARKS, handles: NO_MARKS };

/** The modules of one workspace layout, parsed on demand. */
export class Modules {
  readonly layout: Layout;
  readonly graph: ImportGraph;
  /** The modules that may lead to Firestore, sorted by path. */
  active: Module[] = [];
  private readonly workspace: Workspace;
  private readonly modules = new Map<string, Module>();
  /** Stands for the state of the files since the last refresh. */
  private round = Symbol();
  private reach = new Map<string, Reach>();
  private readonly current = new Map<string, Module | undefined>();
  private readonly answers = new Map<Question, Map<string, Map<string, Answer>>>();
  private readonly users = new Map<string, string[]>();
  private readonly only: string | undefined;
  private readonly reasons = new Map<string, string>();

  /** With `only`, just that file and what it imports are searched. */
  constructor(workspace: Workspace, only?: string) {
    this.only = only;
    this.workspace = workspace;
    this.layout = workspace.layout();
    this.graph = new ImportGraph(this.layout.resolver);
  }

  /** Catches up with the text of the files. */
  *refresh(): Generator<Progress> {
    this.round = Symbol();
    this.reasons.clear();
    this.current.clear();
    this.answers.clear();
    this.users.clear();
    const seeds = yield* this.readSources();
    const input = {
      graph: this.graph,
      textOf: (path: string) => this.textOf(path),
      onUse: (user: string, used: string) => append(this.users, used, user),
      load: (path: string) => this.load(path),
    };
    const search = findReach(input, seeds);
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

  activeCallersFirst(): Module[] {
    const paths = this.active.map(({ facts }) => facts.file.path);
    return callersFirst(paths, (path) => this.users.get(path) ?? []).map((path) => this.at(path)!);
  }

  at(path: string): Module | undefined {
    if (this.current.has(path)) return this.current.get(path);
    const facts = this.load(path);
    const reach = this.reach.get(path) ?? NO_REACH;
    const known = this.modules.get(path);
    const isSame =
      known &&
      known.facts === facts &&
      haveSameKeys(known.reach.writes, reach.writes) &&
      haveSameKeys(known.reach.handles, reach.handles);
    // Equal marks then compare by identity next time.
    if (isSame) known.reach = reach;
    const module = isSame
      ? known
      : facts && { facts, reach, writers: functionsAround(reach.writes), readers: functionsAround(reach.handles) };
    if (module) this.modules.set(path, module);
    this.current.set(path, module);
    return module;
  }

  /** Asks once for as long as no file changes. */
  answer<T>(question: Question<T>, path: string, name: string): Answer<T> {
    const byName = mapIn(mapIn(this.answers, question), path);
    return cached(byName, name, () => ({
      question,
      path,
      name,
      value: question(this, path, name),
      heldIn: this.round,
    })) as Answer<T>;
  }

  /** Whether an answer from before the last change is still right. */
  confirms(answer: Answer): boolean {
    if (answer.heldIn !== this.round && answer.question(this, answer.path, answer.name) !== answer.value) return false;
    answer.heldIn = this.round;
    return true;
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

  /** Returns the files to start from. */
  private *readSources(): Generator<Progress, string[]> {
    const sources = this.only ? this.around(this.only) : this.layout.sources;
    const files: TextFile[] = [];
    const seeds: string[] = [];
    let hasFirebase = false;
    for (const [index, path] of sources.entries()) {
      if (index % FILES_PER_STEP === 0) yield { message: 'Reading files', fraction: (0.2 * index) / sources.length };
      const file = this.workspace.files.readListed(path);
      if (!file) {
        this.reasons.set(path, 'It cannot be read.');
        continue;
      }
      const { isSeed, namesFirebase } = triage(file);
      files.push(file);
      if (isSeed) seeds.push(path);
      hasFirebase ||= namesFirebase;
      // Parsing starts early, so that Node compiles the parser while the other files are read.
      if (isSeed && hasFirebase) reasonNotToLoad(file);
    }
    if (hasFirebase) this.graph.update(files);
    return hasFirebase ? seeds : [];
  }

  private around(path: string): string[] {
    const file = this.textOf(path);
    const imported = (file ? specifiersOf(file) : []).map((one) => this.layout.resolver.resolve(one, path));
    const near = new Set([path, ...imported]);
    return this.layout.sources.filter((source) => near.has(source));
  }

  private load(path: string): FileFacts | undefined {
    const file = this.workspace.files.read(path);
    if (!file) return undefined;
    const reason = reasonNotToLoad(file);
    if (!reason) return factsOf(file);
    if (triage(file).looksLikeFirestore) this.reasons.set(path, reason);
    return undefined;
  }
}

function haveSameKeys(a: Reach['writes'], b: Reach['writes']): boolean {
  if (a === b || a.size !== b.size) return a === b;
  for (const term of a.keys()) if (!b.has(term)) return false;
  return true;
}

function functionsAround(marked: Reach['writes']): Set<FunctionTerm> {
  const functions = new Set<FunctionTerm>();
  for (const term of marked.keys()) {
    if (term.kind !== 'call') continue;
    for (let fn = term.owner; !functions.has(fn); fn = fn.owner) {
      functions.add(fn);
      if (isModuleBody(fn)) break;
    }
  }
  return functions;
}
