import type { Document, Write } from '../model/documents';
import { counted, rateText, shardsNeeded, type Factor } from '../model/rates/factors';
import type { Flow } from '../model/rates/flows';
import { isOccasional } from '../model/rates/triggers';
import { collectionText, documentText } from '../model/trace/paths';
import { placeOf } from '../model/trace/traces';
import type { Transaction } from '../model/transactions/transaction';
import { MAX_OTHER_WRITERS } from '../rules/overload';
import type { Place } from '../workspace/text';
import { remedySections } from './remedies';
import { contentionText, errorsText, estimatesOf, loadText } from './wording';

/** The derivation behind a lens. All of it is plain text. */
export interface Explanation {
  title: string;
  sections: Section[];
}

export interface Section {
  heading: string;
  lines: { text: string; place?: Place }[];
}

const MAX_FLOWS = 6;

/** A generic wrapper has one write for each path. */
export function explainWrites(title: string, writes: Write[]): Explanation {
  return { title, sections: writes.flatMap(sectionsOf) };
}

export function explainTransaction(title: string, { reads, writes, contention, verdict }: Transaction): Explanation {
  const lines: Section['lines'] = [
    ...reads.map((read) => ({
      text: `Reads ${read.query ? `a query on ${collectionText(read.path)}` : documentText(read.path)}`,
      place: placeOf(read.site),
    })),
    ...writes.map((write) => ({
      text: `Writes ${documentText(write.path)}: ${write.document ? loadText(write.document) : 'a new document'}`,
      place: write.place,
    })),
    {
      text:
        verdict.kind === 'needed'
          ? `Not an increment(): ${verdict.reason}`
          : 'It only adds, so increment() would do the same.',
    },
  ];
  const sections: Section[] = [{ heading: 'The transaction', lines }];
  if (contention) {
    const { mode, seconds } = contention;
    const formula =
      mode === 'optimistic'
        ? 'It is optimistic: an attempt is retried if the document changes meanwhile, with a chance of 1 − e^(−rate × T).'
        : 'It locks what it reads: the load is rate × T, and near 100% writers queue and time out.';
    sections.push({
      heading: `Contention: ${contentionText(contention)}`,
      lines: [{ text: formula }, { text: `T = ${seconds} s for one attempt (assumed)` }],
    });
  }
  return { title, sections: [...sections, ...writes.slice(0, 1).flatMap(sectionsOf)] };
}

function sectionsOf(write: Write): Section[] {
  const { flows, document } = write;
  const hidden = flows.length - MAX_FLOWS;
  return [
    ...measuredSection(write),
    ...estimatesOf(flows).slice(0, MAX_FLOWS).map(flowSection),
    ...(hidden > 0
      ? [
          {
            heading: `And ${counted(hidden, 'smaller source')}`,
            lines: flows
              .slice(MAX_FLOWS)
              .map(({ linked: { trace } }) => ({ text: trace.route.entry.label, place: trace.route.entry.place })),
          },
        ]
      : []),
    ...(document ? documentSections(document, write) : []),
    ...remedySections(write),
  ];
}

function measuredSection({ flows }: Write): Section[] {
  const flow = flows.find((one) => one.measured);
  if (!flow) return [];
  const { date, measurement } = flow.measured!;
  const { path, documentRate, collectionRate, writes, errors } = measurement;
  const lines = [
    `${rateText(documentRate)} on the busiest document and ${rateText(collectionRate)} on all, in the busiest minute`,
    [`${counted(writes, 'write')} in the log`, ...errorsText(errors)].join(', '),
    'The log does not say which call wrote, so the rate is divided among the writers as their estimates are.',
    'It holds for the traffic and the code of that day, so measure again after a fix. The estimate follows.',
  ];
  return [{ heading: `Measured on ${path}, up to ${date}`, lines: lines.map((text) => ({ text })) }];
}

function flowSection({ linked, factors, sharing, rate, total, basis }: Flow): Section {
  const { trace, directive, sites } = linked;
  const { entry } = trace.route;
  const isFresh = sharing.kind === 'fresh';
  const load = loadText({
    rate: isFresh ? total : rate,
    basis,
    isLowerBound: factors.some((factor) => factor.isLowerBound),
  });
  const source = directive ? 'a directive' : entry.label;
  const start =
    !entry.isKnown && entry.pace.kind === 'action'
      ? 'No caller is in view, so it is counted like a click'
      : `Started by ${entry.label}`;
  return {
    heading: `From ${source}: ${load} on ${isFresh ? collectionText(trace.path) : documentText(trace.path)} (${basis})`,
    lines: [
      ...(directive ? [] : [{ text: start, place: entry.place }]),
      ...sites
        .slice(0, -1)
        .flatMap((site) => (site.call.name ? [{ text: `through ${site.call.name}()`, place: placeOf(site) }] : [])),
      ...(entry.guard && !directive && isOccasional(trace)
        ? [{ text: 'It runs only when a field changes, so it is counted like a click', place: entry.guard.place }]
        : []),
      { text: `Sharing is ${sharing.kind}: ${sharing.why}`, place: sharing.place },
      ...factorLines(factors),
    ],
  };
}

export function factorLines(factors: Factor[]): Section['lines'] {
  return factors.map((factor, index) => ({
    text: `${index ? '× ' : ''}${factor.text}${sourceOf(factor)}`,
    place: factor.place,
  }));
}

function sourceOf({ basis, key }: Factor): string {
  if (!basis || basis === 'unknown') return '';
  return basis === 'assumed' && key ? ` (assumed; set ${key} in firebreak.json)` : ` (${basis})`;
}

function documentSections(document: Document, write: Write): Section[] {
  const { rate, budget, basis, breakEvenUsers, isHot, writes } = document;
  const others = writes.filter((other) => !other.flows.some((flow) => write.flows.includes(flow)));
  const lines: Section['lines'] = [
    {
      text: `Budget: ${rateText(budget)}. This is a planning figure, not a limit that Firestore enforces.`,
      place: write.flows[0]!.config.placeOf('budgets', 'document'),
    },
    { text: breakEvenText(breakEvenUsers, rate) },
    ...(isHot && write.sharing.kind !== 'sharded'
      ? [{ text: `Spreading it over ${shardsNeeded(rate!, budget)} documents would clear the budget.` }]
      : []),
  ];
  const writers: Section['lines'] = others
    .toSorted((a, b) => (b.rate ?? -1) - (a.rate ?? -1))
    .slice(0, MAX_OTHER_WRITERS)
    .map((other) => ({ text: `${other.op}: ${loadText(other)} (${other.basis})`, place: other.place }));
  if (others.length > writers.length)
    writers.push({ text: `And ${counted(others.length - writers.length, 'more writer')}.` });
  return [
    {
      heading: `The busiest document of ${documentText(write.path)}: ${loadText(document)} from all writers (${basis})`,
      lines,
    },
    ...(writers.length ? [{ heading: 'Its other writers', lines: writers }] : []),
  ];
}

export function breakEvenText(users: number | undefined, rate: number | undefined): string {
  if (rate === undefined) return 'Put // firebreak-rate 5/s above the write to declare its rate.';
  if (users === undefined) return 'Break-even: none. The rate does not depend on the number of users.';
  return users
    ? `Break-even: it reaches the budget at ${counted(users, 'active user')}.`
    : 'Break-even: it is over budget with any number of users.';
}
