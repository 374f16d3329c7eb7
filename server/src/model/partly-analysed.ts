import { securityRulesOf } from '../facts/security-rules';
import { groupedBy } from '../workspace/lists';
import { comparePlaces, type Place } from '../workspace/text';
import type { Modules } from './link/modules';
import { MAX_CALL_DEPTH, MAX_RUNS_PER_FUNCTION } from './trace/walk';

export interface PartlyAnalysed {
  place: Place;
  reason: string;
  /** The cause is a limit of the analysis, and no fault in the file. */
  isOverLimit?: boolean;
}

const UNBALANCED = 'Its braces do not balance, so what it allows is not known.';
const CUT_SHORT = `Calls in it go deeper than ${MAX_CALL_DEPTH} or fan out to more than ${MAX_RUNS_PER_FUNCTION}, so its rates may be too low.`;

/** Each file is named once for each cause, at the first place. */
export function partlyAnalysed({ active, layout }: Modules, cutShort: Place[]): PartlyAnalysed[] {
  const partial: PartlyAnalysed[] = [];
  for (const { file, syntaxError } of active.map((module) => module.facts)) {
    if (syntaxError)
      partial.push({ place: file.place(syntaxError.span), reason: `Syntax error: ${syntaxError.message}` });
  }
  for (const file of layout.firebase.rulesFiles.flatMap(({ path }) => layout.files.read(path) ?? [])) {
    if (!securityRulesOf(file).isWhole) partial.push({ place: file.place({ start: 0, end: 0 }), reason: UNBALANCED });
  }
  for (const [first] of groupedBy(cutShort.toSorted(comparePlaces), ({ file }) => file))
    partial.push({ place: first!, reason: CUT_SHORT, isOverLimit: true });
  return partial;
}
