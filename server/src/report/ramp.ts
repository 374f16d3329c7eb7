import { RAMP, rampTo, type RampStep } from '../model/indexes/ramp';
import { counted } from '../model/rates/factors';
import type { Explanation } from './explanation';

const MAX_TARGET = 1e9;
const TARGET = /^(\d{1,3}(?:[,_]\d{3})+|\d+)(\.\d+)?\s*(k)?\s*(?:(?:writes)?\s*\/s)?$/i;

/** Takes a rate as people write it: `20000`, `20,000`, `20k` or `20000/s`. For anything else it says what is wrong. */
export function explainRamp(written: string): Explanation | string {
  const [, whole = '', fraction = '', thousands] = TARGET.exec(written.trim()) ?? [];
  const target = Math.ceil(Number(whole.replace(/\D/g, '') + fraction) * (thousands ? 1000 : 1));
  if (!(target >= 1 && target <= MAX_TARGET))
    return `"${written}" is not a rate. Give writes per second, from 1 to ${number(MAX_TARGET)}, such as 20000.`;

  const steps = rampTo(target);
  const { minute } = steps.at(-1)!;
  const notes = [
    'The rates count reads too, and hold for a collection that is new or has been quiet for about a day.',
    'A ramp gives Firestore time to split ranges. It does not help one document, rising document IDs, or an indexed field that rises: each of those stays one range.',
    `A BulkWriter follows this schedule by itself. Set its throttling.maxOpsPerSecond to ${target}.`,
  ];
  return {
    title: `Ramp to ${number(target)} writes/s: ${minute ? counted(minute, 'minute') : 'none is needed'}`,
    sections: [
      {
        heading: `Start at ${RAMP.start}/s at most, and add 50% every ${RAMP.minutes} minutes`,
        lines: steps.map((step) => ({ text: stepText(step) })),
      },
      { heading: 'Keep in mind', lines: notes.map((text) => ({ text })) },
    ],
  };
}

function stepText({ minute, rate, done }: RampStep): string {
  return `Minute ${minute}: ${number(rate)}/s${done ? ` (${number(done)} written so far)` : ''}`;
}

function number(value: number): string {
  return value.toLocaleString('en');
}
