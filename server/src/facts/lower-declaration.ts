import * as ts from 'typescript';
import { SyntaxKind as Kind } from 'typescript';
import type { Builder } from './builder';
import { lowerBinding, withDefault } from './lower-assignment';
import { lowerExpression, writtenName } from './lower-expression';
import { declareType, hasModifier, lowerClass, lowerFunction } from './lower-function';
import { lowerStatements, step } from './lower-statement';
import { blockNames } from './scopes';
import type { Definition, ObjectTerm, Parameter, Step, Term } from './terms';

export function lowerDeclaration(builder: Builder, node: ts.Statement): Definition[] {
  const isExported = isExportedByFile(builder, node);
  const named = (name: ts.Identifier | undefined, value: Term): Definition[] => [
    builder.define(value, (name && builder.declare(name)) ?? builder.newVariable('default'), value),
  ];

  let definitions: Definition[] = [];
  if (ts.isVariableStatement(node)) definitions = lowerVariables(builder, node.declarationList, node);
  else if (ts.isFunctionDeclaration(node) && node.body)
    definitions = named(node.name, lowerFunction(builder, node, undefined));
  else if (ts.isClassDeclaration(node)) definitions = named(node.name, lowerClass(builder, node, undefined));
  else if (ts.isEnumDeclaration(node)) definitions = named(node.name, lowerEnum(builder, node));

  for (const { variable } of isExported ? definitions : []) {
    if (variable?.name) builder.exportAs(hasModifier(node, Kind.DefaultKeyword) ? 'default' : variable.name, variable);
  }
  return definitions;
}

/** `given` is the value of a loop's variable. */
export function lowerVariables(
  builder: Builder,
  list: ts.VariableDeclarationList,
  statement: ts.Statement,
  given?: Term,
): Definition[] {
  const lowered = list.declarations.map((declaration) => {
    const { name, initializer } = declaration;
    const span = builder.span(declaration);
    const text = ts.isIdentifier(name) ? name.text : undefined;
    const absent = (): Term =>
      hasModifier(statement, Kind.DeclareKeyword)
        ? builder.reference(span, text ?? '', undefined)
        : builder.literal(span, undefined);
    const value = isSvelteProperty(builder, list, statement)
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
  return lowered.length === 1 ? lowered[0]! : lowered.flat();
}

/** A namespace is its statements, and at its closing brace an object of what they export. */
export function lowerNamespace(builder: Builder, node: ts.ModuleDeclaration): Step[] {
  const { body, name } = node;
  if (!body || !ts.isModuleBlock(body) || !ts.isIdentifier(name)) return [];
  const variable = builder.declare(name)!;
  return builder.scoped(blockNames(body.statements), () => {
    const steps = lowerStatements(builder, body.statements);
    const span = { start: node.end - 1, end: node.end };
    const exported = blockNames(body.statements.filter((one) => hasModifier(one, Kind.ExportKeyword)));
    if (!exported.length) return steps;
    const entries = exported.map((key) => ({
      ...span,
      name: key,
      value: builder.reference(span, key, builder.variableFor({ text: key })),
    }));
    const last = step(builder, node, 'declaration', [builder.define(span, variable, builder.object(span, entries))]);
    if (isExportedByFile(builder, node)) builder.exportAs(name.text, variable);
    return [...steps, Object.assign(last, span)];
  });
}

function isExportedByFile({ source }: Builder, node: ts.Statement): boolean {
  return hasModifier(node, Kind.ExportKeyword) && source.statements.includes(node);
}

/** In Svelte, `export let` declares a property, and its value is only a default. */
function isSvelteProperty(builder: Builder, list: ts.VariableDeclarationList, statement: ts.Statement): boolean {
  return (
    !!(list.flags & ts.NodeFlags.Let) &&
    builder.source.fileName.endsWith('.svelte') &&
    hasModifier(statement, Kind.ExportKeyword)
  );
}

function lowerEnum(builder: Builder, node: ts.EnumDeclaration): ObjectTerm {
  const entries = node.members.map((member) => {
    const span = builder.span(member);
    const value = member.initializer
      ? lowerExpression(builder, member.initializer)
      : builder.operation(span, 'other', []);
    return { ...span, name: writtenName(member.name), value };
  });
  return builder.object(builder.span(node), entries);
}
