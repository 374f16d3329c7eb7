import type { Call, Entry as ObjectEntry, FileFacts, FunctionTerm, Term } from '../../facts/terms';
import type { Place, Span } from '../../workspace/text';
import type { Change, How, Pace, Shape } from '../interpret/outcome';
import type { Writer } from '../interpret/values';
import type { ReadMode, Sdk, TransformName, WriteOp } from '../sdk';
import type { Access } from './access';
import type { Query } from './describe-query';
import type { FieldTraits, OpenKey } from './field-traits';
import type { Rising } from './rising';
import type { InPlace, Needed, Verdict } from '../transactions/verdict';

/** One call to Firestore, reached by one route. Traces are plain data: all evaluation is behind them. */
export type Trace = WriteTrace | ReadTrace | TransactionTrace | CommitTrace | OutsideTrace;

export interface Site {
  facts: FileFacts;
  call: Call;
}

interface TraceBase {
  site: Site;
  route: Route;
  sdk: Sdk | undefined;
  /** The specifier that the SDK was imported by. */
  sdkModule: string | undefined;
  transaction?: InTransaction;
}

/** The `runTransaction` whose callback a call runs in. */
export interface InTransaction extends Site {
  /** From the call in the callback down to the trace's own. */
  calls: Site[];
  /** The last of them in code that has the transaction at hand. */
  leftAt: Site;
  isReadOnly: boolean;
}

export interface CommitTrace extends TraceBase {
  kind: 'commit';
  fanOut?: FanOut;
}

/** A call to a service other than Firestore. Only those in transactions are traced. */
export interface OutsideTrace extends TraceBase {
  kind: 'outside';
  service: string;
}

/** A loop that starts all its passes at once. */
export interface FanOut {
  place: Place;
  /** What it runs over. A filtered query finds the documents of one kind; a narrow one, those of one parent or one key. */
  source: 'query' | 'filtered query' | 'narrow query' | 'download' | 'argument' | 'count';
}

export interface WriteTrace extends TraceBase {
  kind: 'write';
  op: WriteOp;
  path: Path;
  payload: Payload;
  /** For a value that is written back outside a transaction: whether a transform would do the same. */
  inPlace?: InPlace | Needed;
  through?: Writer['type'];
  /** The loops that write the same document again. */
  repeats: Repeat[];
  /** Its entry point has further routes like this one, which were not followed. */
  hasMoreRoutes: boolean;
  /** It fails if the document has changed since it was read. */
  hasPrecondition: boolean;
  isInLoop: boolean;
  /** In a generic wrapper, the call that settles its collection. */
  anchor?: Site;
  fanOut?: FanOut;
}

export interface ReadTrace extends TraceBase {
  kind: 'read';
  mode: ReadMode;
  /** For a query, the path of any one of its results. */
  path: Path;
  query?: Query;
  shape: Shape;
  /** Where the documents arrive: the call itself, or its callbacks' parameters. Undefined if a callback is not in view. */
  arrivals: { facts: FileFacts; term: Term }[] | undefined;
  on?: readonly Change[];
  through?: Writer['type'];
}

export interface TransactionTrace extends TraceBase {
  kind: 'transaction';
  verdict: Verdict;
}

export interface Route {
  /** From the function that the walk began in, to the one that holds the call. */
  hops: Hop[];
  entry: Entry;
}

export interface Hop {
  fn: FunctionTerm;
  facts: FileFacts;
  /** Undefined for a function whose caller is not known. */
  via?: Site;
  /** A function that a framework finds by itself is an `entry` with no `via`. */
  kind: How['kind'] | 'uncalled';
}

export interface Entry {
  /** The hop that the entry point starts. */
  index: number;
  /** False if it is only taken to be an entry point, for want of a caller. */
  isKnown: boolean;
  label: string;
  place: Place;
  pace: Pace;
  /** The documents whose changes start a trigger or a listener. */
  watches?: Path;
  /** For a listener to a query, whether it has no filter. */
  watchesAll?: boolean;
  /** A throttle or a debounce on the way. */
  cap?: { seconds: number; place: Place };
  access: Access;
  guard?: Guard;
}

/** The tests on the way to a call. */
export interface Guard {
  /** Of a document's state before against after, of stored data, or of anything else. */
  kind: 'changed' | 'stored' | 'other';
  place: Place;
  fields: string[];
  /** Nothing counts but those fields, or with none all fields, of the document that a trigger or a listener is given. */
  isOnFieldsAlone: boolean;
}

export interface Repeat {
  count: number | undefined;
  place: Place;
}

export interface Path {
  database: string | undefined;
  segments: Segment[];
  /** Why the segments are not the whole path. */
  unknown?: string;
  hasConverter?: boolean;
}

export interface Segment {
  /** As shown: `posts`, `{postId}`, `p_{n}`. */
  text: string;
  kind: SegmentKind;
  /** The values in it, for telling whether a trigger reuses a key. */
  ids: string[];
  /** It is a constant whose value is not in view, so its name stands for it. */
  isSetting?: boolean;
  rises?: Rising;
  /** For a shard, how many there are, if that is known. */
  shards?: number;
  /** The literal that gives that number. */
  shardsWritten?: { facts: FileFacts; term: Term };
  /** For the result of a query, the fields that it was looked up by. */
  foundBy?: string[];
  /** In a trigger, the field of the changed document that it is taken from. */
  fromField?: string;
  /** For an actor that is known only by a name, that name. */
  byName?: string;
}

export type SegmentKind =
  | 'constant'
  /** Variable, but the same for all users, such as today's date. */
  | 'common'
  /** The acting user's ID. */
  | 'actor'
  /** Generated for this write. */
  | 'new'
  /** Generated once by a client and then kept. */
  | 'own'
  | 'shard'
  | 'variable';

export interface Payload {
  fields: Field[];
  /** Some fields are not in view. */
  isOpen: boolean;
  merges: boolean;
}

export interface Field {
  /** A part that is not constant is `{}`. */
  path: string[];
  /** What is replaced whole when the field is written: the field itself, or a map around it. */
  replaces: string[];
  transform?: TransformName;
  /** It is an increment by a constant, so it counts events. */
  isTally: boolean;
  /** It is a transform whichever way the code goes. */
  isAlwaysTransform: boolean;
  source?: { facts: FileFacts; entry: ObjectEntry };
  /** Every write stores the same value. */
  isConstant: boolean;
  carriesActor: boolean;
  /** An array edit that adds or removes something that a person says or gives, such as a comment. */
  carriesContent: boolean;
  rises?: Rising;
  traits: FieldTraits;
  /** What the first `{}` of its path is, if that is one of a set of keys that grows with the data. */
  openKey?: OpenKey;
  /** The value is computed from what this field held. */
  rewrites?: Rewrite;
}

export interface Rewrite {
  kind: 'number' | 'array' | 'map';
  /** It adds or subtracts, as opposed to scaling or reshaping. */
  isSum: boolean;
  /** `isEarlier`: it was made before this run began, and its result kept. */
  read?: Site & { mode: ReadMode; isEarlier: boolean };
  isTransactional: boolean;
}

/** By increment(), or by reading the number and writing it back. */
export function addsToNumber(field: Field): boolean {
  return field.transform === 'increment' || field.rewrites?.kind === 'number';
}

export function editsArray(field: Field): boolean {
  return !!field.transform?.startsWith('array') || field.rewrites?.kind === 'array';
}

export function placeOf({ facts, call }: Site): Place {
  return facts.file.place(call.nameSpan);
}

export function keyOf(facts: FileFacts, span: Span): string {
  return `${facts.file.path}@${span.start}-${span.end}`;
}

export function siteKey({ facts, call }: Site): string {
  return keyOf(facts, call);
}

/** The calls from a hop's function down to the trace's own. */
export function sitesFrom(trace: Trace, hopIndex: number): Site[] {
  const vias = trace.route.hops.slice(hopIndex + 1).map((hop) => hop.via);
  return [...vias.filter((via) => !!via), trace.site];
}

/** Whether a write leaves nothing of what the document held. */
export function replacesDocument({ op, payload }: WriteTrace): boolean {
  return op !== 'update' && !payload.merges;
}

/** Whether a write may change one of these top-level fields. A computed name may be any. */
export function mayWriteField(write: WriteTrace, names: string[]): boolean {
  const { isOpen, fields } = write.payload;
  const mayBeSame = (a: string, b: string): boolean => a === b || a.includes('{}') || b.includes('{}');
  return (
    replacesDocument(write) || isOpen || fields.some(({ path }) => names.some((name) => mayBeSame(path[0] ?? '', name)))
  );
}
