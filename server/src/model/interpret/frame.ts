import type { Call, FunctionTerm, Term, Variable } from '../../facts/terms';
import type { TextFile } from '../../workspace/text';
import type { Module, Modules } from '../link/modules';
import type { Outcome } from './outcome';
import type { Closure, Lazy, Value } from './values';

const FUEL_PER_CALL = 200;

/** One run of one function. */
export interface Frame {
  fn: FunctionTerm;
  module: Module;
  session: Session;
  /** The run that the function was created in. */
  scope?: Frame;
  /** The call that started this run. */
  caller?: { call: Call; frame: Frame };
  /** Undefined when the caller is not known, which leaves the parameters open. */
  args?: Lazy[];
  self?: Value;
  depth: number;
  values: Map<Term | Variable, Value>;
  outcomes: Map<Call, Outcome>;
  /** Runs of nested functions that stand in when their variables are needed from outside. */
  standIns?: Map<FunctionTerm, Frame>;
}

/** The interpretation of one module. It notes every other module that it looks at, so that its result can be kept. */
export class Session {
  readonly modules: Modules;
  readonly dependencies = new Map<string, Module | undefined>();
  /** Files whose text alone was looked at. */
  readonly glimpsed = new Map<string, TextFile | undefined>();
  /** Counts down with each function evaluated for its result. */
  fuel = 0;
  private readonly frames = new Map<Module, Frame>();

  constructor(modules: Modules) {
    this.modules = modules;
  }

  /** `'package'` for a specifier that leads out of the workspace. */
  import(specifier: string, importer: Module): Module | 'package' | undefined {
    const path = this.modules.layout.resolver.resolve(specifier, importer.facts.file.path);
    if (!path) return 'package';
    const module = this.modules.at(path);
    this.dependencies.set(path, module);
    return module;
  }

  /** False spares parsing a file: for a type, or for one of the hundreds that a barrel fans out to. */
  mayImport(name: string, specifier: string, importer: Module): boolean {
    const path = this.modules.layout.resolver.resolve(specifier, importer.facts.file.path);
    return !path || name === 'default' || this.modules.mayOffer(path, name);
  }

  /** Each call that is walked or described may evaluate so many functions, which bounds the work. */
  refuel(): void {
    this.fuel = FUEL_PER_CALL;
  }

  glimpse(path: string): TextFile | undefined {
    this.glimpsed.set(path, this.modules.textOf(path));
    return this.glimpsed.get(path);
  }

  frameOf(module: Module): Frame {
    let frame = this.frames.get(module);
    if (!frame) {
      frame = { fn: module.facts.body, module, session: this, depth: 0, values: new Map(), outcomes: new Map() };
      this.frames.set(module, frame);
      this.dependencies.set(module.facts.file.path, module);
    }
    return frame;
  }
}

export function enter(closure: Closure, args: Lazy[] | undefined, caller?: Frame['caller']): Frame {
  const { fn, scope, self, boundArgs } = closure;
  return {
    fn,
    module: scope.module,
    session: scope.session,
    scope,
    caller,
    args: boundArgs && args ? [...boundArgs, ...args] : args,
    self,
    depth: (caller?.frame ?? scope).depth + 1,
    values: new Map(),
    outcomes: new Map(),
  };
}

/** The frame itself, then the frames that it is nested in. */
export function* scopesOf(frame: Frame): Generator<Frame> {
  for (let scope: Frame | undefined = frame; scope; scope = scope.scope) yield scope;
}

/** Whether `frame` runs as a part of `outer`. */
export function runsWithin(frame: Frame, outer: Frame): boolean {
  for (let one: Frame | undefined = frame; one; one = one.caller?.frame) if (one === outer) return true;
  return false;
}
