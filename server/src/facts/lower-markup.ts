import * as ts from 'typescript';
import type { Builder } from './builder';
import type { Binding } from './embedded';
import { lowerBlock } from './lower-statement';
import { lowerExpression } from './lower-expression';
import type { Entry, Term } from './terms';

const HANDLER_ATTRIBUTE = /^on([A-Z]\w*)$|^(action|formAction)$/;
const PATH_ATTRIBUTE = /\w(Ref|Reference|Doc|Snap|Snapshot)$|^(doc|snapshot|collection(Name|Path)?)$/;

/** JSX. A handler attribute becomes a call that its event makes, and a component that is handed a document is called. */
export function lowerMarkup(builder: Builder, root: ts.Node): Term {
  const operands: Term[] = [];

  function visit(node: ts.Node): void {
    if (ts.isJsxOpeningLikeElement(node)) {
      if (isHandedPath(node)) operands.push(lowerComponent(node));
      else for (const attribute of node.attributes.properties) visitAttribute(attribute, node);
    } else if (ts.isJsxExpression(node)) {
      if (node.expression) operands.push(lowerExpression(builder, node.expression));
    } else if (!ts.isJsxClosingElement(node)) {
      node.forEachChild(visit);
    }
  }

  /** `<input type="file">` and `<div role="button">` are controls of their own kinds. */
  function tagOf({ tagName, attributes }: ts.JsxOpeningLikeElement): string {
    return (
      /\b(?:type|role)=\W{1,2}(file|checkbox|radio|date|time|button)/.exec(attributes.getText(builder.source))?.[1] ??
      tagName.getText(builder.source)
    );
  }

  function visitAttribute(attribute: ts.JsxAttributeLike, element: ts.JsxOpeningLikeElement): void {
    if (ts.isJsxSpreadAttribute(attribute)) return void operands.push(lowerExpression(builder, attribute.expression));
    const { name, initializer } = attribute;
    const match = ts.isIdentifier(name) && HANDLER_ATTRIBUTE.exec(name.text);
    const handler = match && initializer && ts.isJsxExpression(initializer) && initializer.expression;
    if (!match || !handler) return initializer && visit(initializer);
    const call = builder.call(builder.span(attribute), lowerExpression(builder, handler), []);
    call.binding = { event: match[1]?.toLowerCase() ?? 'submit', tag: tagOf(element) };
    call.nameSpan = builder.span(name);
    operands.push(call);
  }

  function lowerComponent(element: ts.JsxOpeningLikeElement): Term {
    const entries = element.attributes.properties.map((attribute): Entry => {
      const span = builder.span(attribute);
      if (ts.isJsxSpreadAttribute(attribute)) return { ...span, value: lowerExpression(builder, attribute.expression) };
      const name = attribute.name.getText(builder.source);
      const { initializer } = attribute;
      const written = initializer && ts.isJsxExpression(initializer) ? initializer.expression : initializer;
      if (written && !HANDLER_ATTRIBUTE.test(name)) return { ...span, name, value: lowerExpression(builder, written) };
      // A handler runs by its event here, and must not run again in the component.
      visitAttribute(attribute, element);
      return { ...span, name, value: builder.operation(span, 'unknown', []) };
    });
    const props = builder.object(builder.span(element.attributes), entries);
    return builder.call(builder.span(element), lowerExpression(builder, element.tagName as ts.Identifier), [props]);
  }

  visit(root);
  return builder.operation(builder.span(root), 'markup', operands);
}

function isHandedPath({ tagName, attributes }: ts.JsxOpeningLikeElement): boolean {
  return (
    ts.isIdentifier(tagName) &&
    /^[A-Z]/.test(tagName.text) &&
    attributes.properties.some(({ name }) => name && ts.isIdentifier(name) && PATH_ATTRIBUTE.test(name.text))
  );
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
    fn.steps = builder.inside(fn, undefined, () => lowerBlock(builder, block.statements));
  }
  builder.isInTemplate = false;
  const call = builder.call(builder.span(block), handler, []);
  call.binding = binding;
  call.nameSpan = builder.span(block);
}
