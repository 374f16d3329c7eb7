import ts from 'typescript';
import type { Builder } from './builder';
import { lowerBinding, withDefault } from './lower-assignment';
import { lowerExpression, writtenName } from './lower-expression';
import { declareType, hasModifier, lowerClass, lowerFunction } from './lower-function';
import { lowerModuleStatement } from './lower-module';
import type { Branch, Decision, Definition, Element, Loop, ObjectTerm, Parameter, Step, Term } from './terms';

export function lowerStatements(builder: Builder, statements: readonly ts.Statement[]): Step[] {
  // An early exit narrows the enclosure for the rest of its block only.
  return builder.within(builder.enclosure, () => statements.flatMap((statement) => lowerStatement(builder, statement)));
}

export function returnStep(builder: Builder, node: ts.Node, expression: ts.Expression | undefined): Step {
  const terms = expression ? [lowerExpression(builder, expression)] : [];
  builder.owner.returns.push(...terms);
  return step(builder, node, 'return', terms);
}

function lowerStatement(builder: Builder, node: ts.Statement): Step[] {
  if (ts.isExpressionStatement(node))
    return [step(builder, node, 'expression', [lowerExpression(builder, node.expression)])];
  if (ts.isReturnStatement(node)) return [returnStep(builder, node, node.expression)];
  if (ts.isIfStatement(node)) return [lowerIf(builder, node)];
  if (ts.isBlock(node)) return lowerStatements(builder, node.statements);
  if (ts.isThrowStatement(node)) return [step(builder, node, 'throw', [lowerExpression(builder, node.expression)])];
  if (ts.isBreakOrContinueStatement(node)) return [step(builder, node, 'jump', [])];
  if (ts.isIterationStatement(node, false)) return [lowerLoop(builder, node)];
  if (ts.isTryStatement(node)) return [lowerTry(builder, node)];
  if (ts.isSwitchStatement(node)) return [lowerSwitch(builder, node)];
  if (ts.isLabeledStatement(node) || ts.isWithStatement(node)) {
    return [step(builder, node, 'other', [], lowerStatements(builder, [node.statement]))];
  }
  if (ts.isModuleDeclaration(node) && node.body && ts.isModuleBlock(node.body)) {
    return lowerStatements(builder, node.body.statements);
  }
  const terms = lowerModuleStatement(builder, node) ?? lowerDeclaration(builder, node);
  return terms.length ? [step(builder, node, 'declaration', terms)] : [];
}

function lowerDeclaration(builder: Builder, node: ts.Statement): Definition[] {
  const isExported = ts.isSourceFile(node.parent) && hasModifier(node, ts.SyntaxKind.ExportKeyword);
  const isDefault = hasModifier(node, ts.SyntaxKind.DefaultKeyword);
  const named = (name: ts.Identifier | undefined, value: Term): Definition[] => [
    builder.define(value, (name && builder.declare(name)) ?? builder.newVariable('default'), value),
  ];

  let definitions: Definition[] = [];
  if (ts.isVariableStatement(node)) definitions = lowerVariables(builder, node.declarationList);
  else if (ts.isFunctionDeclaration(node) && node.body)
    definitions = named(node.name, lowerFunction(builder, node, undefined));
  else if (ts.isClassDeclaration(node)) definitions = named(node.name, lowerClass(builder, node, undefined));
  else if (ts.isEnumDeclaration(node)) definitions = named(node.name, lowerEnum(builder, node));

  for (const { variable } of isExported ? definitions : []) {
    if (variable?.name) builder.exportAs(isDefault ? 'default' : variable.name, variable);
  }
  return definitions;
}

/** In Svelte, `export let` declares a property, and its value is only a default. */
function isSvelteProperty(list: ts.VariableDeclarationList, builder: Builder): boolean {
  return (
    builder.source.fileName.endsWith('.svelte') &&
    !!(list.flags & ts.NodeFlags.Let) &&
    hasModifier(list.parent, ts.SyntaxKind.ExportKeyword)
  );
}

function lowerVariables(builder: Builder, list: ts.VariableDeclarationList, given?: Term): Definition[] {
  const isAmbient = hasModifier(list.parent, ts.SyntaxKind.DeclareKeyword);
  return list.declarations.flatMap((declaration) => {
    const { name, initializer } = declaration;
    const span = builder.span(declaration);
    const text = ts.isIdentifier(name) ? name.text : undefined;
    const absent = (): Term =>
      isAmbient ? builder.reference(span, text ?? '', undefined) : builder.literal(span, undefined);
    const value = isSvelteProperty(list, builder)
      ? withDefault(
          builder,
          builder.term<Parameter>(span, { kind: 'parameter', name: text ?? '', index: 0, isRest: false }),
          initializer,
        )
      : (given ?? (initializer ? lowerExpression(builder, initializer, text) : absent()));
    const definitions = lowerBinding(builder, span, name, value);
    declareType(builder, definitions[0]!, declaration.type);
    return definitions;
  });
}

function lowerEnum(builder: Builder, node: ts.EnumDeclaration): ObjectTerm {
  const entries = node.members.map((member) => {
    const span = builder.span(member);
    const value = member.initializer
      ? lowerExpression(builder, member.initializer)
      : builder.operation(span, 'other', []);
    return { ...span, name: writtenName(member.name), value };
  });
  return builder.term<ObjectTerm>(
    builder.span(node),
    { kind: 'object', entries },
    entries.map((entry) => entry.value),
  );
}

function lowerIf(builder: Builder, node: ts.IfStatement): Step {
  const test = lowerExpression(builder, node.expression);
  const decision: Decision = { form: 'test', test };
  const result = step(builder, node, 'if', [test], lowerArm(builder, decision, 0, [node.thenStatement]));
  if (node.elseStatement) result.otherwise = lowerArm(builder, decision, 1, [node.elseStatement]);

  const [thenExits, elseExits] = [!!exitOf(result.body), !!exitOf(result.otherwise ?? [])];
  if (thenExits !== elseExits)
    builder.enclosure = { kind: 'branch', outer: builder.enclosure, decision, arm: thenExits ? 1 : 0 };
  return result;
}

function lowerLoop(builder: Builder, node: ts.IterationStatement): Step {
  const loop: Loop = { kind: 'loop', outer: builder.enclosure, ...builder.span(node) };
  const terms: Term[] = [];
  const lowerHead = (head: ts.ForInitializer, given?: Term): Term[] =>
    ts.isVariableDeclarationList(head) ? lowerVariables(builder, head, given) : [lowerExpression(builder, head)];

  if (ts.isForStatement(node) && node.initializer) terms.push(...lowerHead(node.initializer));
  const list =
    ts.isForOfStatement(node) || ts.isForInStatement(node) ? lowerExpression(builder, node.expression) : undefined;
  const body = builder.within(loop, () => {
    if (list) {
      const items = ts.isForInStatement(node) ? builder.operation(list, 'other', [list]) : list;
      loop.list = items;
      const element = builder.term<Element>(list, { kind: 'element', list: items, loop }, [items]);
      terms.push(...lowerHead((node as ts.ForOfStatement).initializer, element));
    } else {
      const test = ts.isForStatement(node) ? node.condition : (node as ts.WhileStatement).expression;
      if (test) terms.push((loop.test = lowerExpression(builder, test)));
    }
    const steps = lowerStatements(builder, [node.statement]);
    if (ts.isForStatement(node) && node.incrementor) terms.push(lowerExpression(builder, node.incrementor));
    return steps;
  });
  return step(builder, node, 'loop', terms, body);
}

function lowerTry(builder: Builder, { tryBlock, catchClause, finallyBlock }: ts.TryStatement): Step {
  const decision: Decision = { form: 'try' };
  const caught = catchClause?.variableDeclaration;
  if (caught)
    lowerBinding(builder, builder.span(caught), caught.name, builder.operation(builder.span(caught), 'other', []));
  const body = [
    ...(catchClause ? lowerArm(builder, decision, 0, [tryBlock]) : lowerStatements(builder, [tryBlock])),
    ...(catchClause ? lowerArm(builder, decision, 1, [catchClause.block]) : []),
    ...(finallyBlock ? lowerStatements(builder, [finallyBlock]) : []),
  ];
  return step(builder, tryBlock.parent, 'try', [], body);
}

function lowerSwitch(builder: Builder, node: ts.SwitchStatement): Step {
  const test = lowerExpression(builder, node.expression);
  const decision: Decision = { form: 'switch', test };
  const body = node.caseBlock.clauses.flatMap((clause, arm) => lowerArm(builder, decision, arm, clause.statements));
  return step(builder, node, 'switch', [test], body);
}

function lowerArm(builder: Builder, decision: Decision, arm: number, statements: readonly ts.Statement[]): Step[] {
  const branch: Branch = { kind: 'branch', outer: builder.enclosure, decision, arm };
  const steps = builder.within(branch, () => lowerStatements(builder, statements));
  branch.exit = exitOf(steps);
  return steps;
}

function exitOf(steps: Step[]): Branch['exit'] {
  const last = steps.at(-1);
  if (last?.form === 'if') return exitOf(last.body) && exitOf(last.otherwise ?? []);
  return last?.form === 'return' || last?.form === 'throw' || last?.form === 'jump' ? last.form : undefined;
}

function step(builder: Builder, node: ts.Node, form: Step['form'], terms: Term[], body: Step[] = []): Step {
  const { start, end } = builder.span(node);
  const result: Step = { kind: 'step', form, start, end, owner: builder.owner, terms, body };
  for (const term of terms) term.parent = result;
  return result;
}
