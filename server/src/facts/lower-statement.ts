import * as ts from 'typescript';
import { SyntaxKind as Kind } from 'typescript';
import { plus } from '../workspace/lists';
import type { Builder } from './builder';
import { lowerBinding } from './lower-assignment';
import { lowerDeclaration, lowerNamespace, lowerVariables } from './lower-declaration';
import { lowerExpression } from './lower-expression';
import { lowerModuleStatement } from './lower-module';
import { blockNames, boundNames, loopNames } from './scopes';
import type { Branch, Decision, Element, Loop, Step, Term } from './terms';

export function lowerBlock(builder: Builder, statements: readonly ts.Statement[]): Step[] {
  return builder.scoped(blockNames(statements), () => lowerStatements(builder, statements));
}

export function lowerStatements(builder: Builder, statements: readonly ts.Statement[]): Step[] {
  const { enclosure } = builder;
  let steps: Step[] = [];
  for (const statement of statements) {
    const lowered = lowerStatement(builder, statement);
    if (Array.isArray(lowered)) steps = steps.length ? steps.concat(lowered) : lowered;
    else steps = plus(steps, lowered);
  }
  // An early exit narrows the enclosure for the rest of its block only.
  builder.enclosure = enclosure;
  return steps;
}

export function returnStep(builder: Builder, node: ts.Node, expression: ts.Expression | undefined): Step {
  const value = expression && lowerExpression(builder, expression);
  if (value) builder.owner.returns = plus(builder.owner.returns, value);
  return step(builder, node, 'return', value ? [value] : []);
}

function lowerStatement(builder: Builder, node: ts.Statement): Step | Step[] {
  switch (node.kind) {
    case Kind.ExpressionStatement:
    case Kind.ThrowStatement: {
      const term = lowerExpression(builder, (node as ts.ExpressionStatement).expression);
      return step(builder, node, node.kind === Kind.ThrowStatement ? 'throw' : 'expression', [term]);
    }
    case Kind.ReturnStatement:
      return returnStep(builder, node, (node as ts.ReturnStatement).expression);
    case Kind.IfStatement:
      return lowerIf(builder, node as ts.IfStatement);
    case Kind.Block:
      return lowerBlock(builder, (node as ts.Block).statements);
    case Kind.BreakStatement:
    case Kind.ContinueStatement:
      return step(builder, node, 'jump', []);
    case Kind.ForStatement:
    case Kind.ForInStatement:
    case Kind.ForOfStatement:
    case Kind.WhileStatement:
    case Kind.DoStatement:
      return builder.scoped(loopNames(node as ts.ForStatement), () => lowerLoop(builder, node as ts.ForStatement));
    case Kind.TryStatement:
      return lowerTry(builder, node as ts.TryStatement);
    case Kind.SwitchStatement:
      return lowerSwitch(builder, node as ts.SwitchStatement);
    case Kind.LabeledStatement:
    case Kind.WithStatement:
      return step(builder, node, 'other', [], lowerStatements(builder, [(node as ts.LabeledStatement).statement]));
    case Kind.ModuleDeclaration:
      return lowerNamespace(builder, node as ts.ModuleDeclaration);
    default: {
      const terms = lowerModuleStatement(builder, node) ?? lowerDeclaration(builder, node);
      return terms.length ? step(builder, node, 'declaration', terms) : [];
    }
  }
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
    ts.isVariableDeclarationList(head) ? lowerVariables(builder, head, node, given) : [lowerExpression(builder, head)];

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
  loop.exit = exitOf(body);
  return step(builder, node, 'loop', terms, body);
}

function lowerTry(builder: Builder, node: ts.TryStatement): Step {
  const { tryBlock, catchClause, finallyBlock } = node;
  const decision: Decision = { form: 'try' };
  const lowerCatch = ({ variableDeclaration: caught, block }: ts.CatchClause): Step[] =>
    builder.scoped(boundNames(caught ? [caught] : []), () => {
      const span = caught && builder.span(caught);
      if (span) lowerBinding(builder, span, caught.name, builder.operation(span, 'other', []));
      return lowerArm(builder, decision, 1, [block]);
    });
  const body = [
    ...(catchClause ? lowerArm(builder, decision, 0, [tryBlock]) : lowerStatements(builder, [tryBlock])),
    ...(catchClause ? lowerCatch(catchClause) : []),
    ...(finallyBlock ? lowerStatements(builder, [finallyBlock]) : []),
  ];
  return step(builder, node, 'try', [], body);
}

function lowerSwitch(builder: Builder, node: ts.SwitchStatement): Step {
  const test = lowerExpression(builder, node.expression);
  const decision: Decision = { form: 'switch', test };
  const { clauses } = node.caseBlock;
  const body = builder.scoped(blockNames(clauses.flatMap((clause) => clause.statements)), () =>
    clauses.flatMap((clause, arm) => lowerArm(builder, decision, arm, clause.statements, labelOf(clause))),
  );
  return step(builder, node, 'switch', [test], body);
}

function labelOf(clause: ts.CaseOrDefaultClause): string | undefined {
  return ts.isCaseClause(clause) && ts.isStringLiteralLike(clause.expression) ? clause.expression.text : undefined;
}

function lowerArm(
  builder: Builder,
  decision: Decision,
  arm: number,
  statements: readonly ts.Statement[],
  label?: string,
): Step[] {
  const branch: Branch = { kind: 'branch', outer: builder.enclosure, decision, arm, label };
  const steps = builder.within(branch, () => lowerStatements(builder, statements));
  branch.exit = exitOf(steps);
  return steps;
}

function exitOf(steps: Step[]): Branch['exit'] {
  const last = steps.at(-1);
  if (last?.form === 'if') return exitOf(last.body) && exitOf(last.otherwise ?? []);
  return last?.form === 'return' || last?.form === 'throw' || last?.form === 'jump' ? last.form : undefined;
}

export function step(builder: Builder, node: ts.Node, form: Step['form'], terms: Term[], body: Step[] = []): Step {
  const { start, end } = builder.span(node);
  const result: Step = { kind: 'step', form, start, end, owner: builder.owner, terms, body };
  for (const term of terms) term.parent = result;
  return result;
}
