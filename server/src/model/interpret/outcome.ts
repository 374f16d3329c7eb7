import type { Call, Term } from '../../facts/terms';
import type { ReadMode, WriteOp } from '../sdk';
import type { Frame } from './frame';
import type { Closure, Database, Lazy, Reference, Value, Writer } from './values';

/** A call, as one frame sees it. */
export interface Invocation {
  call: Call;
  frame: Frame;
  args: Lazy[];
  /** The terms behind `args`, where each has one. */
  terms: Term[];
}

/** What a call gives, what it does to Firestore, and which functions of the workspace it runs. */
export interface Outcome {
  value: Lazy;
  effects?: Effect[];
  runs?: Lazy<Run[]>;
}

export type Effect = WriteEffect | ReadEffect | TransactionEffect | CommitEffect | OutsideEffect;

export interface WriteEffect {
  kind: 'write';
  op: WriteOp;
  target: Reference;
  /** The arguments after the reference. */
  args: Lazy[];
  terms: Term[];
  through?: Writer;
}

export interface ReadEffect {
  kind: 'read';
  mode: ReadMode;
  target: Reference;
  through?: Writer;
  /** What the call gives, or hands to its callbacks. */
  shape: Shape;
  callbacks?: Lazy<Run[]>;
  /** For a trigger, the changes that start it. */
  on?: readonly Change[];
}

/** The forms in which documents reach code. `records` is a list of documents' data. */
export type Shape = 'event' | 'change' | 'results' | 'snapshots' | 'snapshot' | 'records' | 'data' | 'other';

export interface TransactionEffect {
  kind: 'transaction';
  database: Database;
  writer: Writer;
}

export interface CommitEffect {
  kind: 'commit';
  database: Database;
}

/** A call that reaches outside the process, or waits. */
export interface OutsideEffect {
  kind: 'outside';
  /** The package, or the global. */
  service: string;
}

export interface Run {
  frame: Frame;
  closure: Closure;
  how: How;
}

export type How =
  | { kind: 'call' }
  /** Handed to a library that is not known, which may call it at any time. */
  | { kind: 'callback' }
  | { kind: 'each'; list: Value; isPaced?: boolean }
  | { kind: 'delay'; seconds: number | undefined }
  | { kind: 'transaction'; writer: Writer }
  | { kind: 'entry'; label: string; pace: Pace; watches?: Reference };

/** How often an entry point runs. */
export type Pace =
  /** `isOfAccount`: an account is made or deleted. */
  | { kind: 'action' | 'view' | 'input' | 'script'; isOfAccount?: boolean }
  /** A timer runs for each user on a client, and once for the app on a server. */
  | { kind: 'timer' | 'schedule' | 'queue'; seconds: number | undefined }
  | { kind: 'trigger' | 'listener'; on: readonly Change[] };

export type Change = 'create' | 'update' | 'delete';
export const ANY_CHANGE: readonly Change[] = ['create', 'update', 'delete'];

export function isTriggeredOnlyBy(change: Change, pace: Pace): boolean {
  return pace.kind === 'trigger' && pace.on.every((one) => one === change);
}

export function gives(value: Value): Outcome {
  return { value: () => value };
}
