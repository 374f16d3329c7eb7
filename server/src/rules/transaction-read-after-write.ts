import { haveOppositeTests } from '../facts/conditions';
import { areExclusive, contains, enclosuresOf, exitAfter, loopsAround, methodCallOn } from '../facts/navigate';
import type { Call } from '../facts/terms';
import type { Model } from '../model/model';
import type { InTransaction, ReadTrace, Site, WriteTrace } from '../model/trace/traces';
import { cached, mapIn, memoized } from '../workspace/memo';
import { enclosingTransactions, findingsAt, relatedAt, type RuleFinding } from './finding';

export function transactionReadAfterWrite({ reads, writeTraces }: Model): RuleFinding[] {
  // Routes from different entry points are one and the same from the callback down.
  const writesIn = new Map<Call, Map<string, WriteTrace>>();
  for (const write of writeTraces)
    if (write.transaction && write.through === 'transaction')
      mapIn(writesIn, write.transaction.call).set(wayOf(write.transaction), write);
  const found = new Map<Call, Map<string, WriteTrace | undefined>>();
  const writeBefore = ({ transaction }: ReadTrace): WriteTrace | undefined =>
    transaction &&
    cached(mapIn(found, transaction.call), wayOf(transaction), () =>
      [...mapIn(writesIn, transaction.call).values()].find((write) =>
        precedes(write.transaction!.calls, transaction.calls),
      ),
    );

  const late = reads.filter((read) => read.through === 'transaction' && writeBefore(read));
  return findingsAt('transaction-read-after-write', late, (traces) => {
    const write = writeBefore(traces[0])!;
    const isCertain = !dependsOnAnotherCondition(write.transaction!.calls, traces[0].transaction!.calls);
    return {
      severity: isCertain ? 'error' : 'warning',
      message: `This read ${isCertain ? 'comes' : 'can come'} after a write in the same transaction, and Firestore throws when that happens. Do all the reads first, then the writes.`,
      related: [...enclosingTransactions(traces), relatedAt(write.site, 'The earlier write')],
    };
  });
}

const wayOf = memoized(({ calls }: InTransaction) => calls.map(({ call }) => call.end).join());

/** In `if (a) write; if (b) read`, the two may never run together. */
function dependsOnAnotherCondition(write: Site[], read: Site[]): boolean {
  const parting = partingOf(write, read);
  const [written, later] = [write, read].map((sites) =>
    enclosuresOf(sites[parting]!.call).filter((one) => one.kind === 'branch' && one.decision.form !== 'try'),
  );
  return written!.some((one) => !later!.includes(one)) && later!.some((one) => !written!.includes(one));
}

/** Both routes start in the callback. They are compared in the last function that they share. */
function precedes(write: Site[], read: Site[]): boolean {
  const parting = partingOf(write, read);
  const [written, later] = [write[parting]?.call, read[parting]?.call];
  if (!written || !later || written.owner !== later.owner) return false;

  // A helper that is not waited for may still be at its own reads.
  const isDone = (call: Call, depth: number): boolean =>
    isWaitedFor(call) ||
    (later.name === 'then' && contains(later.callee, call)) ||
    write.slice(depth + 1).every(({ call: inner }) => !inner.owner.isAsync && inner.owner.parent?.kind !== 'call') ||
    isSynchronousEach(call);
  if (!isDone(written, parting)) return false;
  if (
    written.end <= later.end &&
    !areExclusive(written, later) &&
    !haveOppositeTests(written, later) &&
    !leavesBefore(written, later) &&
    !decidesWhether(written, later)
  )
    return true;

  const isRepeated = (call: Call, other: Call): boolean =>
    loopsAround(call).some((loop) => contains(loop, other)) && !exitAfter(call, loopsAround(call).at(-1)!);
  return (
    isRepeated(written, later) ||
    write.slice(0, parting).some(({ call }) => isWaitedFor(call) && isRepeated(call, call))
  );
}

function partingOf(write: Site[], read: Site[]): number {
  return write.findIndex((site, index) => site.call !== read[index]?.call);
}

function isWaitedFor(call: Call): boolean {
  const next = methodCallOn(call);
  return (
    !!call.awaited ||
    (!!next && isWaitedFor(next)) ||
    (call.parent?.kind === 'call' && call.parent.name === 'all' && isWaitedFor(call.parent))
  );
}

function isSynchronousEach({ name, args: [callback] }: Call): boolean {
  return (name === 'forEach' || name === 'map') && callback?.kind === 'function' && !callback.isAsync;
}

/** The write is in a branch that ends the function, or that it returns. */
function leavesBefore(written: Call, later: Call): boolean {
  const around = enclosuresOf(later);
  return (
    (written.parent?.kind === 'step' && written.parent.form === 'return') ||
    enclosuresOf(written).some((one) => one.kind === 'branch' && !!one.exit && !around.includes(one))
  );
}

/** In `if (await claim(tx)) return`, the helper may have written only when the read is skipped. */
function decidesWhether(written: Call, later: Call): boolean {
  const results = written.parent?.kind === 'definition' ? (written.parent.variable?.references ?? []) : [written];
  return enclosuresOf(later).some(
    (one) => one.kind === 'branch' && results.some((term) => one.decision.test && contains(one.decision.test, term)),
  );
}
