import ts from 'typescript';
import { contains, enclosuresOf, outerSpan, receiverOf, soleValue, someWithin, stepsWithin } from '../facts/navigate';
import type { Call, FunctionTerm, Term } from '../facts/terms';
import type { Model } from '../model/model';
import { DATABASE_MAKERS } from '../model/sdk';
import type { Trace, WriteTrace } from '../model/trace/traces';
import type { Span } from '../workspace/text';
import type { Rewrite } from './attempt';
import { partsOfCall } from './code/call-parts';
import type { ChangeSet } from './code/change-set';
import { Dialect } from './code/dialect';
import type { FileEditor } from './code/file-editor';
import { indentAt } from './code/style';
import { isResultUsed, spanOf, statementAt } from './code/syntax';
import { throughWriter } from './code/through-writer';
import { Refusal, type Advice } from './fix';

/** The code that starts the writes: a loop, or a call such as `map`. */
interface Starter {
  span: Span;
  owner: FunctionTerm;
  call?: Call;
}

/** Hands the writes of a loop to a BulkWriter. Each keeps its own promise, so failures go where they went. */
export function useBulkWriter([trace]: Trace[], model: Model): Rewrite {
  const title = 'Pace the writes with a BulkWriter';
  return { id: 'use-bulk-writer', title, changesLayout: false, apply: (changes) => pace(trace!, model, changes) };
}

function pace(trace: Trace, model: Model, changes: ChangeSet): Advice {
  if (trace.kind !== 'write')
    throw new Refusal("Each batch is atomic, and a BulkWriter's writes are not. Await each commit in turn.");
  const { facts, call } = trace.site;
  const editor = changes.source(facts);
  const dialect = new Dialect(editor, trace, changes.layout.packages);
  if (dialect.sdk.side === 'client')
    throw new Refusal('Only the server SDKs have a BulkWriter. Commit batches one after another.');
  if (call.name === 'recursiveDelete')
    throw new Refusal('recursiveDelete() paces itself, one call at a time. Await each in turn.');

  const starter = starterOf(trace, editor);
  const all = waiterOf(starter, call);
  if (
    trace.op === 'add' &&
    isResultUsed(call) &&
    (!all || isResultUsed(all) || call.parent?.kind === 'member' || call.parent?.kind === 'definition')
  )
    throw new Refusal("The new document's reference is used, and a BulkWriter does not give it.");

  const statement = spanOf(statementAt(editor.source, starter.span));
  const writer = editor.newName('writer', 'bulkWriter');
  const lineBreak = editor.style.semicolon + editor.style.newline + indentAt(editor.file, statement.start);
  const top =
    ts.getLeadingCommentRanges(editor.file.text, statementAt(editor.source, starter.span).pos)?.[0]?.pos ??
    statement.start;
  editor.insert(
    top,
    `const ${writer} = ${databaseFor(trace, statement, model, editor, dialect)}.bulkWriter()${lineBreak}`,
  );
  for (const edit of throughWriter(trace, writer, editor, dialect)) editor.replace(edit, edit.text);

  if (all) closeBefore(all, writer, editor);
  else {
    const end = ts.getTrailingCommentRanges(editor.file.text, statement.end)?.at(-1)?.end ?? statement.end;
    const waits = starter.owner.isAsync ? 'await' : 'void';
    editor.insert(end, `${lineBreak.replace(/^;/, '')}${waits} ${writer}.close()${editor.style.semicolon}`);
  }
  return {
    notes: [
      'The writes now start at 500 a second and rise by half every five minutes, so a long list takes longer.',
      all
        ? 'A write that fails still rejects, once the others are done.'
        : 'Nothing handles a write that fails, as before: it is an unhandled rejection.',
    ],
  };
}

/** Every write must be queued by the time that the loop ends, since the writer is closed then. */
function starterOf({ site: { call }, fanOut }: WriteTrace, { file }: FileEditor): Starter {
  for (let inner: Term = call; ;) {
    const owner: FunctionTerm = inner.owner;
    const waitsFirst = (term: Term): boolean =>
      !!term.awaited && term !== call && outerSpan(term).end <= outerSpan(call).end;
    const each: Call | undefined =
      owner.parent?.kind === 'call' && ['map', 'flatMap', 'forEach'].includes(owner.parent.name ?? '')
        ? owner.parent
        : undefined;
    const loop = enclosuresOf(inner).find((one) => one.kind === 'loop');
    const isTheLoop = (span: Span): boolean => {
      const { file: path, start, end } = file.place(span);
      return path === fanOut?.place.file && start.line <= fanOut.place.start.line && fanOut.place.end.line <= end.line;
    };
    if (
      loop &&
      isTheLoop(loop) &&
      !(each && isTheLoop(each) && file.position(loop.start).line > fanOut!.place.start.line)
    )
      return { span: loop, owner };
    if (!each) throw new Refusal('The loop is in another function than the write. Move the write into it first.');
    if (stepsWithin(owner).some((step) => step.terms.some((term) => someWithin(term, waitsFirst))))
      throw new Refusal(
        'Each pass waits for something before it writes, so there is no moment at which to close the writer.',
      );
    if (isTheLoop(each)) return { span: each, owner: each.owner, call: each };
    inner = each;
  }
}

/** The `Promise.all` that waits for the writes. Undefined if nothing does. */
function waiterOf({ call: each, owner }: Starter, write: Call): Call | undefined {
  const isAll = (term: Term['parent']): term is Call =>
    term?.kind === 'call' && ['all', 'allSettled'].includes(term.name ?? '');
  const push = write.parent?.kind === 'call' && write.parent.name === 'push' ? write.parent : undefined;
  const holder = push ? receiverOf(push) : each?.parent;
  if (isAll(holder) && !push) return holder;

  const variable = holder?.kind === 'definition' || holder?.kind === 'name' ? holder.variable : undefined;
  const [all, other] = variable?.references.map((use) => use.parent).filter(isAll) ?? [];
  if (
    all &&
    !other &&
    all.owner === owner &&
    all.start > write.end &&
    all.enclosure === variable!.definitions[0]!.enclosure
  )
    return all;
  const isDropped =
    (each ? each.parent?.kind === 'step' && (each.name === 'forEach' || each.parent.form === 'expression') : true) &&
    !push;
  if (
    isDropped &&
    (each?.parent?.kind !== 'step' || each.parent.form === 'expression') &&
    (each || !isResultUsed(write))
  )
    return undefined;
  throw new Refusal(
    'The writes are not awaited by one Promise.all in this function, so there is no place to close the writer.',
  );
}

/** Closing sends the last writes, so it has to start before they are awaited. */
function closeBefore(all: Call, writer: string, editor: FileEditor): void {
  const { file, style, source } = editor;
  const node = statementAt(source, all);
  const statement = spanOf(node);
  const step = stepsWithin(all.owner).find((one) => one.start === statement.start && one.end === statement.end);
  const runsFirst = /^(?:(?:const|let|var)\s[^=]*=\s*|return\s+|void\s+)?(?:await\s+)?$/.test(
    file.slice({ start: statement.start, end: all.start }),
  );
  if (!step || !runsFirst)
    throw new Refusal('Promise.all is inside a larger expression. Make it a statement of its own first.');

  const indent = indentAt(file, statement.start);
  const lineBreak = style.semicolon + style.newline + indent;
  const closed = editor.newName('closed', 'writerClosed');
  const closing = `const ${closed} = ${writer}.close()${lineBreak}`;
  const list = outerSpan(all.args[0]!);
  if (all.args[0]!.kind === 'name') {
    editor.insert(statement.start, closing);
    return editor.insert(all.end, `.finally(() => ${closed})`);
  }
  const writes = editor.newName('writes', 'pending');
  const head = file.slice({ start: statement.start, end: list.start });
  if (/\/[/*]/.test(head + file.slice({ start: list.end, end: all.end })))
    throw new Refusal('A comment inside Promise.all would be lost.');
  editor.replace({ start: statement.start, end: list.start }, `const ${writes} = `);
  editor.reindentLines(list, indentAt(file, list.start), indent);
  editor.replace(
    { start: list.end, end: all.end },
    `${lineBreak}${closing}${head.trimEnd()}${writes}).finally(() => ${closed})`,
  );
}

function databaseFor(trace: WriteTrace, place: Span, { reads }: Model, editor: FileEditor, dialect: Dialect): string {
  const nearby = reads.filter(
    ({ site, path, mode }) =>
      mode === 'get' &&
      site.facts === editor.facts &&
      contains(site.call.owner, place) &&
      path.database === trace.path.database,
  );
  const named = [trace, ...nearby]
    .map((one) => dialect.databaseOf(one, partsOfCall(one).reference, place))
    .find(Boolean);
  const made = editor.facts.variables.filter((variable) => {
    const value = soleValue(variable);
    return value?.kind === 'call' && DATABASE_MAKERS.has(value.name ?? '') && editor.isVisible(variable, place);
  });
  const database = named ?? (made.length === 1 && !trace.path.database ? made[0]!.name : undefined);
  if (!database) throw new Refusal('The database has no name before the loop. Put it in a variable first.');
  return database;
}
