import { contains } from '../../facts/navigate';
import type { FileFacts, Term, Variable } from '../../facts/terms';
import { indexedBy } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import type { Span } from '../../workspace/text';
import { applyChanges, type TextChange } from '../fix';
import { mentionCount, mentions } from './syntax';

/** A name that a file has from a module. `name` is undefined for the whole module. */
export interface Binding {
  variable: Variable;
  module: string;
  name: string | undefined;
  span: Span;
}

export const bindingsOf = memoized(({ variables }: FileFacts): Binding[] => {
  const moduleOf = (term: Term | undefined): string | undefined =>
    term?.kind === 'module'
      ? term.specifier
      : term?.kind === 'name' && term.variable?.name === ''
        ? moduleOf(term.variable.definitions[0]?.value)
        : undefined;
  return variables.flatMap((variable) => {
    const [definition, reassigned] = variable.definitions;
    const value = definition?.value;
    const module = moduleOf(value?.kind === 'member' ? value.object : value);
    return value && module !== undefined && !reassigned
      ? [
          {
            variable,
            module,
            name: value.kind === 'member' ? value.name : undefined,
            span: { start: value.start, end: value.end },
          },
        ]
      : [];
  });
});

export const variablesByName = memoized(({ variables }: FileFacts) =>
  indexedBy(variables, (variable) => variable.name),
);

/** Whether a function between a variable and a place has another of that name. */
export function isHiddenAt(facts: FileFacts, variable: Variable, at: Span): boolean {
  const namesakes = variablesByName(facts).get(variable.name) ?? [];
  return namesakes.some(
    (other) => other !== variable && contains(other.owner, at) && contains(variable.owner, other.owner),
  );
}

/** The imported names whose last use the changes take away. */
export function bindingsLeftUnused(facts: FileFacts, changes: TextChange[]): Binding[] {
  const { file } = facts;
  // Once is the import itself. A type, or a name in markup, is a use that the facts do not list.
  const uses = (text: string, name: string): number => mentionCount(codeOnly(text), name) - 1;
  const isTouched = (span: Span): boolean => changes.some(({ start, end }) => start < span.end && span.start < end);
  return bindingsOf(facts).filter(
    ({ variable: { name, exportedAs, references }, name: imported }) =>
      imported &&
      !exportedAs &&
      references.every(isTouched) &&
      changes.some((change) => mentions(file.slice(change), name)) &&
      uses(file.text, name) > 0 &&
      uses(applyChanges(file.text, changes), name) < 1,
  );
}

/** Drops comment lines, members and module specifiers, so that a name in one does not keep its import alive. */
function codeOnly(text: string): string {
  return text.replace(/^[ \t]*\/\/.*$|(?<!\.\.)\.[\w$]+|\bfrom\s*(['"])[^'"\n]*\1/gm, '');
}
