import { lensesAt, lensesIn } from '../report/lens';
import { prettyExplanation } from '../report/pretty-explanation';
import { printable } from '../report/printable';
import { Exit } from './exit';
import { openLocation, workingDirectory } from './project';

export function explain(location: string): number {
  const { analysis, file, line } = openLocation(location);
  const lenses = lensesAt(analysis, file, line);
  if (!lenses.length) {
    const lines = [...new Set(lensesIn(analysis, file).map((lens) => lens.place.start.line))];
    console.error(
      `${printable(location)} has no write or index entry. ${lines.length ? `Lines that have one: ${lines.join(', ')}.` : 'Nor has the rest of the file.'}`,
    );
    return Exit.negative;
  }
  console.log(lenses.map((lens) => prettyExplanation(lens.explain(), workingDirectory)).join('\n\n'));
  return Exit.done;
}
