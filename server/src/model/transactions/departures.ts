import { areExclusive, enclosuresOf } from '../../facts/navigate';
import type { Call } from '../../facts/terms';
import { append } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import { usesOf } from '../document-uses';
import { LOGGING_CALLS } from '../known-names';
import { lookUpIn, type LookUp } from '../look-up';
import type { Model } from '../model';
import { hasKnownCollections, isSamePath, mayOverlap } from '../trace/paths';
import { addsToNumber, siteKey, type Field, type ReadTrace, type Trace, type WriteTrace } from '../trace/traces';

/** A call in a transaction's callback that does something without the transaction. */
interface Departure {
  /** An escape is Firestore work that belongs in the transaction; a side effect is work that belongs after it. */
  kind: 'escape' | 'side-effect';
  /** What the call leads to, the most telling first. */
  traces: Trace[];
}

const departuresOf = memoized(findDepartures);

export function departingTraces(model: Model, kind: Departure['kind']): Trace[] {
  return departuresOf(model).flatMap((departure) => (departure.kind === kind ? departure.traces : []));
}

function findDepartures(model: Model): Departure[] {
  const { writeTraces, reads, commits, outsideCalls, transactions } = model;
  const direct = [...writeTraces, ...reads].filter((trace) => !trace.through);
  const nested = transactions.flatMap((transaction) => transaction.traces);
  const byCall = new Map<Call, Trace[]>();
  for (const trace of [...outsideCalls, ...direct, ...commits, ...nested]) {
    if (trace.transaction) append(byCall, trace.transaction.leftAt.call, trace);
  }
  const departures = [...byCall].flatMap(([call, traces]) => classify(call, traces, lookUpIn(model)));
  // A helper with a side effect that the callback calls again and again is one fault.
  const reported = new Set<string>();
  return departures.filter(({ kind, traces: [first] }) => {
    const { site, transaction } = first!;
    const key = `${siteKey(transaction!)} ${siteKey(site)} ${transaction!.leftAt.call.name}`;
    const isRepeat = kind === 'side-effect' && reported.has(key);
    reported.add(key);
    return !isRepeat;
  });
}

/** The writes that a transaction makes to a document which it reads without the transaction. */
export function writesAfterEscape(read: Trace, lookUp: LookUp): WriteTrace[] {
  if (read.kind !== 'read' || !hasKnownCollections(read.path)) return [];
  const { writes } = lookUp.besideInTransaction(read);
  return writes.filter(
    ({ through, path }) => through !== 'batch' && hasKnownCollections(path) && mayOverlap(path, read.path),
  );
}

function classify(call: Call, traces: Trace[], lookUp: LookUp): Departure[] {
  if (LOGGING_CALLS.has(call.name ?? '') && traces.every((trace) => trace.kind === 'outside')) return [];
  const isInHelper = traces.every((trace) => trace.site.call !== call);
  // A helper that makes new documents, such as notifications, makes them again on every retry.
  const repeats = (trace: Trace): boolean =>
    trace.kind === 'outside' || (isInHelper && trace.kind === 'write' && trace.path.segments.at(-1)?.kind === 'new');
  if (traces.some(repeats) && isOnPathWithoutWrites(traces[0]!, lookUp)) return [];
  if (traces.some(repeats))
    return [
      { kind: 'side-effect', traces: traces.filter(repeats).sort((a, b) => Number(isWait(a)) - Number(isWait(b))) },
    ];

  const matters = (trace: Trace): boolean => {
    if (trace.kind !== 'read') return true;
    if (trace.mode === 'listen' || trace.mode === 'trigger') return false;
    // A client's transaction cannot run a query, so one that only finds the documents to read or delete is as it must be.
    if (trace.query && (trace.sdk?.side === 'client' || trace.mode === 'aggregate'))
      return writesAfterEscape(trace, lookUp).some(({ op }) => op !== 'delete') && !isReadAgain(trace, lookUp);
    // No transaction can list references.
    if (trace.site.call.name === 'listDocuments' || isAlsoReadThrough(trace, lookUp)) return false;
    if (writesAfterEscape(trace, lookUp).length) return true;
    const writes = lookUp.writesTo(trace.path);
    return !(isInHelper ? isLookUp(trace, writes) : isOfSettings(trace, writes));
  };
  const escaping = traces.filter(matters);
  return escaping.length ? [{ kind: 'escape', traces: escaping }] : [];
}

/** Helpers mostly fetch context, such as a role or a profile. A count or a running total is another matter. */
function isLookUp(read: ReadTrace, writes: WriteTrace[]): boolean {
  const uses = usesOf(read, { throughCallers: true });
  const isTotal = (field: Field): boolean =>
    addsToNumber(field) && uses.some(({ steps }) => steps[0]?.name === field.path[0]);
  const isKnown =
    writes.length > 0 || !!read.path.unknown || read.path.segments.every(({ kind }) => kind === 'constant');
  return (
    isKnown &&
    read.mode !== 'aggregate' &&
    !uses.some(({ kind }) => kind === 'size') &&
    !writes.some(({ payload }) => payload.fields.some(isTotal))
  );
}

/** The workspace saves these documents, but never changes in place what this read takes from them. */
function isOfSettings(read: ReadTrace, writes: WriteTrace[]): boolean {
  if (read.query?.clauses.length || read.path.unknown) return false;
  const used = usesOf(read).map(({ steps }) => steps[0]?.name);
  const changesInPlace = ({ op, payload }: WriteTrace): boolean =>
    payload.fields.some(
      (field) =>
        addsToNumber(field) ||
        ((op === 'update' || payload.merges || field.rewrites) && field.path.length && used.includes(field.path[0])),
    );
  return writes.some(({ op }) => op !== 'update' && op !== 'delete') && !writes.some(changesInPlace);
}

/** A server does not retry a transaction that gives up before any write, and has no commit left to fail. */
function isOnPathWithoutWrites(trace: Trace, lookUp: LookUp): boolean {
  const { call } = trace.transaction!.leftAt;
  if (!enclosuresOf(call).some((one) => one.kind === 'branch' && one.exit)) return false;
  const { writes } = lookUp.besideInTransaction(trace);
  const isElsewhere = (write: WriteTrace): boolean =>
    write.sdk?.side === 'server' &&
    write.transaction!.calls.some((site) => site.call.owner === call.owner && areExclusive(site.call, call));
  return writes.length > 0 && writes.every(isElsewhere);
}

/** The transaction has read the same document by then, so it is protected after all. */
function isAlsoReadThrough(read: ReadTrace, lookUp: LookUp): boolean {
  const startOf = ({ transaction }: ReadTrace): number => transaction!.calls[0]!.call.start;
  const protects = (other: ReadTrace): boolean =>
    !!other.through && startOf(other) < startOf(read) && isSamePath(other.path, read.path);
  return !read.query && !read.path.unknown && lookUp.besideInTransaction(read).reads.some(protects);
}

function isReadAgain(read: ReadTrace, lookUp: LookUp): boolean {
  return lookUp.besideInTransaction(read).reads.some((other) => other.through && mayOverlap(other.path, read.path));
}

function isWait(trace: Trace): boolean {
  return trace.kind === 'outside' && trace.service === 'setTimeout';
}
