import * as ts from 'typescript';
import { plus } from '../workspace/lists';
import type { Builder } from './builder';
import { lowerBinding, withDefault } from './lower-assignment';
import { lowerCall, lowerExpression, writtenName } from './lower-expression';
import { lowerBlock, returnStep } from './lower-statement';
import { boundNames } from './scopes';
import type { Call, ClassTerm, Definition, FunctionTerm, Member, Name, Parameter, Term } from './terms';

export function lowerFunction(
  builder: Builder,
  node: ts.FunctionLikeDeclaration,
  name: string | undefined,
  memberOf?: ClassTerm,
): FunctionTerm {
  const fn = builder.emptyFunction(builder.span(node), (node.name && writtenName(node.name)) ?? name);
  fn.isArrow = ts.isArrowFunction(node);
  fn.isAsync = hasModifier(node, ts.SyntaxKind.AsyncKeyword);
  fn.isGetter = ts.isGetAccessor(node);
  fn.memberOf = memberOf;
  if (memberOf) fn.decorators = lowerDecorators(builder, node);
  builder.owner.nested = plus(builder.owner.nested, fn);
  builder.inside(fn, fn.isArrow ? builder.thisClass : memberOf, () => lowerSignatureAndBody(builder, node));
  return fn;
}

export function lowerClass(
  builder: Builder,
  node: ts.ClassLikeDeclaration,
  assignedName: string | undefined,
): ClassTerm {
  const span = builder.span(node);
  const name = node.name?.text ?? assignedName;
  const parent = node.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  const base = parent && lowerExpression(builder, parent);
  const ports = (node.heritageClauses ?? []).flatMap(({ types }) =>
    types.flatMap(({ expression }) => (ts.isIdentifier(expression) ? expression.text : [])),
  );
  const construct = builder.emptyFunction(span, name);
  const decorators = lowerDecorators(builder, node);
  const term = builder.term<ClassTerm>(
    span,
    { kind: 'class', name, base, ports, members: new Map(), construct, decorators },
    [base, construct],
  );
  construct.memberOf = term;
  builder.collected.classes.push(term);
  builder.owner.nested.push(construct);

  for (const member of node.members) {
    const memberName = member.name && writtenName(member.name);
    const define = (value: Term, type?: ts.TypeNode): void => {
      const definition = builder.define(builder.span(member), builder.memberVariable(term, memberName ?? ''), value);
      declareType(builder, definition, type);
      definition.parent = term;
    };
    if (ts.isConstructorDeclaration(member) && member.body) {
      builder.inside(construct, term, () => lowerSignatureAndBody(builder, member));
    } else if (ts.isPropertyDeclaration(member)) {
      builder.inside(construct, term, () => {
        const { initializer } = member;
        define(
          initializer ? lowerExpression(builder, initializer, memberName) : builder.literal(span, undefined),
          member.type,
        );
      });
    } else if ((ts.isMethodDeclaration(member) || ts.isAccessor(member)) && member.body) {
      const method = lowerFunction(builder, member, memberName, term);
      if (!ts.isSetAccessor(member)) define(method);
    }
  }
  return term;
}

export function declareType(builder: Builder, term: Term, node: ts.TypeNode | undefined): void {
  const type = lowerType(builder, node);
  if (!type) return;
  term.type = type;
  builder.collected.typed.push(term);
}

/** The name that a type refers to, as a term that is not a use of that name. */
function lowerType(builder: Builder, node: ts.TypeNode | undefined): Term | undefined {
  if (!node) return undefined;
  if (ts.isUnionTypeNode(node)) return lowerType(builder, node.types.find(ts.isTypeReferenceNode));
  if (!ts.isTypeReferenceNode(node)) return undefined;
  const span = builder.span(node);
  const lowerName = (name: ts.EntityName): Term =>
    ts.isIdentifier(name)
      ? builder.term<Name>(span, { kind: 'name', name: name.text, variable: builder.variableFor(name) })
      : builder.term<Member>(span, { kind: 'member', object: lowerName(name.left), name: name.right.text });
  return lowerName(node.typeName);
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return (ts.canHaveModifiers(node) && node.modifiers?.some((modifier) => modifier.kind === kind)) ?? false;
}

function lowerSignatureAndBody(builder: Builder, node: ts.FunctionLikeDeclaration): void {
  const { owner } = builder;
  const { body } = node;
  const names = boundNames(node.parameters);
  builder.scoped(body && ts.isBlock(body) ? builder.withHoisted(names, body) : names, () => {
    owner.parameters = lowerParameters(builder, node);
    if (body) owner.steps = ts.isBlock(body) ? lowerBlock(builder, body.statements) : [returnStep(builder, body, body)];
  });
}

function lowerParameters(builder: Builder, node: ts.FunctionLikeDeclaration): Definition[] {
  const parameters = node.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== 'this');
  return parameters.map((parameter, index) => {
    const span = builder.span(parameter);
    const name = ts.isIdentifier(parameter.name) ? parameter.name.text : '';
    const passed = builder.term<Parameter>(span, {
      kind: 'parameter',
      name,
      index,
      isRest: !!parameter.dotDotDotToken,
    });
    const definition = lowerBinding(
      builder,
      span,
      parameter.name,
      withDefault(builder, passed, parameter.initializer),
    )[0]!;
    declareType(builder, definition, parameter.type);
    if (builder.thisClass && ts.isParameterPropertyDeclaration(parameter, node)) {
      builder.define(
        span,
        builder.memberVariable(builder.thisClass, name),
        builder.reference(span, name, definition.variable),
      );
    }
    return definition;
  });
}

function lowerDecorators(builder: Builder, node: ts.Node): Call[] {
  const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  return decorators.flatMap(({ expression }) =>
    ts.isCallExpression(expression) ? [lowerCall(builder, expression, builder.span(expression))] : [],
  );
}
