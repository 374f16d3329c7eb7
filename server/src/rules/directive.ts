import type { Suppression } from '../facts/directives';
import type { Model } from '../model/model';
import type { Span } from '../workspace/text';
import type { RuleFinding } from './finding';

export function directive({ files }: Model, used: ReadonlySet<Suppression>): RuleFinding[] {
  const directed = files.filter(({ directives }) => directives.suppressions.length + directives.malformed.length);
  return directed.flatMap(({ file, directives, syntaxError }) => {
    const at = (span: Span, message: string): RuleFinding => ({
      rule: 'directive',
      severity: 'warning',
      place: file.place(span),
      message,
      related: [],
    });
    // Half-typed code hides findings for a moment.
    const unused = syntaxError
      ? []
      : directives.suppressions.filter((one) => !used.has(one) && !one.rules.includes('directive'));
    return [
      ...directives.malformed.map(({ span, problem }) => at(span, problem)),
      ...unused.map(({ span }) => at(span, 'This suppression has no finding to suppress. Remove it.')),
    ];
  });
}
