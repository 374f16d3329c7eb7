import { loadOf, type Write } from '../model/documents';
import { isStrained, WINDOW_SECONDS, type MeasureResult } from '../model/evidence/measure';
import { counted, isOver, rateText } from '../model/rates/factors';
import { documentText, pathKey } from '../model/trace/paths';
import { MEASURED_FILE, type Measurement } from '../workspace/measured-file';
import type { Analysis } from './analysis';
import type { Explanation, Section } from './explanation';
import { budgetText, errorsText, estimatesOf, loadText, timeText } from './wording';

const MAX_UNSEEN = 10;

/** `analysis` is the one that already holds the measurements. */
export function explainMeasurement({ measurements, seconds, counts }: MeasureResult, analysis: Analysis): Explanation {
  const writes = analysis.writes.filter((write) => !write.isEcho);
  const measured = writes.toSorted((a, b) => (b.rate ?? 0) - (a.rate ?? 0));
  const notes = [
    `The log runs from ${timeText(Date.parse(measurements.from))} to ${timeText(Date.parse(measurements.to))}.`,
    seconds < WINDOW_SECONDS
      ? `The export covers only ${seconds} s, so the rates are means over that. Export a minute or more for sustained rates.`
      : `A rate is the mean of the busiest ${WINDOW_SECONDS} seconds.`,
    ...(counts.duplicates ? [`Left out: ${counted(counts.duplicates, 'repeat')} of an entry.`] : []),
    ...(counts.unnamed ? [`Left out: ${counted(counts.unnamed, 'call')} that named no document.`] : []),
    `Wrote ${MEASURED_FILE.name}. It holds path templates and counts only, so it can be committed.`,
  ];
  const sections: Section[] = [
    { heading: 'Paths that the code writes', lines: measuredLines(measured) },
    {
      heading: 'Hot paths that no code in this workspace writes',
      lines: unexplainedIn(analysis).map((text) => ({ text })),
    },
    { heading: 'Not in the log, so still estimated', lines: unseenLines(writes) },
    { heading: 'Notes', lines: notes.map((text) => ({ text })) },
  ];
  return {
    title: `Measured ${counted(counts.writes, 'write')}`,
    sections: sections.filter(({ lines }) => lines.length),
  };
}

/** The measured paths that are hot, where no write in the code accounts for it. */
export function unexplainedIn({ measurements, writes, config: { budgets } }: Analysis): string[] {
  const claimedBy = (some: Write[]): Set<Measurement | undefined> =>
    new Set(some.flatMap(({ flows }) => flows.map(({ measured }) => measured?.measurement)));
  const [written, rewritten] = [claimedBy(writes), claimedBy(writes.filter(({ document }) => document))];
  return busiestFirst(measurements?.paths ?? []).flatMap((one) => {
    if (!written.has(one)) return isStrained(one, budgets) ? [ratesText(one)] : [];
    const isOnlyCreated = !rewritten.has(one) && isOver(one.documentRate, budgets.document);
    return isOnlyCreated ? [`${ratesText(one)} · the code here only creates these documents`] : [];
  });
}

function measuredLines(writes: Write[]): Section['lines'] {
  const busiestWriter = new Map<Measurement, Write>();
  for (const write of writes.toReversed())
    for (const { measured } of write.flows) if (measured) busiestWriter.set(measured.measurement, write);
  return busiestFirst([...busiestWriter.keys()]).map((measurement) => {
    const { document, place } = busiestWriter.get(measurement)!;
    if (!document) return { text: ratesText(measurement), place };
    const estimate = loadOf(estimatesOf(document.writes.flatMap((write) => write.flows)));
    const verdict = `${budgetText(document)}; estimate ${loadText(estimate)}`;
    return { text: `${document.isHot ? '🔥 ' : ''}${ratesText(measurement)} · ${verdict}`, place };
  });
}

function unseenLines(writes: Write[]): Section['lines'] {
  const seen = new Set(
    writes.flatMap(({ flows, path }) => (flows.some((flow) => flow.measured) ? [pathKey(path)] : [])),
  );
  const unseen = [...new Set(writes.flatMap(({ path }) => (seen.has(pathKey(path)) ? [] : [documentText(path)])))];
  const more = unseen.length > MAX_UNSEEN ? [`and ${unseen.length - MAX_UNSEEN} more`] : [];
  return unseen.length ? [{ text: [...unseen.slice(0, MAX_UNSEEN), ...more].join(', ') }] : [];
}

function busiestFirst(measurements: Measurement[]): Measurement[] {
  return measurements.toSorted((a, b) => b.documentRate - a.documentRate);
}

function ratesText({ path, database, documentRate, collectionRate, errors }: Measurement): string {
  const rates = `${rateText(documentRate)} on the busiest document, ${rateText(collectionRate)} on all`;
  return [`${path}${database ? ` in the database ${database}` : ''}: ${rates}`, ...errorsText(errors)].join(' · ');
}
