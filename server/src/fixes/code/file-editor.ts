import type ts from 'typescript';
import { factsOf } from '../../facts/file-facts';
import { contains, isModuleBody } from '../../facts/navigate';
import { parseSource } from '../../facts/parse';
import type { FileFacts, Term, Variable } from '../../facts/terms';
import { TextFile, type Span } from '../../workspace/text';
import { applyChanges, Refusal, type FileEdit, type TextChange } from '../fix';
import { importChanges, type NewImport } from './import-changes';
import { styleOf, type Style } from './style';
import { capitalized, freeName, mentions } from './syntax';

/** A name that a file has from a module. `name` is undefined for the whole module. */
export interface Binding {
  variable: Variable;
  module: string;
  name: string | undefined;
  span: Span;
}

/** Collects the changes to one file, and keeps its imports in step with them. */
export class FileEditor {
  readonly facts: FileFacts;
  readonly file: TextFile;
  readonly style: Style;
  private readonly changes: TextChange[] = [];
  private readonly added: NewImport[] = [];
  private parsed: ts.SourceFile | undefined;

  constructor(facts: FileFacts) {
    this.facts = facts;
    this.file = facts.file;
    this.style = styleOf(facts);
    if (facts.syntaxError)
      throw new Refusal(`${where(facts, facts.syntaxError.span)} has a syntax error. Mend that first.`);
  }

  get source(): ts.SourceFile {
    return (this.parsed ??= parseSource(this.file, { setParents: true }));
  }

  replace(span: Span, text: string): void {
    this.changes.push({ start: span.start, end: span.end, text });
  }

  insert(offset: number, text: string): void {
    this.replace({ start: offset, end: offset }, text);
  }

  isVisible(variable: Variable, at: Span): boolean {
    const [definition] = variable.definitions;
    // Blocks are not in the facts, so a name inside a branch or a loop is not relied on.
    const isInReach = isModuleBody(variable.owner)
      ? !definition?.enclosure
      : !!definition && definition.end <= at.start && !definition.enclosure;
    const hides = (other: Variable): boolean =>
      other !== variable &&
      other.name === variable.name &&
      contains(other.owner, at) &&
      contains(variable.owner, other.owner);
    return isInReach && contains(variable.owner, at) && !this.facts.variables.some(hides);
  }

  bindingsAt(at: Span): Binding[] {
    return bindingsOf(this.facts).filter(({ variable }) => this.isVisible(variable, at));
  }

  /** How to write a module's export at a place. It is imported if the file does not have it there yet. */
  imported(module: string, name: string, at: Span, preferredLocal = name): string {
    const bindings = this.bindingsAt(at).filter((binding) => binding.module === module);
    const named = bindings.find((binding) => binding.name === name);
    const whole = bindings.find((binding) => binding.name === undefined);
    if (named) return named.variable.name;
    if (whole) return name === 'default' ? whole.variable.name : `${whole.variable.name}.${name}`;

    const pending = this.added.find((one) => one.module === module && one.name === name && !one.beside);
    if (pending) return pending.local;
    if (this.style.modules === 'script')
      throw new Refusal(`${where(this.facts, at)} is in a classic script, which cannot import what the fix needs.`);
    const beside = name === 'default' ? undefined : bindings.find((binding) => binding.name !== 'default')?.span;
    const isTaken = (local: string): boolean =>
      this.facts.globals.has(local) || this.facts.variables.some((variable) => variable.name === local);
    const local = freeName([preferredLocal, `firestore${capitalized(preferredLocal)}`], isTaken);
    if (!this.added.some((one) => one.local === local && one.beside?.start === beside?.start))
      this.added.push({ module, name, local, beside });
    return local;
  }

  finish(): FileEdit {
    const edited = this.edited(this.changes).text;
    const unused = bindingsOf(this.facts).filter(({ variable, name, span }) => {
      const without = applyChanges(this.file.text, sorted([...this.changes, { ...span, text: '' }]));
      return name && variable.references.length && !variable.exportedAs && !mentions(codeOnly(without), variable.name);
    });
    const added = this.added.filter(({ local }) => mentions(edited, local));
    const changes = sorted([
      ...this.changes,
      ...importChanges(
        this.file,
        this.source,
        this.style,
        added,
        unused.map(({ span }) => span),
      ),
    ]);
    const { syntaxError } = factsOf(this.edited(changes));
    if (syntaxError)
      throw new Error(
        `The fix would leave a syntax error in ${this.file.path}, so it was not made: ${syntaxError.message}`,
      );
    return { file: this.file, changes };
  }

  private edited(changes: TextChange[]): TextFile {
    return new TextFile(this.file.path, applyChanges(this.file.text, sorted(changes)));
  }
}

/** `file.ts:12`, for a reason that points to a place. */
export function where({ file }: FileFacts, span: Span): string {
  return `${file.path.split('/').at(-1)}:${file.position(span.start).line}`;
}

function bindingsOf({ variables }: FileFacts): Binding[] {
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
}

/** Drops whole-line comments, so that a name in one does not keep its import alive. */
function codeOnly(text: string): string {
  return text.replace(/^\s*\/\/.*$/gm, '');
}

/** Changes that touch at one point are joined, since editors differ on their order. */
function sorted(changes: TextChange[]): TextChange[] {
  const result: TextChange[] = [];
  for (const change of changes.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = result.at(-1);
    if (last && change.start < last.end) throw new Error('Two edits of the fix overlap, so it was not made.');
    if (last?.end === change.start)
      result[result.length - 1] = { start: last.start, end: change.end, text: last.text + change.text };
    else result.push(change);
  }
  return result;
}
