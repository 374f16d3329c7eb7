import { loadOf, type Document, type Write } from '../model/documents';
import { dollarText, remediesFor, type Remedy } from '../model/rates/costs';
import { rateText, shardsNeeded } from '../model/rates/factors';
import type { Flow } from '../model/rates/flows';
import { addsToNumber } from '../model/trace/traces';
import { memoized } from '../workspace/memo';
import type { Section } from './explanation';

const COMPACT = { notation: 'compact', maximumSignificantDigits: 3 } as const;
/** Made on first use, and once: that takes far longer than formatting. */
let compact: Intl.NumberFormat | undefined;

/** For a hot counter, its three remedies side by side. */
export function remedySections({ document, sharing, flows }: Write): Section[] {
  if (!document?.isHot || sharing.kind === 'sharded' || sharing.kind === 'single' || !flows.some(adds)) return [];
  const increments = incrementsOf(document).rate;
  if (!increments) return [];

  const { config, linked } = flows[0]!;
  const { activeUsers, viewsPerMinute, hottestShare } = config.traffic;
  const share = sharing.kind === 'shared' ? (sharing.hottestShare?.value ?? hottestShare) : 1;
  const reads = (activeUsers * viewsPerMinute * share) / 60;
  const { budget } = document;
  const canSum = !!linked.trace.sdk?.aggregate;
  const { now, shards, aggregation, buffer } = remediesFor({
    increments,
    reads,
    budget,
    canSum,
    prices: config.prices,
  });
  return [
    {
      heading: 'Remedies for the busiest counter, if this traffic holds for 30 days',
      lines: [
        { text: row('As it is', now) },
        {
          text: row(`${shardsNeeded(increments, budget)} shards, read ${canSum ? 'with sum()' : 'one by one'}`, shards),
        },
        { text: row('No counter: a document for each event, and count()', aggregation) },
        { text: row('Buffered events with a roll-up (servers only)', buffer) },
        {
          text: `Each view is taken to read the counter once: ${Number(reads.toPrecision(3))} reads/s. Deletes are priced as writes.`,
        },
      ],
    },
  ];
}

const incrementsOf = memoized(({ writes }: Document) => loadOf(writes.flatMap(({ flows }) => flows).filter(adds)));

function adds({ linked }: Flow): boolean {
  return linked.trace.payload.fields.some(addsToNumber);
}

function row(name: string, { rate, staleSeconds, reads, writes, dollars }: Remedy): string {
  const amount = (count: number): string => (compact ??= new Intl.NumberFormat('en', COMPACT)).format(count);
  const load = rate === undefined ? 'no shared document' : `${rateText(rate)} on a document`;
  const staleness = staleSeconds ? `up to ${staleSeconds} s late` : 'exact';
  return `${name}: ${[load, staleness, `${amount(reads)} reads`, `${amount(writes)} writes`, dollarText(dollars)].join(' · ')}`;
}
