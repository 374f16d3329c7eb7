import type { Write } from '../model/documents';
import type { Collection } from '../model/indexes/collections';
import type { Range } from '../model/indexes/ranges';
import { placeOf, sitesFrom, type Site, type Trace } from '../model/trace/traces';
import type { Transaction } from '../model/transactions/transaction';
import type { RuleId, Severity } from '../workspace/config';
import { groupedBy } from '../workspace/lists';
import { placeKey, type Place } from '../workspace/text';

export interface RuleFinding {
  rule: RuleId;
  severity: Severity;
  place: Place;
  /** Two sentences: what happens and at what load, then what to do. */
  message: string;
  related: Related[];
  /** The call that it is reported on. */
  site?: Site;
  /** Each way that the call is reached. A suppression on all of them suppresses the finding too. */
  routes?: Site[][];
  /** What a fix would work on. */
  traces?: Trace[];
  write?: Write;
  transaction?: Transaction;
  indexed?: Indexed;
}

/** The fields whose indexes are at fault. An empty path is the whole document. */
export interface Indexed {
  collection: Collection;
  fields: string[][];
  ranges: Range[];
}

export interface Related {
  place: Place;
  message: string;
}

export type Wording = Pick<RuleFinding, 'severity' | 'message'> & Partial<Pick<RuleFinding, 'related'>>;

/** One finding for each call among the traces, however many routes reach it. */
export function findingsAt<T extends Trace>(
  rule: RuleId,
  traces: T[],
  word: (traces: [T, ...T[]]) => Wording | undefined,
  siteOf: (trace: T) => Site = (trace) => trace.site,
): RuleFinding[] {
  return groupedBy(traces, (trace) => siteOf(trace).call).flatMap((own) => {
    const site = siteOf(own[0]!);
    const wording = word(own as [T, ...T[]]);
    const routes = own.map((trace) => sitesFrom(trace, 0));
    return wording
      ? [
          {
            rule,
            place: placeOf(site),
            site,
            routes,
            traces: own,
            ...wording,
            related: distinctPlaces(wording.related ?? []),
          },
        ]
      : [];
  });
}

export function relatedAt(site: Site, message: string): Related {
  return { place: placeOf(site), message };
}

export function enclosingTransactions(traces: Trace[]): Related[] {
  return traces.flatMap(({ transaction }) => (transaction ? [relatedAt(transaction, 'The transaction')] : []));
}

export function distinctPlaces(related: Related[]): Related[] {
  return [...new Map(related.map((one) => [placeKey(one.place), one])).values()];
}
