import { contains, enclosuresOf, mayPrecede, receiverOf } from '../../facts/navigate';
import type { Call, FunctionTerm, Step, Term } from '../../facts/terms';
import { LOGGING_CALLS } from '../../model/known-names';
import type { Model } from '../../model/model';
import { mayOverlap } from '../../model/trace/paths';
import { sitesFrom, type ReadTrace, type Trace, type WriteTrace } from '../../model/trace/traces';
import { append } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import type { ChangeSet } from '../code/change-set';
import { Dialect } from '../code/dialect';
import type { FileEditor } from '../code/file-editor';
import { dropWaiting, sendThrough } from '../code/through-writer';
import { Refusal, type Advice } from '../fix';
import { at, where } from '../places';
import { HARMLESS_CALLS } from './range';

/** Sends a read or a write in a transaction's callback through that transaction. */
export function routeEscape(trace: Trace, model: Model, changes: ChangeSet): Advice {
  if (trace.kind !== 'read' && trace.kind !== 'write')
    throw new Refusal('Only a single read or write can be sent through the transaction. Move each of its steps there.');
  const { site, transaction } = trace;
  const callback = transaction!.call.args.find((arg) => arg.kind === 'function');
  if (!callback || !runsInStep(site.call.owner, callback))
    throw new Refusal(
      'The call is in another function, which the transaction may not wait for. Move it into the callback first.',
    );

  const all = tracesByFunction(model).get(callback) ?? [];
  const isThroughIt = (one: ReadTrace | WriteTrace): boolean =>
    one.through === 'transaction' && one.transaction?.call === transaction!.call;
  const others = all.filter(isThroughIt);
  if (others.some((one) => one.path.database !== trace.path.database))
    throw new Refusal('It uses another database than the transaction.');
  if (trace.kind === 'read') checkRead(trace, others);
  else checkWrite(trace, others, callback);
  checkOtherEscapes(
    trace,
    all.filter((one) => !isThroughIt(one)),
    callback,
  );
  checkUnseenUses(trace, others, callback);
  if (trace.kind === 'write') checkNothingFollows(trace, all, callback);

  const editor = changes.source(site.facts);
  const dialect = new Dialect(editor, trace, changes.layout.packages);
  sendThrough(transactionName(callback, site.call, editor), trace, editor, dialect);
  if (trace.kind === 'write') dropWaiting(trace, editor);
  return {
    title: `Make this ${trace.kind} through the transaction`,
    notes: [
      trace.kind === 'read'
        ? 'A change to what it reads now makes the transaction wait or run again.'
        : 'The write now happens once, with the commit, and not at all if the transaction fails.',
    ],
  };
}

const tracesByFunction = memoized(({ reads, writeTraces }: Model) => {
  const traces = new Map<FunctionTerm, (ReadTrace | WriteTrace)[]>();
  for (const trace of [...reads, ...writeTraces]) {
    for (const { fn } of trace.route.hops) if (traces.get(fn)?.at(-1) !== trace) append(traces, fn, trace);
  }
  return traces;
});

/** The call in the callback that leads to a trace, even through a transaction of its own. */
function callIn(callback: FunctionTerm, trace: Trace): Call | undefined {
  const index = trace.route.hops.findIndex((hop) => hop.fn === callback);
  return index < 0 ? undefined : sitesFrom(trace, index)[0]!.call;
}

/** The callback itself, or a `then` in it. */
function runsInStep(fn: FunctionTerm, callback: FunctionTerm): boolean {
  if (fn === callback) return true;
  const then = fn.parent?.kind === 'call' && fn.parent.name === 'then' ? fn.parent : undefined;
  return !!then && then.args[0] === fn && isAwaitedOrReturned(then) && runsInStep(fn.owner, callback);
}

function isAwaitedOrReturned(call: Call): boolean {
  const { parent } = call;
  if (call.awaited || (parent?.kind === 'step' && parent.form === 'return')) return true;
  const user = parent?.kind === 'member' || parent?.kind === 'list' ? parent.parent : undefined;
  return user?.kind === 'call' && ['then', 'all'].includes(user.name ?? '') && isAwaitedOrReturned(user);
}

function checkRead({ site, query, transaction, sdk }: ReadTrace, others: Trace[]): void {
  const { call } = site;
  if (query && sdk?.side === 'client') throw new Refusal("A client's transaction cannot run a query.");
  if (
    !/^get(Docs?(FromServer)?)?$/.test(call.name ?? '') ||
    (receiverOf(call) && call.name === 'get' && call.args.length)
  )
    throw new Refusal('A transaction reads whole documents from the server, and takes no options.');
  if (query && !query.hasLimit && !transaction!.isReadOnly)
    throw new Refusal(
      'In the transaction, this query would lock every result. Give it a limit, or run it before the transaction.',
    );
  if (!isAwaitedOrReturned(call))
    throw new Refusal('The callback does not wait for this read, so the transaction may be over by then.');
  const write = others.find((one) => one.kind === 'write' && mayPrecede(one.transaction!.calls[0]!.call, call));
  if (write)
    throw new Refusal(`It comes after the write at ${at(write.site)}, and a transaction must read first. Move it up.`);
}

function checkWrite({ site: { call }, transaction }: WriteTrace, others: Trace[], callback: FunctionTerm): void {
  if (transaction!.isReadOnly) throw new Refusal('The transaction is read-only.');
  if (call.parent?.kind !== 'step' || call.parent.form !== 'expression')
    throw new Refusal("The write's result is used, and a transaction's write has none.");
  const isInTry = enclosuresOf(call).some((one) => one.kind === 'branch' && one.decision.form === 'try');
  const throwsLater = (step: Step): boolean =>
    step.form === 'throw'
      ? mayPrecede(call, step.terms[0]!)
      : [...step.body, ...(step.otherwise ?? [])].some(throwsLater);
  if (isInTry || callback.steps.some(throwsLater))
    throw new Refusal(
      'The code handles or throws an error around this write, and may mean it to stay when the transaction fails.',
    );
  const read = others.find((one) => one.kind === 'read' && mayPrecede(call, one.transaction!.calls[0]!.call));
  if (read)
    throw new Refusal(`The read at ${at(read.site)} comes after it, and a transaction must read first. Move it down.`);
}

/** Later work may throw, or count on the write being done, and the write would now wait for the commit. */
function checkNothingFollows({ site: { facts, call } }: WriteTrace, traces: Trace[], callback: FunctionTerm): void {
  const isQuiet = (one: Call): boolean =>
    HARMLESS_CALLS.has(one.name ?? '') ||
    LOGGING_CALLS.has(one.name ?? '') ||
    traces.some(({ site }) => site.call === one);
  const later = [...new Set([call.owner, callback])]
    .flatMap(({ calls }) => calls)
    .find((one) => !contains(one, call) && !contains(call, one) && mayPrecede(call, one) && !isQuiet(one));
  if (later)
    throw new Refusal(
      `${where(facts, later)} comes after this write, and may fail or need it done. In the transaction, the write waits for the commit.`,
    );
}

/** A write outside the transaction would wait for its lock, and a read outside it would miss its write. */
function checkOtherEscapes(
  trace: ReadTrace | WriteTrace,
  escapes: (ReadTrace | WriteTrace)[],
  callback: FunctionTerm,
): void {
  const clash = escapes.find(
    (one) =>
      one.kind !== trace.kind &&
      mayOverlap(one.path, trace.path) &&
      mayPrecede(trace.site.call, callIn(callback, one)!),
  );
  if (clash)
    throw new Refusal(
      `${at(clash.site)} ${clash.kind}s the document outside the transaction afterwards. Change that first.`,
    );
}

/** Code that is handed the transaction, and cannot be followed, may write before this read or read after this write. */
function checkUnseenUses({ kind, site: { facts, call } }: Trace, others: Trace[], callback: FunctionTerm): void {
  const isSeen = (use: Term): boolean => others.some(({ transaction }) => contains(transaction!.calls[0]!.call, use));
  const unseen = callback.parameters[0]?.variable?.references.find(
    (use) => !isSeen(use) && (kind === 'read' ? mayPrecede(use, call) : mayPrecede(call, use)),
  );
  if (unseen)
    throw new Refusal(
      `What ${where(facts, unseen)} does with the transaction is not in view, and reads must come first.`,
    );
}

function transactionName(callback: FunctionTerm, call: Call, editor: FileEditor): string {
  const variable = callback.parameters[0]?.variable;
  if (variable?.name && editor.isVisible(variable, call)) return variable.name;
  const parentheses = /^[^()]*\((?=\s*\))/.exec(editor.file.slice(callback));
  if (callback.parameters.length || !parentheses)
    throw new Refusal('The transaction has no name here. Give the callback a plain parameter first.');
  const name = editor.newName('transaction', 'tx');
  editor.insert(callback.start + parentheses[0].length, name);
  return name;
}
