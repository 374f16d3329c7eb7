import type { Allow, SecurityRules } from '../facts/security-rules';
import { rulesFor } from '../model/security';
import type { Path } from '../model/trace/traces';
import type { Layout } from '../workspace/layout';
import { basename } from '../workspace/paths';
import { mentions } from './code/syntax';
import { Refusal } from './fix';

/** The rules files of a path's database. It refuses if one of them cannot be relied on. */
export function wholeRulesFor(layout: Layout, path: Path): SecurityRules[] {
  const all = rulesFor(layout, path);
  const broken = all.find((rules) => !rules.isWhole);
  if (broken)
    throw new Refusal(`${basename(broken.file.path)} has unbalanced braces, so what it allows cannot be worked out.`);
  return all;
}

/** Whether a statement's condition uses the wildcard that stands for the document's ID. */
export function looksAtId({ pattern, code }: Allow): boolean {
  const [, wildcard] = /^\{(\w+)/.exec(pattern.at(-1) ?? '') ?? [];
  return !!wildcard && mentions(code, wildcard);
}
