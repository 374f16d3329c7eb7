import * as ts from 'typescript';
import type { RuleFinding } from '../rules/finding';
import type { Site } from '../model/trace/traces';
import { indentAt, startsLine, styleOf } from './code/style';
import { nodeAt, treeOf } from './code/syntax';
import type { OfferedFix, TextChange } from './fix';

export const SUPPRESSION_REASON = 'why this is fine';

export function suppress({ rule }: RuleFinding, site: Site): OfferedFix {
  return {
    kind: 'offered',
    id: 'suppress',
    title: `Suppress ${rule} here, with a reason`,
    changesLayout: false,
    plan: () => ({
      edits: [{ file: site.facts.file, changes: [comment(`firebreak-ignore ${rule} -- ${SUPPRESSION_REASON}`, site)] }],
      newFiles: [],
      notes: [],
      steps: [],
    }),
  };
}

/** Above the innermost statement or expression that holds the call and starts a line, so that it covers little else. */
function comment(directive: string, { facts, call }: Site): TextChange {
  const { file } = facts;
  const source = treeOf(file);
  for (let node = nodeAt(source, call); !ts.isSourceFile(node); node = node.parent) {
    if (ts.isJsxExpression(node) || ts.isTemplateSpan(node)) break;
    const start = node.getStart(source);
    if (startsLine(file, start) && !ts.isBlock(node))
      return { start, end: start, text: `// ${directive}${styleOf(facts).newline}${indentAt(file, start)}` };
  }
  return { start: call.start, end: call.start, text: `/* ${directive} */ ` };
}
