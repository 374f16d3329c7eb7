import ts from 'typescript';
import type { Builder } from './builder';
import type { Binding } from './embedded';
import { lowerStatements } from './lower-statement';
import { lowerExpression, makeCall } from './lower-expression';
import type { Term } from './terms';

const HANDLER_ATTRIBUTE = /^on([A-Z]\w*)$|^(action|formAction)$/;

/** JSX. A handler attribute becomes a call that its event makes. */
export function lowerMarkup(builder: Builder, root: ts.Node): Term {
  const operands: Term[] = [];

  function visit(node: ts.Node): void {
    if (ts.isJsxOpeningLikeElement(node)) {
      for (const attribute of node.attributes.properties) visitAttribute(attribute, node);
    } else if (ts.isJsxExpression(node)) {
      if (node.expression) operands.push(lowerExpression(builder, node.expression));
    } else if (!ts.isJsxClosingElement(node)) {
      node.forEachChild(visit);
    }
  }

  /** `<input type="file">` is a control of its own kind. */
  function tagOf({ tagName, attributes }: ts.JsxOpeningLikeElement): string {
    return (
      /\btype=\W{1,2}(file|checkbox|radio|date|time)/.exec(attributes.getText(builder.source))?.[1] ??
      tagName.getText(builder.source)
    );
  }

  function visitAttribute(attribute: ts.JsxAttributeLike, element: ts.JsxOpeningLikeElement): void {
    if (ts.isJsxSpreadAttribute(attribute)) return void operands.push(lowerExpression(builder, attribute.expression));
    const { name, initializer } = attribute;
    const match = ts.isIdentifier(name) && HANDLER_ATTRIBUTE.exec(name.text);
    const handler = match && initializer && ts.isJsxExpression(initializer) && initializer.expression;
    if (!match || !handler) return initializer && visit(initializer);
    const call = makeCall(builder, attribute, lowerExpression(builder, handler), []);
    call.binding = { event: match[1]?.toLowerCase() ?? 'submit', tag: tagOf(element) };
    call.nameSpan = builder.span(name);
    operands.push(call);
  }

  visit(root);
  return builder.operation(builder.span(root), 'markup', operands);
}

/** A handler of a Vue, Svelte or HTML template: a function to call, or statements to run. */
export function lowerTemplateHandler(builder: Builder, block: ts.Block, binding: Binding): void {
  const [first, second] = block.statements;
  const only = first && !second && ts.isExpressionStatement(first) ? first.expression : undefined;
  builder.isInTemplate = true;
  let handler: Term;
  if (only && (ts.isIdentifier(only) || ts.isPropertyAccessExpression(only) || ts.isFunctionLike(only))) {
    handler = lowerExpression(builder, only);
  } else {
    const fn = (handler = builder.emptyFunction(builder.span(block), undefined));
    builder.owner.nested.push(fn);
    fn.steps = builder.inside(fn, undefined, () => lowerStatements(builder, block.statements));
  }
  builder.isInTemplate = false;
  const call = makeCall(builder, block, handler, []);
  call.binding = binding;
  call.nameSpan = builder.span(block);
}
