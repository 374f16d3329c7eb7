import ts from 'typescript';
import type { Span } from '../workspace/text';
import type {
  ClassTerm,
  Definition,
  Enclosure,
  FileFacts,
  FunctionTerm,
  Member,
  Name,
  Term,
  TermBase,
  Variable,
} from './terms';

type Fields<T extends Term> = Omit<T, keyof TermBase>;
type Collected = Pick<
  FileFacts,
  'exports' | 'starExports' | 'modules' | 'members' | 'globals' | 'calls' | 'variables' | 'typed'
>;

const VALUE_OR_IMPORT = ts.SymbolFlags.Value | ts.SymbolFlags.ExportValue | ts.SymbolFlags.Alias;

/** The state of lowering one file: where it is, and what it has collected. */
export class Builder {
  readonly source: ts.SourceFile;
  readonly body: FunctionTerm;
  readonly collected: Collected = {
    exports: new Map(),
    starExports: [],
    modules: [],
    members: new Map(),
    globals: new Map(),
    calls: [],
    variables: [],
    typed: [],
  };
  owner: FunctionTerm;
  enclosure: Enclosure | undefined;
  /** The class that `this` is an instance of. */
  thisClass: ClassTerm | undefined;
  isInTemplate = false;
  private readonly variables = new Map<ts.Symbol, Variable>();

  constructor(source: ts.SourceFile) {
    this.source = source;
    this.body = this.owner = this.emptyFunction({ start: 0, end: source.end }, undefined);
    this.body.owner = this.body;
  }

  span(node: ts.Node): Span {
    return { start: node.getStart(this.source), end: node.end };
  }

  term<T extends Term>(span: Span, fields: Fields<T>, children: (Term | undefined)[] = []): T {
    const term = fields as T;
    term.start = span.start;
    term.end = span.end;
    term.parent = undefined;
    term.owner = this.owner;
    term.enclosure = this.enclosure;
    for (const child of children) if (child) child.parent = term;
    return term;
  }

  operation(span: Span, operator: string, operands: Term[]): Term {
    return this.term(span, { kind: 'operation', operator, operands } as Fields<Term>, operands);
  }

  literal(span: Span, value: string | number | boolean | null | undefined): Term {
    return this.term(span, { kind: 'literal', value } as Fields<Term>);
  }

  member(span: Span, object: Term, name: string): Member {
    const member = this.term<Member>(span, { kind: 'member', object, name }, [object]);
    append(this.collected.members, name, member);
    return member;
  }

  reference(span: Span, name: string, variable: Variable | undefined): Name {
    const reference = this.term<Name>(span, { kind: 'name', name, variable });
    if (variable) variable.references.push(reference);
    else append(this.collected.globals, name, reference);
    return reference;
  }

  define(span: Span, variable: Variable | undefined, value: Term): Definition {
    const definition = this.term<Definition>(span, { kind: 'definition', variable, value }, [value]);
    variable?.definitions.push(definition);
    return definition;
  }

  emptyFunction(span: Span, name: string | undefined): FunctionTerm {
    return this.term<FunctionTerm>(span, {
      kind: 'function',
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
    });
  }

  newVariable(name: string): Variable {
    return { name, owner: this.owner, definitions: [], mutations: [], references: [] };
  }

  /** The variable that a name means where it stands, by the scopes that the compiler's binder built. */
  variableFor(identifier: ts.Identifier): Variable | undefined {
    for (let scope: ts.Node | undefined = identifier.parent; scope; scope = scope.parent) {
      const symbol = (scope as { locals?: ts.SymbolTable }).locals?.get(identifier.escapedText);
      if (!symbol || !(symbol.flags & VALUE_OR_IMPORT) || symbol.flags & ts.SymbolFlags.ModuleExports) continue;
      let variable = this.variables.get(symbol);
      if (!variable) {
        this.variables.set(symbol, (variable = { ...this.newVariable(identifier.text), owner: this.body }));
        this.collected.variables.push(variable);
      }
      return variable;
    }
    return undefined;
  }

  declare(identifier: ts.Identifier): Variable | undefined {
    const variable = this.variableFor(identifier);
    if (variable) variable.owner = this.owner;
    return variable;
  }

  exportAs(name: string, variable: Variable): void {
    this.collected.exports.set(name, variable);
    (variable.exportedAs ??= []).push(name);
  }

  /** The variable behind an export that has no name of its own in the file. */
  exportSlot(name: string): Variable {
    if (!this.collected.exports.has(name)) this.exportAs(name, { ...this.newVariable(name), owner: this.body });
    return this.collected.exports.get(name)!;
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
    const [ownerBefore, classBefore] = [this.owner, this.thisClass];
    [this.owner, this.thisClass] = [owner, thisClass];
    const result = this.within(undefined, lower);
    [this.owner, this.thisClass] = [ownerBefore, classBefore];
    return result;
  }
}

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Keeps the order in which the keys first appear. */
export function groupedBy<K, T>(items: T[], keyOf: (item: T) => K): T[][] {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return [...groups.values()];
}
