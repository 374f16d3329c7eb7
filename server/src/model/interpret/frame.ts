import type { Call, FunctionTerm, Term, Variable } from '../../facts/terms';
import type { Module } from '../link/modules';
import type { Outcome } from './outcome';
import type { Session } from './session';
import type { Closure, Lazy, Opaque, Value } from './values';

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
  /** What `this` is where `self` does not say. */
  unknownSelf?: Opaque;
  depth: number;
  values: Map<Term | Variable, Value>;
  outcomes: Map<Call, Outcome>;
  /** Runs of nested functions that stand in when their variables are needed from outside. */
  standIns?: Map<FunctionTerm, Frame>;
  /** In a module's own frame, the runs of its functions whose callers are left open. */
  openRuns?: Map<FunctionTerm, Frame>;
  /** For each parameter that was given something of Firestore's, the terms that depend on it. */
  carried?: Set<Term>[];
  fingerprint?: string;
}

export function topFrame(module: Module, session: Session): Frame {
  return frameOf(module.facts.body, module, session, 0);
}

export function enter(
  { fn, scope, self, boundArgs }: Closure,
  args: Lazy[] | undefined,
  caller?: Frame['caller'],
): Frame {
  const frame = frameOf(fn, scope.module, scope.session, (caller?.frame ?? scope).depth + 1);
  frame.scope = scope;
  frame.caller = caller;
  frame.args = boundArgs && args ? [...boundArgs, ...args] : args;
  frame.self = self;
  if (!scope.scope) scope.session.noteRun(frame);
  return frame;
}

/** The innermost run that passes a test, among a frame and those that it is nested in. */
export function findScope(frame: Frame, test: (scope: Frame) => boolean): Frame | undefined {
  let scope: Frame | undefined = frame;
  while (scope && !test(scope)) scope = scope.scope;
  return scope;
}

/** Whether `frame` runs as a part of `outer`. */
export function runsWithin(frame: Frame, outer: Frame): boolean {
  for (let one: Frame | undefined = frame; one; one = one.caller?.frame) if (one === outer) return true;
  return false;
}

/** With every field, so that all frames have one shape. */
function frameOf(fn: FunctionTerm, module: Module, session: Session, depth: number): Frame {
  return {
    fn,
    module,
    session,
    scope: undefined,
    caller: undefined,
    args: undefined,
    self: undefined,
    unknownSelf: undefined,
    depth,
    values: new Map(),
    outcomes: new Map(),
    standIns: undefined,
    openRuns: undefined,
    carried: undefined,
    fingerprint: undefined,
  };
}
