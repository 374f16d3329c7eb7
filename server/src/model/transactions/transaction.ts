import type { Call } from '../../facts/terms';
import type { Layout } from '../../workspace/layout';
import { append, indexedBy } from '../../workspace/lists';
import { comparePlaces, type Place } from '../../workspace/text';
import type { Write } from '../documents';
import { placeOf, type ReadTrace, type Site, type TransactionTrace } from '../trace/traces';
import type { Verdict } from './verdict';

export interface Transaction {
  site: Site;
  place: Place;
  traces: TransactionTrace[];
  verdict: Verdict;
  reads: ReadTrace[];
  /** The one on the busiest document first. */
  writes: Write[];
  contention: Contention | undefined;
}

export interface Contention {
  /** Optimistic transactions retry when their document changes; locking ones make other writers wait. */
  mode: 'optimistic' | 'locking';
  /** How long one attempt is taken to last. */
  seconds: number;
  /** Optimistic: the chance that one attempt conflicts. Locking: the part of the time that the lock is wanted. */
  value: number;
}

// Two round trips: from a phone, or within a data centre.
const ATTEMPT_SECONDS = { client: 0.2, server: 0.05 };

export function groupTransactions(
  traces: TransactionTrace[],
  reads: ReadTrace[],
  writes: Write[],
  layout: Layout,
): Transaction[] {
  const bySite = indexedBy(traces, ({ site }) => site.call);
  const readsIn = new Map<Call, ReadTrace[]>();
  const writesIn = new Map<Call, Write[]>();
  for (const read of reads) if (read.transaction && read.through) append(readsIn, read.transaction.call, read);
  for (const write of writes) if (!write.isEcho) for (const key of transactionsOf(write)) append(writesIn, key, write);

  const transactions = [...bySite].map(([key, own]): Transaction => {
    const { site, sdk, verdict } = own[0]!;
    const itsWrites = (writesIn.get(key) ?? []).sort((a, b) => (b.document?.rate ?? -1) - (a.document?.rate ?? -1));
    const itsReads = [...new Map(readsIn.get(key)?.map((read) => [read.site.call, read])).values()];
    const [database] = layout.databasesFor(site.facts.file.path, itsWrites[0]?.path.database);
    const edition = layout.isEnterprise(site.facts.file.path, database) ? 'enterprise' : 'standard';
    const rate = itsWrites[0]?.document?.rate;
    return {
      site,
      place: placeOf(site),
      traces: own,
      // It can go only if no caller needs it.
      verdict: own.find((trace) => trace.verdict.kind === 'needed')?.verdict ?? verdict,
      reads: itsReads,
      writes: itsWrites,
      contention: sdk && rate !== undefined && itsReads.length ? contentionOf(rate, sdk.side, edition) : undefined,
    };
  });
  return transactions.sort((a, b) => comparePlaces(a.place, b.place));
}

/** The transactions that a write is made through. */
function transactionsOf({ flows }: Write): Set<Call> {
  const calls = new Set<Call>();
  for (const { linked } of flows) {
    const { transaction, through } = linked.trace;
    if (transaction && through === 'transaction') calls.add(transaction.call);
  }
  return calls;
}

function contentionOf(rate: number, side: 'client' | 'server', edition: string): Contention {
  const seconds = ATTEMPT_SECONDS[side];
  return side === 'server' && edition === 'standard'
    ? { mode: 'locking', seconds, value: rate * seconds }
    : { mode: 'optimistic', seconds, value: 1 - Math.exp(-rate * seconds) };
}
