import * as ts from 'typescript';
import { append, plus } from '../workspace/lists';
import type { Span } from '../workspace/text';
import { hoistedNames } from './scopes';
import type {
  Call,
  ClassTerm,
  Definition,
  Enclosure,
  Entry,
  FileFacts,
  FunctionTerm,
  Literal,
  Member,
  Name,
  ObjectTerm,
  Operation,
  Term,
  TermBase,
  Variable,
} from './terms';

type Fields<T extends Term> = Omit<T, keyof TermBase>;
type Collected = Pick<
  FileFacts,
  | 'exports'
  | 'starExports'
  | 'modules'
  | 'members'
  | 'globals'
  | 'shared'
  | 'calls'
  | 'variables'
  | 'classes'
  | 'assignmentsToThis'
  | 'typed'
>;

/**
 * The state of lowering one file: where it is, and what it has collected. The common terms are each made by one
 * literal, since fields that are added later cost a second allocation.
 */
export class Builder {
  readonly source: ts.SourceFile;
  readonly body: FunctionTerm;
  readonly collected: Collected = {
    exports: new Map(),
    starExports: [],
    modules: [],
    members: new Map(),
    globals: new Map(),
    shared: new Map(),
    calls: [],
    variables: [],
    classes: [],
    assignmentsToThis: [],
    typed: [],
  };
  owner: FunctionTerm;
  enclosure: Enclosure | undefined;
  /** The class that `this` is an instance of. */
  thisClass: ClassTerm | undefined;
  isInTemplate = false;
  readonly namesExports: boolean;
  private readonly inScope = new Map<string, Variable | undefined>();
  private readonly hasVar: boolean;

  constructor(source: ts.SourceFile) {
    this.source = source;
    this.namesExports = source.text.includes('exports');
    this.hasVar = /\bvar\b/.test(source.text);
    this.body = this.owner = this.emptyFunction({ start: 0, end: source.end }, undefined);
    this.body.owner = this.body;
  }

  span(node: ts.Node): Span {
    const { text } = this.source;
    let start = node.pos;
    while (ts.isWhiteSpaceLike(text.charCodeAt(start))) start++;
    // Asking the compiler costs several times as much, and most nodes start with a word.
    const isWord = start < node.end && ts.isIdentifierPart(text.charCodeAt(start), ts.ScriptTarget.Latest);
    return { start: isWord ? start : node.getStart(this.source), end: node.end };
  }

  term<T extends Term>({ start, end }: Span, fields: Fields<T>, children: (Term | undefined)[] = []): T {
    const term = fields as T;
    term.start = start;
    term.end = end;
    term.parent = undefined;
    term.owner = this.owner;
    term.enclosure = this.enclosure;
    for (const child of children) if (child) child.parent = term;
    return term;
  }

  operation({ start, end }: Span, operator: string, operands: Term[]): Term {
    const { owner, enclosure } = this;
    const term: Operation = { kind: 'operation', start, end, parent: undefined, owner, enclosure, operator, operands };
    for (const operand of operands) operand.parent = term;
    return term;
  }

  literal({ start, end }: Span, value: Literal['value']): Term {
    return { kind: 'literal', start, end, parent: undefined, owner: this.owner, enclosure: this.enclosure, value };
  }

  member({ start, end }: Span, object: Term, name: string): Member {
    const { owner, enclosure } = this;
    const term: Member = { kind: 'member', start, end, parent: undefined, owner, enclosure, object, name };
    append(this.collected.members, name, term);
    return (object.parent = term);
  }

  reference({ start, end }: Span, name: string, variable: Variable | undefined): Name {
    const { owner, enclosure } = this;
    const term: Name = { kind: 'name', start, end, parent: undefined, owner, enclosure, name, variable };
    if (variable) variable.references = plus(variable.references, term);
    else append(this.collected.globals, name, term);
    return term;
  }

  object({ start, end }: Span, entries: Entry[]): ObjectTerm {
    const { owner, enclosure } = this;
    const term: ObjectTerm = { kind: 'object', start, end, parent: undefined, owner, enclosure, entries };
    for (const { key, value } of entries) {
      if (key) key.parent = term;
      value.parent = term;
    }
    return term;
  }

  call({ start, end }: Span, callee: Term, args: Term[]): Call {
    const { owner, enclosure } = this;
    const name = callee.kind === 'name' || callee.kind === 'member' ? callee.name : undefined;
    const nameStart = name ? Math.max(callee.start, callee.end - name.length) : callee.start;
    const nameSpan = { start: nameStart, end: name ? callee.end : nameStart };
    const term: Call = { kind: 'call', start, end, parent: undefined, owner, enclosure, callee, args, name, nameSpan };
    callee.parent = term;
    for (const arg of args) arg.parent = term;
    owner.calls = plus(owner.calls, term);
    this.collected.calls.push(term);
    return term;
  }

  define({ start, end }: Span, variable: Variable | undefined, value: Term): Definition {
    const { owner, enclosure } = this;
    const term: Definition = { kind: 'definition', start, end, parent: undefined, owner, enclosure, variable, value };
    if (variable) variable.definitions = plus(variable.definitions, term);
    return (value.parent = term);
  }

  emptyFunction({ start, end }: Span, name: string | undefined): FunctionTerm {
    return {
      kind: 'function',
      start,
      end,
      parent: undefined,
      owner: this.owner,
      enclosure: this.enclosure,
      name,
      isArrow: false,
      isAsync: false,
      isGetter: false,
      parameters: [],
      steps: [],
      calls: [],
      returns: [],
      nested: [],
      decorators: [],
      memberOf: undefined,
    };
  }

  newVariable(name: string, owner = this.owner): Variable {
    return { name, owner, definitions: [], mutations: [], references: [] };
  }

  /** Lowers with these names declared, hiding any outer variables that have them. */
  scoped<T>(names: string[], lower: () => T): T {
    if (!names.length) return lower();
    const hidden = names.map((name) => this.inScope.get(name));
    names.forEach((name, index) => {
      // A name that is declared twice is one variable.
      if (this.inScope.get(name) !== hidden[index]) return;
      const variable = this.newVariable(name, this.body);
      this.inScope.set(name, variable);
      this.collected.variables.push(variable);
    });
    const result = lower();
    names.forEach((name, index) => this.inScope.set(name, hidden[index]));
    return result;
  }

  /** Adds what `var` declares in a function's body or a file. */
  withHoisted(names: string[], body: ts.Node): string[] {
    return this.hasVar ? hoistedNames(body, names) : names;
  }

  /** The variable that a name means here. */
  variableFor({ text }: { text: string }): Variable | undefined {
    return this.inScope.get(text);
  }

  declare(identifier: ts.Identifier): Variable | undefined {
    const variable = this.variableFor(identifier);
    if (variable) variable.owner = this.owner;
    return variable;
  }

  exportAs(name: string, variable: Variable): void {
    this.collected.exports.set(name, variable);
    variable.exportedAs = plus(variable.exportedAs ?? [], name);
  }

  /** The variable behind an export that has no name of its own in the file. */
  exportSlot(name: string): Variable {
    if (!this.collected.exports.has(name)) this.exportAs(name, this.newVariable(name, this.body));
    return this.collected.exports.get(name)!;
  }

  share(variable: Variable): Variable {
    variable.isShared = true;
    this.collected.shared.set(variable.name, variable);
    return variable;
  }

  /** The variable behind a global that the file assigns. */
  sharedSlot(name: string): Variable {
    return this.collected.shared.get(name) ?? this.share(this.newVariable(name, this.body));
  }

  memberVariable(owner: ClassTerm, name: string): Variable {
    let variable = owner.members.get(name);
    if (!variable) owner.members.set(name, (variable = { ...this.newVariable(name), isMember: true }));
    return variable;
  }

  within<T>(enclosure: Enclosure | undefined, lower: () => T): T {
    const before = this.enclosure;
    this.enclosure = enclosure;
    const result = lower();
    this.enclosure = before;
    return result;
  }

  inside<T>(owner: FunctionTerm, thisClass: ClassTerm | undefined, lower: () => T): T {
    const { owner: ownerBefore, thisClass: classBefore } = this;
    this.owner = owner;
    this.thisClass = thisClass;
    const result = this.within(undefined, lower);
    this.owner = ownerBefore;
    this.thisClass = classBefore;
    return result;
  }
}
