import { isModuleBody } from '../../facts/navigate';
import type { FileFacts, Term, Variable } from '../../facts/terms';

/** How a term relates to the calls being looked for. A stronger mark implies the weaker ones. */
export const Strength = {
  /** An object or class with a member that leads to one. */
  holds: 1,
  /** Something that came out of such a call, and so may be anything. */
  result: 2,
  /** A function that makes one. */
  runs: 3,
} as const;
export type Strength = (typeof Strength)[keyof typeof Strength];

/** Spreads marks through one file, by names alone. It may mark too much, which costs only time. */
export class Marks {
  readonly facts: FileFacts;
  readonly terms = new Map<Term, Strength>();
  readonly members = new Set<string>();
  readonly exports = new Map<string, Strength>();
  /** Set when there is something new for importers. */
  hasNews = false;
  private readonly pending: Term[] = [];

  constructor(facts: FileFacts) {
    this.facts = facts;
  }

  mark(term: Term, strength: Strength): void {
    if ((this.terms.get(term) ?? 0) >= strength) return;
    this.terms.set(term, strength);
    this.pending.push(term);
  }

  markMember(name: string): void {
    if (this.members.has(name)) return;
    this.members.add(name);
    this.hasNews = true;
    for (const member of this.facts.members.get(name) ?? []) this.mark(member, Strength.runs);
  }

  markExport(name: string, strength: Strength): void {
    if ((this.exports.get(name) ?? 0) >= strength) return;
    this.exports.set(name, strength);
    this.hasNews = true;
  }

  spread(): void {
    for (let term = this.pending.pop(); term; term = this.pending.pop()) {
      const strength = this.terms.get(term)!;
      if (term.kind === 'call' && strength > Strength.holds && !term.binding) this.markOwner(term);
      if (term.kind === 'definition' && term.variable) this.markVariable(term.variable, term.target?.name, strength);
      this.markParent(term, strength);
    }
  }

  private markOwner(term: Term): void {
    if (!isModuleBody(term.owner)) this.mark(term.owner, Strength.runs);
  }

  private markVariable(variable: Variable, part: string | undefined, strength: Strength): void {
    const isNamedFunction = part !== undefined && strength === Strength.runs;
    if (isNamedFunction) this.markMember(part);
    if (variable.isMember && strength > Strength.holds) this.markMember(variable.name);
    const whole = isNamedFunction ? Strength.holds : strength;
    for (const reference of variable.references) this.mark(reference, whole);
    for (const name of variable.exportedAs ?? []) this.markExport(name, whole);
  }

  private markParent(term: Term, strength: Strength): void {
    const { parent } = term;
    const asResult = strength === Strength.holds ? strength : Strength.result;
    if (!parent) return;
    switch (parent.kind) {
      case 'step':
        return parent.form === 'return' ? this.markOwner(term) : undefined;
      case 'member':
        return strength > Strength.holds || parent.key ? this.mark(parent, Strength.result) : undefined;
      case 'definition':
        return this.mark(parent, strength);
      case 'class':
        return this.mark(parent, Strength.holds);
      case 'object': {
        const name =
          strength === Strength.runs ? parent.entries.find((entry) => entry.value === term)?.name : undefined;
        if (name !== undefined) this.markMember(name);
        return this.mark(parent, name === undefined ? asResult : Strength.holds);
      }
      case 'operation':
        return parent.operator === 'markup' ? undefined : this.mark(parent, asResult);
      default:
        return this.mark(parent, asResult);
    }
  }
}
