import type { Model } from '../model/model';
import { counted } from '../model/rates/factors';
import type { RuleFinding } from '../rules/finding';
import { attempt, type Rewrite } from './attempt';
import type { Fix, OfferedFix } from './fix';
import { rewritesFor } from './fixes';

/**
 * One fix for each finding that has one which changes no stored layout. A fix whose edits clash with an earlier one's
 * is left for the next run.
 */
export function fixAll(findings: RuleFinding[], model: Model): OfferedFix | undefined {
  const offered = (rewrite: Rewrite): boolean =>
    !rewrite.changesLayout && attempt(rewrite, model.layout).kind === 'offered';
  const byFile = new Map<string, Rewrite[]>();
  for (const finding of findings) {
    const rewrite = rewritesFor(finding, model).find(offered);
    const withIt = rewrite && [...(byFile.get(finding.place.file) ?? []), rewrite];
    if (withIt && together(withIt, model).kind === 'offered') byFile.set(finding.place.file, withIt);
  }
  const all = byFile.size ? together([...byFile.values()].flat(), model) : undefined;
  return all?.kind === 'offered' ? all : undefined;
}

function together(rewrites: Rewrite[], { layout }: Model): Fix {
  const title = `Apply ${counted(rewrites.length, 'rewrite')} that change${rewrites.length > 1 ? '' : 's'} no stored data`;
  const apply: Rewrite['apply'] = (changes) => ({
    notes: [...new Set(rewrites.flatMap((one) => one.apply(changes).notes))],
  });
  return attempt({ id: 'fix-all', title, changesLayout: false, apply }, layout);
}
