import { MIN_ERRORS, MIN_SHARE, type Cause, type Diagnosis, type Sign } from '../model/evidence/diagnose';
import { REQUEST_COUNT } from '../model/evidence/metrics';
import { counted, rateText } from '../model/rates/factors';
import type { RuleId } from '../workspace/config';
import { withoutBaseline, worstFirst, type Analysis } from './analysis';
import type { Explanation, Section } from './explanation';
import { countFilesWithGaps } from './gaps';
import { percentText, timeText } from './wording';

interface Reading {
  /** Undefined where the data cannot decide. */
  ceiling?: string;
  meaning: string;
  rules: RuleId[];
  next: string[];
}

const MAX_FINDINGS = 10;
const DOCUMENT_RULES: RuleId[] = [
  'hot-document',
  'transaction-to-increment',
  'transaction-broad-read',
  'transaction-side-effect',
  'trigger-loop',
];
const RANGE_RULES: RuleId[] = ['hot-index-range', 'sequential-id', 'index-fanout'];
const MEASURE = 'Audit logs name the documents: give them to "firebreak measure".';
const SLOW_READS = 'Cloud Trace: see whether the time goes to one query, or to the network on every call.';

const READINGS: Record<Cause, Reading> = {
  contention: {
    ceiling: 'contention on documents',
    meaning:
      'Writes or transactions are competing for the same documents. A hot index range or a fast ramp can give this error too.',
    rules: DOCUMENT_RULES,
    next: [
      'Key Visualizer, by document key: look for a thin bright line that stays on one key.',
      'Cloud Trace: look for requests with several Commit spans, which are retries, and for slow work between a read and its commit.',
      MEASURE,
    ],
  },
  'index range': {
    ceiling: 'a hot index range',
    meaning: 'Writes time out while reads stay healthy, as when rising values pile up at one end of an index.',
    rules: RANGE_RULES,
    next: [
      'Key Visualizer, by index key and by document key: look for a bright diagonal, or a band at one edge of a collection.',
      'Cloud Trace: look for single Commit spans that grow longer with load, with no retries around them.',
    ],
  },
  'ramp or quota': {
    ceiling: 'a fast ramp, or only the free quota',
    meaning:
      'Either traffic grew faster than the database could split, or the free quota ran out. The metrics cannot tell which.',
    rules: ['unthrottled-bulk-write', 'trigger-loop', 'count-by-reading', 'sequential-id'],
    next: [
      'Check billing and the Usage page first. With the free quota, the errors last until it resets for the day.',
      'Key Visualizer: look for a range that turns from dark to bright at once. "firebreak ramp" plans a safe rise.',
      'Cloud Trace: look for one request or job that starts many commits at once.',
    ],
  },
  'too few writes for a range': {
    meaning:
      'Writes time out while reads stay healthy, but the whole database took far fewer writes than one index range can. They may be queueing for one document, or be very large.',
    rules: [...DOCUMENT_RULES, ...RANGE_RULES],
    next: ['Cloud Trace: see whether the slow Commit spans all write one document.', MEASURE],
  },
  'reads time out too': {
    meaning:
      'Reads time out as well as writes, so this need not be a write hot spot: the network, the client or a short deadline would do the same.',
    rules: [],
    next: [SLOW_READS, 'Key Visualizer: an even heatmap rules a hot spot out.'],
  },
  'only reads time out': {
    meaning: 'The calls that time out are not writes, so no write ceiling explains them.',
    rules: [],
    next: [SLOW_READS],
  },
  'no reads to compare': {
    meaning: 'The export does not show reads apart from writes, so it cannot say whether reads stayed healthy.',
    rules: RANGE_RULES,
    next: [`Export ${REQUEST_COUNT} for every method, with its api_method label.`],
  },
};

export function explainDiagnosis(diagnosis: Diagnosis, analysis: Analysis): Explanation {
  const { signs } = diagnosis;
  const ceilings = signs.flatMap(({ cause }) => READINGS[cause].ceiling ?? []);
  const isClear = !signs.length && diagnosis.labelled > 0;
  return {
    title: ceilings.length
      ? `The evidence points to ${ceilings.join('; and to ')}`
      : isClear
        ? 'The evidence points to no ceiling'
        : 'The data cannot decide',
    sections: [exportSection(diagnosis), ...signs.flatMap((sign) => signSections(sign, analysis))],
  };
}

function exportSection(diagnosis: Diagnosis): Section {
  const { start, end, requests, labelled, unclear, loadErrors, peakWrites, signs } = diagnosis;
  const threshold = `A sign takes ${MIN_ERRORS} errors of one kind, at ${percentText(MIN_SHARE)} or more of the requests of their minutes.`;
  const lines = [
    ...(labelled
      ? [
          `${counted(Math.round(requests), 'request')}, and ${counted(Math.round(loadErrors), 'error')} of the kinds that load gives.`,
        ]
      : [`It does not say how requests ended. Export ${REQUEST_COUNT}, with its response_code label.`]),
    ...(labelled && unclear
      ? [
          `For ${counted(Math.round(unclear), 'request')} the result or the method is missing or not known, so the shares may be off.`,
        ]
      : []),
    ...(peakWrites === undefined ? [] : [`At most ${rateText(peakWrites)} succeeded, over the whole database.`]),
    ...(labelled && !signs.length
      ? [`${threshold} A busy document gets slow before it fails, so this does not rule one out. ${MEASURE}`]
      : []),
  ];
  return {
    heading: end ? `The export, from ${timeText(start * 1000)} to ${timeText(end * 1000)}` : 'The export',
    lines: lines.map((text) => ({ text })),
  };
}

function signSections({ code, cause, count, worst, trend, readShare }: Sign, analysis: Analysis): Section[] {
  const { meaning, rules, next } = READINGS[cause];
  const figures = [
    `At its worst ${percentText(worst.share)} of those requests, at ${timeText(worst.end * 1000)}.`,
    ...(trend
      ? [
          `Its share was ${percentText(trend.early)} in the first half of the export, and ${percentText(trend.late)} in the second.`,
        ]
      : []),
    ...(readShare === undefined || code === 'ABORTED'
      ? []
      : [`${percentText(readShare)} of the reads failed in this way meanwhile.`]),
    meaning,
  ];
  return [
    {
      heading: `${code}: ${counted(Math.round(count), 'request')}${trend ? `, ${trend.direction}` : ''}`,
      lines: figures.map((text) => ({ text })),
    },
    ...(rules.length ? [suspectsSection(rules, analysis)] : []),
    { heading: 'What to look for next', lines: next.map((text) => ({ text })) },
  ];
}

/** A finding that the baseline accepts is still a suspect. */
function suspectsSection(rules: RuleId[], analysis: Analysis): Section {
  const findings = worstFirst(withoutBaseline(analysis).findings.filter(({ rule }) => rules.includes(rule)));
  const gaps = countFilesWithGaps(analysis);
  const notes = [
    ...(findings.length > MAX_FINDINGS
      ? [`And ${findings.length - MAX_FINDINGS} more, which "firebreak scan" lists.`]
      : []),
    ...(findings.length
      ? []
      : ['There are none. The writer may be another app, or traffic may be higher than firebreak.json says.']),
    ...(gaps ? [`${counted(gaps, 'file')} could not be analysed in full.`] : []),
  ];
  return {
    heading: 'The metrics name no collection. Findings of this kind in the workspace',
    lines: [
      ...findings.slice(0, MAX_FINDINGS).map(({ rule, message, place }) => ({ text: `${rule}: ${message}`, place })),
      ...notes.map((text) => ({ text })),
    ],
  };
}
