import ts from 'typescript';
import { memoized } from '../workspace/memo';
import type { TextFile } from '../workspace/text';
import { Builder } from './builder';
import { findDirectives } from './directives';
import { scriptOf, syntaxErrors, type Binding } from './embedded';
import { lowerTemplateHandler } from './lower-markup';
import { lowerStatements } from './lower-statement';
import { bindSource, parseSource } from './parse';
import type { FileFacts } from './terms';

/** Parses a file once per version of its text. The syntax tree is not kept. */
export const factsOf = memoized(extractFacts);

function extractFacts(file: TextFile): FileFacts {
  const source = parseSource(file);
  bindSource(source);
  const builder = new Builder(source);
  const { handlers } = scriptOf(file);
  const bindingOf = (node: ts.Statement): Binding | undefined =>
    handlers.size ? handlers.get(node.getStart(source)) : undefined;
  builder.body.steps = lowerStatements(
    builder,
    source.statements.filter((node) => !bindingOf(node)),
  );
  for (const node of source.statements) {
    const binding = bindingOf(node);
    if (binding && ts.isBlock(node)) lowerTemplateHandler(builder, node, binding);
  }

  const [error] = syntaxErrors(source);
  const syntaxError = error && {
    span: { start: error.start, end: error.start + error.length },
    message: ts.flattenDiagnosticMessageText(error.messageText, ' '),
  };
  return { file, body: builder.body, ...builder.collected, directives: findDirectives(source), syntaxError };
}
