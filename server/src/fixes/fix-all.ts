import type { Call } from '../facts/terms';
import type { Model } from '../model/model';
import { counted } from '../model/rates/factors';
import type { RuleFinding } from '../rules/finding';
import { attempt, type Rewrite } from './attempt';
import type { Fix, OfferedFix } from './fix';
import { rewritesFor } from './fixes';

/**
 * One fix for each finding that has one which changes no stored layout. A fix is left for the next run if its edits
 * clash with an earlier one's, or if it was judged in a transaction that an earlier one changes.
 */
export function fixAll(findings: RuleFinding[], model: Model): OfferedFix | undefined {
  const isOffered = (rewrite: Rewrite): boolean =>
    !rewrite.changesLayout && attempt(rewrite, model.layout).kind === 'offered';
  const byFile = new Map<string, Rewrite[]>();
  const changed = new Set<Call | undefined>();
  let left = 0;
  for (const finding of findings) {
    const rewrite = rewritesFor(finding, model).find(isOffered);
    if (!rewrite) continue;
    const transaction = (finding.transaction?.site ?? finding.traces?.[0]?.transaction)?.call;
    const withIt = [...(byFile.get(finding.place.file) ?? []), rewrite];
    if ((transaction && changed.has(transaction)) || together(withIt, [], model).kind === 'refused') left++;
    else byFile.set(finding.place.file, withIt);
    changed.add(transaction);
  }
  const notes = left
    ? [`Run this again for ${counted(left, 'more rewrite')}, which could not be made along with these.`]
    : [];
  const all = byFile.size ? together([...byFile.values()].flat(), notes, model) : undefined;
  return all?.kind === 'offered' ? all : undefined;
}

function together(rewrites: Rewrite[], notes: string[], { layout }: Model): Fix {
  const title = `Apply ${counted(rewrites.length, 'rewrite')}, with no change to stored data`;
  const apply: Rewrite['apply'] = (changes) => ({
    notes: [...new Set(rewrites.flatMap((one) => one.apply(changes).notes)), ...notes],
  });
  return attempt({ id: 'fix-all', title, changesLayout: false, apply }, layout);
}
