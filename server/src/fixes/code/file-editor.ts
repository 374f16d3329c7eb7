import * as ts from 'typescript';
import { inlineModulesIn, scriptOf } from '../../facts/embedded';
import { contains, isModuleBody } from '../../facts/navigate';
import type { FileFacts, Variable } from '../../facts/terms';
import { basename } from '../../workspace/paths';
import type { Span, TextFile } from '../../workspace/text';
import { Refusal, type FileEdit, type TextChange } from '../fix';
import { where } from '../places';
import { bindingsLeftUnused, bindingsOf, isHiddenAt, variablesByName, type Binding } from './bindings';
import { importChanges, type NewImport } from './import-changes';
import { indentChanges, type Move } from './indent-changes';
import { styleOf, type Style } from './style';
import { capitalized, freeName, mentions, nodeAt, spanOf, treeOf } from './syntax';
import { syntaxErrorAfter } from './syntax-check';

/** Collects the changes to one file, and keeps its imports in step with them. */
export class FileEditor {
  readonly facts: FileFacts;
  readonly file: TextFile;
  readonly style: Style;
  private readonly changes: TextChange[] = [];
  private readonly added: NewImport[] = [];
  private readonly moves: Move[] = [];
  private readonly claimed = new Set<string>();

  constructor(facts: FileFacts) {
    this.facts = facts;
    this.file = facts.file;
    this.style = styleOf(facts);
    if (facts.syntaxError)
      throw new Refusal(`${where(facts, facts.syntaxError.span)} has a syntax error. Mend that first.`);
    if (inlineModulesIn(this.file) > 1)
      throw new Refusal(`${basename(this.file.path)} has several inline modules. Move this one to a file first.`);
  }

  get source(): ts.SourceFile {
    return treeOf(this.file);
  }

  replace(span: Span, text: string): void {
    if (span.start === span.end && !text) return;
    if (this.isInMarkup(span))
      throw new Refusal(
        `${where(this.facts, span)} is in the markup. Move the code to a function in the script first.`,
      );
    if (this.followsLeadingSemicolon(span.end))
      throw new Refusal(
        `The line at ${where(this.facts, { start: span.end, end: span.end })} starts with a semicolon, which the fix would part from it. End the statement above with it first.`,
      );
    const joinsLineAbove = !this.style.semicolon && /^[([`]/.test(text) && this.startsStatement(span.start);
    this.changes.push({ start: span.start, end: span.end, text: joinsLineAbove ? `;${text}` : text });
  }

  /** Changes the indentation of the lines that start inside a span. Such moves add up, the inner one first. */
  reindentLines(span: Span, from: string, to: string): void {
    this.moves.push({ span, from, to });
  }

  /** A name for a new variable, which nothing else in the file has. */
  newName(...candidates: string[]): string {
    const name = freeName(candidates, (one) => this.claimed.has(one) || mentions(this.file.text, one));
    this.claimed.add(name);
    return name;
  }

  insert(offset: number, text: string): void {
    this.replace({ start: offset, end: offset }, text);
  }

  isVisible(variable: Variable, at: Span): boolean {
    const [definition] = variable.definitions;
    const isScope = (node: ts.Node): boolean => 'statements' in node || ts.isIterationStatement(node, false);
    const scope = definition && ts.findAncestor(nodeAt(this.source, definition), isScope);
    const isInReach =
      !!scope &&
      contains({ start: scope.pos, end: scope.end }, at) &&
      (isModuleBody(variable.owner) || definition.end <= at.start);
    return isInReach && contains(variable.owner, at) && !isHiddenAt(this.facts, variable, at);
  }

  isImport(variable: Variable): boolean {
    return bindingsOf(this.facts).some((binding) => binding.variable === variable);
  }

  bindingsAt(at: Span): Binding[] {
    return bindingsOf(this.facts).filter(
      ({ variable, span }) =>
        this.isVisible(variable, at) && !ts.isTypeOnlyImportDeclaration(nodeAt(this.source, span)),
    );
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
    const isTaken = (local: string): boolean => this.facts.globals.has(local) || variablesByName(this.facts).has(local);
    const local = freeName([preferredLocal, `firestore${capitalized(preferredLocal)}`], isTaken);
    if (!this.added.some((one) => one.local === local && one.beside?.start === beside?.start))
      this.added.push({ module, name, local, beside });
    return local;
  }

  finish(): FileEdit {
    const own = sorted(this.changes);
    const unused = bindingsLeftUnused(this.facts, own);
    const added = this.added.filter(({ local }) => own.some(({ text }) => mentions(text, local)));
    const changes = sorted([
      ...this.changes,
      ...indentChanges(this.moves, this.changes, this.source),
      ...importChanges(
        this.file,
        this.source,
        this.style,
        added,
        unused.map(({ span }) => span),
      ),
    ]);
    const error = syntaxErrorAfter(this.file, changes);
    if (error) throw new Refusal(`The fix would leave a syntax error in ${basename(this.file.path)}: ${error}`);
    return { file: this.file, changes };
  }

  private isInMarkup(span: Span): boolean {
    const { handlers } = scriptOf(this.file);
    return (
      handlers.size > 0 &&
      this.source.statements.some((one) => handlers.has(one.getStart()) && contains(spanOf(one), span))
    );
  }

  /** Without semicolons, `;[a, b].forEach(...)` guards its line with one that the parser gives to the statement above. */
  private followsLeadingSemicolon(offset: number): boolean {
    const { file } = this;
    return file.slice({ start: file.lineStart(file.position(offset).line), end: offset }).trimStart() === ';';
  }

  private startsStatement(offset: number): boolean {
    const statement = ts.findAncestor(
      nodeAt(this.source, { start: offset, end: offset + 1 }),
      ts.isExpressionStatement,
    );
    return statement?.getStart() === offset && 'statements' in statement.parent;
  }
}

/** Changes that touch at one point are joined, since editors differ on their order. */
function sorted(changes: TextChange[]): TextChange[] {
  const result: TextChange[] = [];
  for (const change of changes.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = result.at(-1);
    if (last && change.start < last.end)
      throw new Refusal('Two places that the fix changes lie inside one another. Split that expression first.');
    if (last?.end === change.start)
      result[result.length - 1] = { start: last.start, end: change.end, text: last.text + change.text };
    else result.push(change);
  }
  return result;
}
