import { holdsTransaction } from '../interpret/relevance';
import type { Writer } from '../interpret/values';
import type { InTransaction } from './traces';
import { positionsFrom, siteOf, type Position, type Visit } from './visits';

/** The transaction whose callback a call runs in. What starts later, from an event or an unknown caller, is outside it. */
export function transactionAround(
  visits: Visit[],
  end: Position,
  through: Writer | undefined,
): InTransaction | undefined {
  const index = visits.findLastIndex((visit) => visit.how.kind === 'transaction');
  const { how, via } = visits[index] ?? {};
  if (how?.kind !== 'transaction' || !via) return undefined;
  const isDetached = visits
    .slice(index + 1)
    .some((visit) => visit.how.kind === 'entry' || visit.how.kind === 'uncalled');
  if (isDetached && through?.type !== 'transaction') return undefined;

  const positions = positionsFrom(visits, index, end);
  const holder = positions.findLast(({ frame }) => holdsTransaction(frame, visits[index]!.frame)) ?? positions[0]!;
  return { calls: positions.map(siteOf), leftAt: siteOf(holder), isReadOnly: !!how.writer.isReadOnly, ...siteOf(via) };
}
