import { contains, outerSpan, soleValue, stepsWithin } from '../../facts/navigate';
import type { Call, FileFacts } from '../../facts/terms';
import { lookUpIn } from '../../model/look-up';
import type { Model } from '../../model/model';
import { DATABASE_MAKERS } from '../../model/sdk';
import type { Trace, WriteTrace } from '../../model/trace/traces';
import { memoized } from '../../workspace/memo';
import type { Span } from '../../workspace/text';
import type { Rewrite } from '../attempt';
import { partsOfCall } from '../code/call-parts';
import type { ChangeSet } from '../code/change-set';
import { Dialect } from '../code/dialect';
import type { FileEditor } from '../code/file-editor';
import { indentAt } from '../code/style';
import { endWithComments, isResultUsed, spanOf, startWithComments, statementAt } from '../code/syntax';
import { sendThrough } from '../code/through-writer';
import { Refusal, type Advice } from '../fix';
import { checkCloseIsReached, checkDataStays, starterOf, waiterOf } from './loop';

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

  const starter = starterOf(trace, editor);
  const all = waiterOf(starter, call);
  checkCloseIsReached(starter, all, call, facts);
  checkDataStays(starter, call, facts);
  const staysInList = !!all && !isResultUsed(all) && ['step', 'call'].includes(call.parent!.kind);
  if (trace.op === 'add' && isResultUsed(call) && !staysInList)
    throw new Refusal("The new document's reference is used, and a BulkWriter does not give it.");

  const node = statementAt(editor.source, starter.span);
  const statement = spanOf(node);
  const writer = editor.newName('writer', 'bulkWriter');
  const lineBreak = editor.style.semicolon + editor.style.newline + indentAt(editor.file, statement.start);
  editor.insert(
    startWithComments(node),
    `const ${writer} = ${databaseFor(trace, statement, model, editor, dialect)}.bulkWriter()${lineBreak}`,
  );
  sendThrough(writer, trace, editor, dialect);

  if (all) closeBefore(all, writer, editor);
  else {
    const end = endWithComments(editor.file.text, statement.end);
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

/** Closing sends the last writes, so it has to start before they are awaited. */
function closeBefore(all: Call, writer: string, editor: FileEditor): void {
  const { file, style, source } = editor;
  const statement = spanOf(statementAt(source, all));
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

function databaseFor(trace: WriteTrace, place: Span, model: Model, editor: FileEditor, dialect: Dialect): string {
  const nearby = lookUpIn(model)
    .readsIn(editor.facts)
    .filter(
      ({ site, path, mode }) =>
        mode === 'get' && contains(site.call.owner, place) && path.database === trace.path.database,
    );
  const named = [trace, ...nearby]
    .map((one) => dialect.databaseOf(one, partsOfCall(one).reference, place))
    .find(Boolean);
  const made = databasesIn(editor.facts).filter((variable) => editor.isVisible(variable, place));
  const database = named ?? (made.length === 1 && !trace.path.database ? made[0]!.name : undefined);
  if (!database) throw new Refusal('The database has no name before the loop. Put it in a variable first.');
  return database;
}

const databasesIn = memoized(({ variables }: FileFacts) =>
  variables.filter((variable) => {
    const value = soleValue(variable);
    return value?.kind === 'call' && DATABASE_MAKERS.has(value.name ?? '');
  }),
);
