import * as ts from 'typescript';
import type { Span } from '../workspace/text';
import type { Builder } from './builder';
import { lowerExpression, writtenName } from './lower-expression';
import { commonJsExport } from './lower-module';
import type { Call, Definition, Member, Term, Variable } from './terms';

const MUTATING_METHODS = new Set(['push', 'unshift', 'splice', 'pop', 'shift']);

/** `operator` is empty for plain `=`, and `+` for `+=`. */
export function lowerAssignment(
  builder: Builder,
  span: Span,
  left: ts.Expression,
  operator: string,
  lowerValue: (name?: string) => Term,
): Definition {
  const variable = ts.isIdentifier(left) ? builder.variableFor(left) : commonJsExport(builder, left);
  if (variable && !operator) return builder.define(span, variable, lowerValue(variable.name));

  const target = lowerExpression(builder, left);
  const assigned = lowerValue(target.kind === 'member' ? target.name : undefined);
  const value = operator ? builder.operation(span, operator, [target, assigned]) : assigned;
  const whole = variable ?? variableOf(builder, target);
  const definition = builder.define(span, whole, value);
  target.parent ??= definition;
  if (!whole && target.kind === 'member') {
    definition.target = target;
    definition.variable = rootVariable(builder, target);
    definition.variable?.mutations.push(definition);
  }
  if (target.kind === 'list' || target.kind === 'object') reassignDestructured(builder, target);
  return definition;
}

export function noteMutation(builder: Builder, call: Call): void {
  if (call.callee.kind !== 'member') return;
  const { object } = call.callee;
  const isAssign = call.name === 'assign' && object.kind === 'name' && object.name === 'Object';
  const made = object.kind === 'name' && object.variable?.definitions[0]?.value;
  const isInsert =
    (call.name === 'set' || call.name === 'add') &&
    !!made &&
    made.kind === 'call' &&
    (made.name === 'Map' || made.name === 'Set');
  const changed = isAssign ? call.args[0] : isInsert || MUTATING_METHODS.has(call.name ?? '') ? object : undefined;
  const variable = changed && rootVariable(builder, changed);
  if (variable) (call.mutates = variable).mutations.push(call);
}

/** Binds a name or a pattern to a value; the first definition is the one that holds the whole value. */
export function lowerBinding(builder: Builder, span: Span, name: ts.BindingName, value: Term): Definition[] {
  if (ts.isIdentifier(name)) return [builder.define(span, builder.declare(name), value)];

  const whole = builder.newVariable('');
  const definitions = [builder.define(span, whole, value)];
  name.elements.forEach((element, index) => {
    if (ts.isOmittedExpression(element)) return;
    const elementSpan = builder.span(element);
    const source = builder.reference(elementSpan, '', whole);
    const part = element.dotDotDotToken
      ? builder.operation(elementSpan, 'rest', [source])
      : partOf(
          builder,
          elementSpan,
          source,
          ts.isArrayBindingPattern(name) ? index : (element.propertyName ?? element.name),
        );
    definitions.push(
      ...lowerBinding(builder, elementSpan, element.name, withDefault(builder, part, element.initializer)),
    );
  });
  return definitions;
}

export function withDefault(builder: Builder, value: Term, initializer: ts.Expression | undefined): Term {
  if (!initializer) return value;
  return builder.operation({ start: value.start, end: initializer.end }, '??', [
    value,
    lowerExpression(builder, initializer),
  ]);
}

function partOf(builder: Builder, span: Span, object: Term, property: number | ts.PropertyName | ts.BindingName): Term {
  const name = typeof property === 'number' ? String(property) : writtenName(property as ts.PropertyName);
  if (name !== undefined) return builder.member(span, object, name);
  const key = lowerExpression(builder, (property as ts.ComputedPropertyName).expression);
  return builder.term<Member>(span, { kind: 'member', object, name: undefined, key }, [object, key]);
}

/** After `[a, b] = f()`, the earlier values of a and b no longer hold. */
function reassignDestructured(builder: Builder, pattern: Term): void {
  if (pattern.kind === 'name') builder.define(pattern, pattern.variable, builder.operation(pattern, 'other', []));
  const parts =
    pattern.kind === 'list'
      ? pattern.items
      : pattern.kind === 'object'
        ? pattern.entries.map((entry) => entry.value)
        : [];
  for (const part of parts) reassignDestructured(builder, part);
}

function variableOf(builder: Builder, term: Term): Variable | undefined {
  if (term.kind === 'name') return term.variable;
  if (term.kind !== 'member' || term.object.kind !== 'this' || !term.name || !builder.thisClass) return undefined;
  return builder.memberVariable(builder.thisClass, term.name);
}

function rootVariable(builder: Builder, term: Term): Variable | undefined {
  return variableOf(builder, term) ?? (term.kind === 'member' ? rootVariable(builder, term.object) : undefined);
}
