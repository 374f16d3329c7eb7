import ts from 'typescript';
import { contains, enclosuresOf, receiverOf, someWithin, stepsWithin } from '../../facts/navigate';
import type { Call, FunctionTerm, Step, Term } from '../../facts/terms';
import type { Model } from '../../model/model';
import { mayOverlap } from '../../model/trace/paths';
import type { ReadTrace, WriteTrace } from '../../model/trace/traces';
import type { Span } from '../../workspace/text';
import { partsOfCall } from '../code/call-parts';
import type { ChangeSet } from '../code/change-set';
import { Dialect } from '../code/dialect';
import { where, type FileEditor } from '../code/file-editor';
import { indentAt } from '../code/style';
import { hasMarkup, isRepeatable, mentions, operandText, spanOf, statementAt } from '../code/syntax';
import { dropWaiting, sendThrough } from '../code/through-writer';
import { Refusal, type Advice } from '../fix';

/** Calls that change nothing outside the values they are made on, and so can run again on a retry. */
const HARMLESS_CALLS = new Set(
  `data get exists map filter find findIndex some every reduce forEach includes indexOf concat slice splice push unshift
  pop shift sort reverse join keys values entries fromEntries from isArray assign has min max round floor ceil abs toFixed
  toString toISOString toDate toMillis getTime trim toLowerCase toUpperCase Number String Boolean parseInt parseFloat Date
  now Error Set Map serverTimestamp increment arrayUnion arrayRemove deleteField doc collection`.split(/\s+/),
);

/** Wraps the statements from a read to the write that is worked out from it. */
export function wrapInTransaction(write: WriteTrace, model: Model, changes: ChangeSet): Advice {
  const read = readBehind(write, model);
  const editor = changes.source(write.site.facts);
  const dialect = new Dialect(editor, write, changes.layout.packages);
  const { owner } = write.site.call;
  const range = rangeOf(read, write, editor);
  const steps = stepsWithin(owner).filter((step) => contains(range, step));
  checkCanRunAgain(range, owner, [read.site.call, write.site.call], editor);
  checkTypesSurvive(range, read.site.call, editor);

  const returns = steps.some((step) => step.form === 'return');
  if (returns && range.end !== owner.steps.at(-1)?.end)
    throw new Refusal('The function returns between the read and the write, and goes on after them. Split it first.');
  const name = editor.newName('transaction', 'tx');
  for (const trace of [read, write]) sendThrough(name, trace, editor, dialect);
  dropWaiting(write, editor);

  const { file, style } = editor;
  const indent = indentAt(file, range.start);
  const start = `${returns ? 'return' : 'await'} ${dialect.runTransaction(databaseFor(read, editor, dialect))}async (${name}) => {`;
  editor.insert(range.start, start + style.newline + indent + style.indent);
  editor.reindentLines(range, '', style.indent);
  const end = ts.getTrailingCommentRanges(file.text, range.end)?.at(-1)?.end ?? range.end;
  editor.insert(end, `${style.newline}${indent}})${style.semicolon}`);
  return {
    title: 'Read and write in one transaction',
    notes: [
      'If the document changes between the read and the write, both now run again, up to five times.',
      ...(dialect.sdk.queuesOffline ? ['Offline, the transaction fails, where the write was queued.'] : []),
    ],
  };
}

function readBehind({ site, payload, through, transaction, path, sdk }: WriteTrace, { reads }: Model): ReadTrace {
  if (through || transaction)
    throw new Refusal('The write belongs to a batch or a transaction already. Make the read there too.');
  const [source, other] = new Set(payload.fields.flatMap(({ rewrites }) => rewrites?.read?.call ?? []));
  const read = reads.find((one) => one.site.call === source && mayOverlap(one.path, path));
  if (!read || other || read.site.call.owner !== site.call.owner || read.mode !== 'get')
    throw new Refusal('The value is not read once, in the function that writes it. Read it there first.');
  const { call } = read.site;
  if (read.query || /Cache$/.test(call.name ?? '') || partsOfCall(read).args.length)
    throw new Refusal('The value comes from a query or from the cache. Read the one document by its reference first.');
  const step = site.call.parent;
  // A client's write resolves to nothing, as the transaction will, so a last `return` of it only waits.
  const isReturned =
    sdk?.side === 'client' && step === site.call.owner.steps.at(-1) && step?.kind === 'step' && step.form === 'return';
  if (!call.awaited || !(isReturned || (site.call.awaited && step?.kind === 'step' && step.form === 'expression')))
    throw new Refusal('The read and the write must each be awaited, and the write must be a statement of its own.');
  return read;
}

/** Whole statements of one block. A last `return` that needs what they declare comes with them. */
function rangeOf(read: ReadTrace, write: WriteTrace, editor: FileEditor): Span {
  const { source, facts, file } = editor;
  const first = statementAt(source, read.site.call);
  const siblings = [...(first.parent as ts.Block).statements];
  const last = siblings.find((one) => contains(spanOf(one), write.site.call));
  const loops = (call: Call): number => enclosuresOf(call).filter((one) => one.kind === 'loop').length;
  if (!last || last.end < first.end || loops(write.site.call) > loops(read.site.call) || ts.isTryStatement(last))
    throw new Refusal('The read and the write are not in one block.');

  const leakFrom = (range: Span): Term | undefined =>
    facts.variables
      .filter(({ definitions: [definition] }) => definition && contains(range, definition))
      .flatMap(({ references, definitions, exportedAs, owner }) =>
        exportedAs || (hasMarkup(file) && owner.owner === owner)
          ? definitions
          : [...references, ...definitions].filter((use) => !contains(range, use)),
      )[0];
  const range = { start: first.getStart(), end: last.end };
  const next = siblings[siblings.indexOf(last) + 1];
  const longer = next && ts.isReturnStatement(next) ? { ...range, end: next.end } : range;
  const leak = leakFrom(range) && leakFrom(longer);
  if (leak)
    throw new Refusal(
      `${where(facts, leak)} uses a value from between the read and the write, which would be inside the transaction.`,
    );
  const returnsEarly = stepsWithin(write.site.call.owner).some(
    (step) => step.form === 'return' && contains(range, step),
  );
  return leakFrom(range) || returnsEarly ? longer : range;
}

function checkCanRunAgain(range: Span, owner: FunctionTerm, own: Call[], { facts }: FileEditor): void {
  const isOutside = (term: Term | undefined): boolean => {
    if (term?.kind === 'member') return isOutside(term.object);
    const definition = term?.kind === 'name' ? term.variable?.definitions[0] : undefined;
    return term?.kind === 'this' || (term?.kind === 'name' && !(definition && contains(range, definition)));
  };
  const acts = (call: Call): boolean =>
    !own.includes(call) &&
    (!!call.awaited ||
      !HARMLESS_CALLS.has(call.name ?? '') ||
      (/^(sort|reverse)$/.test(call.name!) && isOutside(receiverOf(call))));
  const changed = facts.variables
    .filter(({ definitions: [first] }) => !first || !contains(range, first))
    .flatMap(({ definitions, mutations }) => [...definitions, ...mutations]);
  const steps = stepsWithin(owner).filter((step) => contains(range, step));
  const endsInside = (jump: Step): boolean =>
    steps.some((one) => ['loop', 'switch'].includes(one.form) && contains(one, jump));
  const jumps = steps.filter((step) => step.form === 'jump' && !endsInside(step));
  const found = [...facts.calls.filter(acts), ...changed, ...jumps].find((one) => contains(range, one));
  if (found)
    throw new Refusal(
      `${where(facts, found)} does other work between the read and the write, which a retry would repeat.`,
    );
}

/** TypeScript forgets inside a callback what a test has shown of a property or of a variable that is assigned again. */
function checkTypesSurvive(range: Span, read: Call, { file, style, facts }: FileEditor): void {
  const text = file.slice(range);
  const isNarrowed = (term: Term): boolean =>
    term.kind === 'member'
      ? term.parent?.kind !== 'call' && term.parent?.kind !== 'member' && text.includes(file.slice(term))
      : term.kind === 'name' && (term.variable?.definitions.length ?? 0) > 1 && mentions(text, term.name);
  const tests = enclosuresOf(read).flatMap((one) => (one.kind === 'branch' && one.decision.test) || []);
  const test = style.isTyped ? tests.find((one) => someWithin(one, isNarrowed)) : undefined;
  if (test)
    throw new Refusal(
      `Inside a callback, the compiler would forget the test at ${where(facts, test)}. Put that value in a constant first.`,
    );
}

function databaseFor(read: ReadTrace, editor: FileEditor, dialect: Dialect): string {
  const { reference } = partsOfCall(read);
  const named = dialect.databaseOf(read, reference);
  if (named) return named;
  if (!isRepeatable(reference))
    throw new Refusal('The reference is worked out in the read. Put it in a variable first.');
  return `${operandText(editor.file, reference)}.firestore`;
}
