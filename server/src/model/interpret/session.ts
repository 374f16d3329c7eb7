import type { FunctionTerm } from '../../facts/terms';
import { append } from '../../workspace/lists';
import { cached } from '../../workspace/memo';
import type { Module, Modules } from '../link/modules';
import {
  exportsValue,
  implementersOf,
  mayOffer,
  moduleAt,
  PATH_SEPARATOR,
  sharersOf,
  textAt,
  type Answer,
  type Question,
} from '../link/questions';
import { topFrame, type Frame } from './frame';
import type { Database } from './values';

const FUEL_PER_CALL = 200;

/** What an interpretation rests on. Its result holds for as long as these do. */
export interface Grounds {
  /** An offset in each piece of code that was looked at. */
  seen: Map<Module, number[]>;
  answers: Answer[];
}

/** One interpretation. It notes all that it looks at, so that its result can be kept through edits elsewhere. */
export class Session {
  readonly modules: Modules;
  /** Counts down with each function evaluated for its result. */
  fuel = 0;
  readonly databases = new Map<FunctionTerm, Database>();
  private readonly frames = new Map<Module, Frame>();
  private readonly entered = new Map<Module, number[]>();
  private readonly answers = new Set<Answer>();

  constructor(modules: Modules) {
    this.modules = modules;
  }

  /** `'package'` for a specifier that leads out of the workspace. */
  import(specifier: string, importer: Module): Module | 'package' | undefined {
    const path = this.modules.layout.resolver.resolve(specifier, importer.facts.file.path);
    if (!path) return 'package';
    const module = this.modules.at(path);
    return module ? this.frameOf(module).module : this.ask(moduleAt, path);
  }

  /** False spares parsing a file: for a type, or for one of the hundreds that a barrel fans out to. */
  mayImport(name: string, specifier: string, importer: Module): boolean {
    const path = this.modules.layout.resolver.resolve(specifier, importer.facts.file.path);
    return !path || name === 'default' || this.ask(mayOffer, path, name);
  }

  hasExport({ facts }: Module, name: string): boolean {
    return this.ask(exportsValue, facts.file.path, name);
  }

  sharersOf(name: string, { facts }: Module): Module[] {
    return this.modulesAt(this.ask(sharersOf, facts.file.path, name));
  }

  implementersOf(type: string): Module[] {
    return this.modulesAt(this.ask(implementersOf, '', type));
  }

  textOf(path: string): string | undefined {
    return this.ask(textAt, path);
  }

  /** Each call that is walked or described may evaluate so many functions, which bounds the work. */
  refuel(): void {
    this.fuel = FUEL_PER_CALL;
  }

  frameOf(module: Module): Frame {
    return this.frames.get(module) ?? cached(this.frames, module, () => topFrame(module, this));
  }

  noteRun({ fn, module }: Frame): void {
    if (this.entered.get(module)?.at(-1) !== fn.start) append(this.entered, module, fn.start);
  }

  grounds(): Grounds {
    const seen: Grounds['seen'] = new Map();
    for (const [module, { values }] of this.frames) {
      const offsets = this.entered.get(module) ?? [];
      values.forEach((_, term) => 'start' in term && offsets.push(term.start));
      seen.set(module, offsets);
    }
    return { seen, answers: [...this.answers] };
  }

  private modulesAt(paths: string): Module[] {
    return paths ? paths.split(PATH_SEPARATOR).map((path) => this.frameOf(this.modules.at(path)!).module) : [];
  }

  private ask<T>(question: Question<T>, path: string, name = ''): T {
    const answer = this.modules.answer(question, path, name);
    this.answers.add(answer);
    return answer.value;
  }
}
