import { readFileSync } from 'node:fs';
import ts from 'typescript';

const INLINED_ENUMS = ['SyntaxKind', 'NodeFlags'];
// Set-up of the language service and its server, which would keep all of them alive.
const SET_UP = /^(__export\(|register(CodeFix|Refactor)\(|module\.exports|0 &&|_(?!Version\b)\w+\.\w+ =)/;
const NAMESPACE_END = /\}\)\((\w+) \|\| \(\1 = \{\}\)\);$/;

/**
 * An esbuild plugin. The compiler ships as one CommonJS file, which takes longer to load than a small project takes to
 * scan. Served as a module of plain declarations, it loses everything that the parser and the resolver do not use.
 */
export const trimTypeScript = {
  name: 'trim-typescript',
  setup(build) {
    build.onResolve({ filter: /^typescript$/ }, () => ({ path: 'api', namespace: 'compiler-api' }));
    build.onLoad({ filter: /./, namespace: 'compiler-api' }, () => ({
      contents: api(),
      loader: 'ts',
      resolveDir: '.',
    }));
    build.onLoad({ filter: /typescript[\\/]lib[\\/]typescript\.js$/ }, ({ path }) => ({ contents: asModule(path) }));
  },
};

/** Enums that are declared as such become numbers where they are used. */
function api() {
  const members = (name) => Object.entries(ts[name]).filter(([, value]) => typeof value === 'number');
  const enums = INLINED_ENUMS.map((name) => `export enum ${name} { ${members(name).map((pair) => pair.join('='))} }`);
  return [`export * from 'typescript/lib/typescript.js';`, ...enums].join('\n');
}

function asModule(path) {
  const source = ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest);
  const textOf = (node) => node.getText(source);
  const { statements } = source.statements[1].expression.expression.expression.body;
  const table = statements.find((statement) => textOf(statement).startsWith('__export(typescript_exports'));
  const exports = table.expression.arguments[1].properties.map(
    ({ name, initializer }) => `${textOf(initializer.body)} as ${name.text}`,
  );
  const droppable = (name, value) => `var ${name} = /* @__PURE__ */ (() => (${value}))();`;
  const code = statements.flatMap((statement) => {
    const text = textOf(statement);
    // The table of messages becomes one variable for each, since the parser uses few of them.
    if (text.startsWith('var Diagnostics =')) {
      const messages = statement.declarationList.declarations[0].initializer.properties;
      return messages.map(({ name, initializer }) => droppable(`Diagnostics.${name.text}`, textOf(initializer)));
    }
    const [, namespace] = NAMESPACE_END.exec(text.slice(-100)) ?? [];
    if (namespace) return droppable(namespace, `${text.slice(0, -1)}, ${namespace}`);
    if (!ts.isVariableStatement(statement)) return SET_UP.test(text) ? [] : text;
    return statement.declarationList.declarations.map(({ name, initializer }) =>
      initializer ? droppable(textOf(name), textOf(initializer)) : `var ${textOf(name)};`,
    );
  });
  const exported = exports.filter((one) => one !== 'Diagnostics as Diagnostics');
  return `${code.join('\n').replace(/(?<![\w.])Diagnostics\./g, 'Diagnostics_')}\nexport { ${exported} };`;
}
