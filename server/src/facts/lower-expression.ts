import * as ts from 'typescript';
import { SyntaxKind as Kind } from 'typescript';
import type { Span } from '../workspace/text';
import type { Builder } from './builder';
import { lowerAssignment, noteMutation } from './lower-assignment';
import { declareType, lowerClass, lowerFunction } from './lower-function';
import { lowerMarkup } from './lower-markup';
import { commonJsExport, lowerModule } from './lower-module';
import type { Call, Decision, Entry, ListTerm, Member, ObjectTerm, Term, This } from './terms';

const SHORT_CIRCUIT_ARM = new Map([
  ['&&', 0],
  ['||', 1],
  ['??', 1],
]);

/** `name` is what the value is being assigned to; it names anonymous functions. */
export function lowerExpression(builder: Builder, node: ts.Node, name?: string): Term {
  const span = builder.span(node);
  switch (node.kind) {
    case Kind.Identifier: {
      const { text } = node as ts.Identifier;
      if (text === 'undefined') return builder.literal(span, undefined);
      const variable = builder.variableFor(node as ts.Identifier);
      // What a Vue template does not find in the script, it finds on the component.
      const component = !variable && builder.isInTemplate ? builder.collected.exports.get('default') : undefined;
      return component
        ? builder.member(span, builder.reference(span, '', component), text)
        : builder.reference(span, text, variable);
    }
    case Kind.StringLiteral:
    case Kind.NoSubstitutionTemplateLiteral:
      return builder.literal(span, (node as ts.StringLiteral).text);
    case Kind.NumericLiteral:
      return builder.literal(span, Number((node as ts.NumericLiteral).text));
    case Kind.TrueKeyword:
    case Kind.FalseKeyword:
      return builder.literal(span, node.kind === Kind.TrueKeyword);
    case Kind.NullKeyword:
      return builder.literal(span, null);
    case Kind.ThisKeyword:
    case Kind.SuperKeyword:
      return builder.term<This>(span, { kind: 'this', isSuper: node.kind === Kind.SuperKeyword });
    case Kind.ParenthesizedExpression:
    case Kind.AsExpression:
    case Kind.SatisfiesExpression:
    case Kind.TypeAssertionExpression:
    case Kind.NonNullExpression:
    case Kind.ExpressionWithTypeArguments:
    case Kind.AwaitExpression:
    case Kind.YieldExpression: {
      const inner = (node as ts.YieldExpression).expression;
      const term = inner ? lowerExpression(builder, inner, name) : builder.operation(span, 'other', []);
      term.outer = span;
      if (ts.isAssertionExpression(node)) declareType(builder, term, node.type);
      if (node.kind === Kind.AwaitExpression || node.kind === Kind.YieldExpression) term.awaited = true;
      return term;
    }
    case Kind.PropertyAccessExpression:
    case Kind.ElementAccessExpression:
      return lowerMember(builder, node as ts.AccessExpression, span);
    case Kind.CallExpression:
    case Kind.NewExpression:
      return lowerModule(builder, node as ts.CallExpression) ?? lowerCall(builder, node as ts.CallExpression, span);
    case Kind.ArrowFunction:
    case Kind.FunctionExpression:
      return lowerFunction(builder, node as ts.ArrowFunction, name);
    case Kind.ClassExpression:
      return lowerClass(builder, node as ts.ClassExpression, name);
    case Kind.ObjectLiteralExpression:
      return lowerObject(builder, node as ts.ObjectLiteralExpression, span);
    case Kind.ArrayLiteralExpression: {
      const items = (node as ts.ArrayLiteralExpression).elements.map((item) => lowerExpression(builder, item));
      return builder.term<ListTerm>(span, { kind: 'list', items }, items);
    }
    case Kind.JsxElement:
    case Kind.JsxSelfClosingElement:
    case Kind.JsxFragment:
      return lowerMarkup(builder, node);
    default:
      return lowerOperation(builder, node, span);
  }
}

function lowerOperation(builder: Builder, node: ts.Node, span: Span): Term {
  const lower = (child: ts.Node): Term => lowerExpression(builder, child);
  const inArm = (decision: Decision, arm: number, child: ts.Node): Term =>
    builder.within({ kind: 'branch', outer: builder.enclosure, decision, arm }, () => lower(child));

  if (ts.isBinaryExpression(node)) {
    const { kind } = node.operatorToken;
    const operator = ts.tokenToString(kind) ?? 'other';
    if (kind >= Kind.FirstAssignment && kind <= Kind.LastAssignment) {
      return lowerAssignment(builder, span, node.left, operator.slice(0, -1), (name) =>
        lowerExpression(builder, node.right, name),
      );
    }
    const test = lower(node.left);
    const arm = SHORT_CIRCUIT_ARM.get(operator);
    const right = arm === undefined ? lower(node.right) : inArm({ form: 'test', test }, arm, node.right);
    return builder.operation(span, operator, [test, right]);
  }
  if (ts.isConditionalExpression(node)) {
    const decision = { form: 'test', test: lower(node.condition) } as const;
    return builder.operation(span, '?:', [
      decision.test,
      inArm(decision, 0, node.whenTrue),
      inArm(decision, 1, node.whenFalse),
    ]);
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    const operator = ts.tokenToString(node.operator) ?? 'other';
    if (operator === '++' || operator === '--') {
      return lowerAssignment(builder, span, node.operand, operator[0]!, () => builder.literal(span, 1));
    }
    return builder.operation(span, operator === '-' ? 'negate' : operator, [lower(node.operand)]);
  }
  if (ts.isTemplateExpression(node)) {
    const parts = [builder.literal(span, node.head.text)];
    for (const { expression, literal } of node.templateSpans)
      parts.push(lower(expression), builder.literal(span, literal.text));
    return builder.operation(span, 'template', parts);
  }
  if (ts.isSpreadElement(node)) return builder.operation(span, '...', [lower(node.expression)]);
  if (ts.isDeleteExpression(node))
    return lowerAssignment(builder, span, node.expression, '', () => builder.literal(span, undefined));
  if (ts.isVoidExpression(node)) return builder.operation(span, 'void', [lower(node.expression)]);

  const operands: Term[] = [];
  node.forEachChild(
    (child) => void (ts.isExpression(child) && !ts.isMetaProperty(node) && operands.push(lower(child))),
  );
  return builder.operation(span, 'other', operands);
}

function lowerMember(builder: Builder, node: ts.AccessExpression, span: Span): Term {
  const exported = commonJsExport(builder, node);
  if (exported) return builder.reference(span, exported.name, exported);

  const object = lowerExpression(builder, node.expression);
  const key = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
  let member: Member;
  if (ts.isPropertyAccessExpression(node) || ts.isStringLiteralLike(key) || ts.isNumericLiteral(key)) {
    member = builder.member(span, object, (key as ts.Identifier).text);
  } else {
    const computed = lowerExpression(builder, key);
    member = builder.term<Member>(span, { kind: 'member', object, name: undefined, key: computed }, [object, computed]);
  }
  if (node.questionDotToken) member.isOptional = true;
  return member;
}

export function lowerCall(builder: Builder, node: ts.CallExpression | ts.NewExpression, span: Span): Call {
  const callee = lowerExpression(builder, node.expression);
  const args = (node.arguments ?? []).map((argument) => lowerExpression(builder, argument));
  const call = builder.call(span, callee, args);
  if (node.kind === Kind.NewExpression) call.isNew = true;
  noteMutation(builder, call);
  return call;
}

function lowerObject(builder: Builder, node: ts.ObjectLiteralExpression, span: Span): ObjectTerm {
  const entries = node.properties.map((property): Entry => {
    const { start, end } = builder.span(property);
    if (ts.isSpreadAssignment(property)) return { start, end, value: lowerExpression(builder, property.expression) };
    const name = writtenName(property.name);
    const key =
      name === undefined ? lowerExpression(builder, (property.name as ts.ComputedPropertyName).expression) : undefined;
    const value = ts.isPropertyAssignment(property)
      ? lowerExpression(builder, property.initializer, name)
      : ts.isShorthandPropertyAssignment(property)
        ? lowerExpression(builder, property.name)
        : lowerFunction(builder, property, name);
    return { start, end, name, key, value };
  });
  return builder.object(span, entries);
}

/** Undefined for a computed name. */
export function writtenName(name: ts.PropertyName): string | undefined {
  return ts.isComputedPropertyName(name) ? undefined : name.text;
}
