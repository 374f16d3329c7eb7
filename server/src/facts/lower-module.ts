import * as ts from 'typescript';
import type { Builder } from './builder';
import { lowerExpression } from './lower-expression';
import { WHOLE_EXPORT, type ModuleTerm, type Term, type Variable } from './terms';

/** `require('x')` or `import('x')`. */
export function lowerModule(builder: Builder, node: ts.CallExpression): ModuleTerm | undefined {
  const { expression } = node;
  const isLoad =
    expression.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(expression) && expression.text === 'require');
  const specifier = isLoad ? (node.arguments as ts.NodeArray<ts.Expression> | undefined)?.[0] : undefined;
  return specifier && ts.isStringLiteralLike(specifier) ? moduleTerm(builder, node, specifier) : undefined;
}

/** The export that `module.exports`, `module.exports.x` or `exports.x` stands for. */
export function commonJsExport(builder: Builder, node: ts.Node): Variable | undefined {
  if (!builder.namesExports || !ts.isPropertyAccessExpression(node)) return undefined;
  if (isModuleExports(builder, node)) return builder.exportSlot(WHOLE_EXPORT);
  return isModuleExports(builder, node.expression) || isGlobal(builder, node.expression, 'exports')
    ? builder.exportSlot(node.name.text)
    : undefined;
}

function isModuleExports(builder: Builder, node: ts.Node): boolean {
  return (
    ts.isPropertyAccessExpression(node) && node.name.text === 'exports' && isGlobal(builder, node.expression, 'module')
  );
}

function isGlobal(builder: Builder, node: ts.Node, name: string): boolean {
  return ts.isIdentifier(node) && node.text === name && !builder.variableFor(node);
}

/** The definitions of an import or export statement; undefined for any other statement. */
export function lowerModuleStatement(builder: Builder, node: ts.Statement): Term[] | undefined {
  if (ts.isImportDeclaration(node)) return lowerImport(builder, node);
  if (ts.isExportDeclaration(node)) return lowerExportList(builder, node);
  if (ts.isExportAssignment(node)) {
    const slot = builder.exportSlot(node.isExportEquals ? WHOLE_EXPORT : 'default');
    return [builder.define(builder.span(node), slot, lowerExpression(builder, node.expression))];
  }
  if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
    return [bind(builder, builder.declare(node.name), node, node.moduleReference.expression)];
  }
  return undefined;
}

function lowerImport(builder: Builder, { importClause, moduleSpecifier: from }: ts.ImportDeclaration): Term[] {
  if (!importClause) return [moduleTerm(builder, from, from)];
  const { name, namedBindings } = importClause;
  const definitions = name ? [bind(builder, builder.declare(name), name, from, 'default')] : [];
  if (namedBindings && ts.isNamespaceImport(namedBindings)) {
    definitions.push(bind(builder, builder.declare(namedBindings.name), namedBindings, from));
  } else {
    for (const element of namedBindings?.elements ?? []) {
      definitions.push(
        bind(builder, builder.declare(element.name), element, from, (element.propertyName ?? element.name).text),
      );
    }
  }
  return definitions;
}

function lowerExportList(builder: Builder, { exportClause, moduleSpecifier: from }: ts.ExportDeclaration): Term[] {
  if (!exportClause) {
    if (from && ts.isStringLiteralLike(from)) builder.collected.starExports.push(from.text);
    return [];
  }
  if (ts.isNamespaceExport(exportClause)) {
    return from ? [bind(builder, builder.exportSlot(exportClause.name.text), exportClause, from)] : [];
  }
  return exportClause.elements.flatMap((element) => {
    const local = element.propertyName ?? element.name;
    if (from) return [bind(builder, builder.exportSlot(element.name.text), element, from, local.text)];
    const variable = ts.isIdentifier(local) && builder.variableFor(local);
    if (variable) builder.exportAs(element.name.text, variable);
    return [];
  });
}

function bind(
  builder: Builder,
  variable: Variable | undefined,
  node: ts.Node,
  from: ts.Expression,
  name?: string,
): Term {
  const module = moduleTerm(builder, node, from);
  return builder.define(module, variable, name === undefined ? module : builder.member(module, module, name));
}

function moduleTerm(builder: Builder, node: ts.Node, from: ts.Expression): ModuleTerm {
  const specifier = ts.isStringLiteralLike(from) ? from.text : '';
  const term = builder.term<ModuleTerm>(builder.span(node), { kind: 'module', specifier });
  builder.collected.modules.push(term);
  return term;
}
