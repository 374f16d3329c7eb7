import * as ts from 'typescript';
import { contains, outerSpan, receiverOf, someWithin, stepOf } from '../../facts/navigate';
import type { Call, Step, Term } from '../../facts/terms';
import type { BlindWrite, OnlyAdds } from '../../model/transactions/verdict';
import type { Span } from '../../workspace/text';
import type { Dialect, WriteCode } from '../code/dialect';
import type { FileEditor } from '../code/file-editor';
import { indentAt, quoted, reindented, startsLine } from '../code/style';
import {
  commentsIn,
  editedSlice,
  freeName,
  isResultUsed,
  mentions,
  nodeAt,
  operandText,
  startWithComments,
  withoutEntry,
} from '../code/syntax';
import type { TextChange } from '../fix';
import { transformChange } from './transform-change';

/** Where the callback's own statements and comments go: before the statement, into a new body, or into a function called on the spot. */
type Room = 'before' | 'body' | 'function';

/** Puts plain writes in the place of a `runTransaction` call. */
export function replaceTransaction(call: Call, verdict: OnlyAdds, editor: FileEditor, dialect: Dialect): void {
  const { file, style, source } = editor;
  const step = stepOf(call);
  const lost = (copied: Span[]): Span[] =>
    commentsIn(source, call).filter((comment) => !copied.some((span) => contains(span, comment)));

  const trial = writerFor(editor, dialect, '');
  const waits = mentions(trial.expression(call, { ...verdict, whenMissing: undefined }), 'await');
  const loose = lost([...trial.copied, ...verdict.kept]);
  const preamble = [...verdict.kept, ...loose].sort((a, b) => a.start - b.start);
  const isStuck = (waits && !call.awaited) || (!step && preamble.length > 0);
  const room = isStuck ? 'function' : preamble.length ? roomFor(call, step!, verdict, editor) : 'before';

  // A new body opens on the line of its arrow.
  const arrowEnd = room === 'body' ? /=>\s*$/.exec(file.text.slice(0, step!.start))?.index : undefined;
  const indent = indentAt(file, arrowEnd ?? call.start);
  const inner = room === 'before' ? indent : indent + style.indent;
  const writer = writerFor(editor, dialect, inner);
  const expression = writer.expression(call, verdict);
  const lines = (spans: Span[]): string => spans.map((span) => writer.copy(span) + style.newline + inner).join('');

  if (room === 'before') {
    const lastKept = preamble.findLastIndex((span) => verdict.kept.includes(span as Step));
    // The comments above the statement, directives among them, stay with the write.
    if (step) editor.insert(startWithComments(nodeAt(source, step)), lines(preamble.slice(0, lastKept + 1)));
    if (step) editor.insert(step.start, lines(preamble.slice(lastKept + 1)));
    return editor.replace(call, expression);
  }
  const open = `{${style.newline}${inner}${lines(preamble)}return `;
  const close = `${style.semicolon}${style.newline}${indent}}`;
  if (room === 'function') return editor.replace(call, `(async () => ${open}${expression}${close})()`);
  if (arrowEnd === undefined) editor.insert(step!.start, open);
  else editor.replace({ start: arrowEnd, end: step!.start }, `=> ${open}`);
  editor.replace(call, expression);
  editor.insert(step!.end, close);
}

function roomFor(call: Call, step: Step, { kept }: OnlyAdds, { file, source, facts }: FileEditor): Room {
  let first: Term = call;
  while (
    first.parent &&
    first.parent.kind !== 'step' &&
    (first.parent.kind === 'definition' || first.parent.start === outerSpan(first).start)
  )
    first = first.parent;
  const runsFirst =
    first.parent === step && step.terms[0] === first && ['expression', 'return', 'declaration'].includes(step.form);

  const terms = kept.flatMap((one) => one.terms);
  const around =
    file.slice({ start: step.owner.start, end: call.start }) + file.slice({ start: call.end, end: step.owner.end });
  const clashes = facts.variables.some(
    ({ name, definitions }) => definitions.some((one) => terms.includes(one)) && mentions(around, name),
  );
  // Out of the callback, an `await` needs an async function, and an error must still reach whoever handles the rejection.
  const canWait = call.awaited || !terms.some(waitsWithin);
  const keepsErrors = call.awaited || kept.every((one) => one.form === 'declaration');
  if (!runsFirst || clashes || !canWait || !keepsErrors) return 'function';

  const node = nodeAt(source, step);
  if (ts.isArrowFunction(node.parent)) return 'body';
  return (ts.isBlock(node.parent) || ts.isSourceFile(node.parent)) && startsLine(file, step.start)
    ? 'before'
    : 'function';
}

interface Writer {
  /** The parts of the old text that the new text has taken over. */
  copied: Span[];
  copy(span: Span): string;
  expression(call: Call, verdict: OnlyAdds): string;
}

function writerFor({ file, style }: FileEditor, dialect: Dialect, indent: string): Writer {
  const copied: Span[] = [];
  const deeper = indent + style.indent;

  function copy(span: Span, changes: TextChange[] = [], to = indent): string {
    const own = changes.filter((change) => contains(span, change)).sort((a, b) => a.start - b.start);
    const edges = [span.start, ...own.flatMap((change) => [change.start, change.end]), span.end];
    for (let index = 0; index < edges.length; index += 2) copied.push({ start: edges[index]!, end: edges[index + 1]! });
    return reindented(editedSlice(file, span, own), indentAt(file, span.start), to);
  }

  function operand(term: Term): string {
    copied.push(outerSpan(term));
    return reindented(operandText(file, term), indentAt(file, term.start), indent);
  }

  function writeCode({ call, method, reference, args, sums, spread }: BlindWrite, to: string): WriteCode {
    const changes = sums.map((sum) => transformChange(sum, file, dialect));
    copied.push(...sums.flatMap((sum) => sum.amounts.map(({ term }) => term)));
    const [payload] = args;
    if (spread && payload?.kind === 'object') changes.push(withoutEntry(file, payload, spread));
    const texts = (method === 'unchanged' ? args : args.slice(0, 1)).map((arg) => copy(outerSpan(arg), changes, to));
    return {
      method: method === 'unchanged' ? call.name! : method === 'merge' ? 'set' : method,
      reference: operand(reference),
      args: method === 'merge' ? [...texts, '{ merge: true }'] : texts,
    };
  }

  function whenMissing(steps: Step[]): string {
    const kept = steps.filter((step) => step.form !== 'return' || step.terms.length);
    const error = freeName(['error', 'failure'], (name) => kept.some((step) => mentions(file.slice(step), name)));
    const rethrow = `if (${error}.code !== ${quoted(dialect.sdk.notFoundCode, style)}) throw ${error}${style.semicolon}`;
    const body = [rethrow, ...kept.map((step) => copy(step, [], deeper))]
      .map((line) => style.newline + deeper + line)
      .join('');
    const waits = kept.some((step) => step.terms.some(waitsWithin));
    return `${waits ? 'async ' : ''}(${error}) => {${body}${style.newline}${indent}}`;
  }

  function expression(call: Call, verdict: OnlyAdds): string {
    const [only, second] = verdict.writes;
    const database = dialect.sdk.style === 'functions' ? call.args[0]! : receiverOf(call)!;
    const write = second
      ? dialect.batch(
          operand(database),
          verdict.writes.map((one) => writeCode(one, deeper)),
          style.newline + deeper,
        )
      : dialect.write(writeCode(only!, indent));

    // A server's write resolves to its own result, where the transaction resolved to the callback's.
    const result = !isResultUsed(call)
      ? undefined
      : verdict.returns
        ? copy(outerSpan(verdict.returns))
        : dialect.sdk.side === 'server'
          ? 'undefined'
          : undefined;
    const handler = verdict.whenMissing && whenMissing(verdict.whenMissing);
    return `${write}${result ? `.then(() => ${result})` : ''}${handler ? `.catch(${handler})` : ''}`;
  }

  return { copied, copy, expression };
}

function waitsWithin(term: Term): boolean {
  return someWithin(term, (part) => !!part.awaited);
}
