import { contains, mayPrecede, outerSpan, someWithin } from '../../facts/navigate';
import type { Call, FileFacts, Term } from '../../facts/terms';
import { lookUpIn } from '../../model/look-up';
import type { Model } from '../../model/model';
import { idsOf, mayOverlap } from '../../model/trace/paths';
import { mayWriteField, sitesFrom, type Site, type WriteTrace } from '../../model/trace/traces';
import type { Rewrite } from '../attempt';
import { isHiddenAt } from '../code/bindings';
import type { ChangeSet } from '../code/change-set';
import { Dialect } from '../code/dialect';
import { commentsIn, isRepeatable } from '../code/syntax';
import { Refusal, type Advice } from '../fix';
import { at } from '../places';
import { checkCanBeTransforms, COUNTS_TWICE } from './check-sums';
import { dropUnused } from './drop-unused';
import { transformChange } from './transform-change';

/** `traces` are the ways that one write of a read-modify-write is reached. */
export function useIncrementInPlace(traces: WriteTrace[], model: Model): Rewrite {
  const title = 'Use increment() instead of writing back';
  return {
    id: 'use-increment',
    title,
    changesLayout: false,
    apply: (changes) => forLostUpdate(traces, model, changes),
  };
}

function forLostUpdate(traces: WriteTrace[], model: Model, changes: ChangeSet): Advice {
  const [trace] = traces as [WriteTrace];
  const verdict = traces.find(({ inPlace }) => inPlace?.kind === 'needed')?.inPlace ?? trace.inPlace;
  if (verdict?.kind === 'needed') throw new Refusal(verdict.reason);
  const { facts, call } = trace.site;
  if (!verdict || traces.some((one) => !one.inPlace) || verdict.sums.some(({ value }) => !contains(call, value)))
    throw new Refusal('The new value is put together away from the write. Work it out in the call first.');
  if (traces.some((one) => one.repeats.length))
    throw new Refusal('It writes in a loop, where increments would add up but these values overwrite each other.');
  checkNothingWritesBetween(trace, model);

  const editor = changes.source(facts);
  const dialect = new Dialect(editor, trace, changes.layout.packages);
  const { sums, notes } = verdict;
  checkCanBeTransforms(sums, editor);
  const amounts = sums.flatMap((sum) => sum.amounts.map(({ term }) => term));
  if (amounts.some((term) => !contains(call, term) && mayDifferAt(call, term, facts)))
    throw new Refusal('The amount could be another by the time of the write. Give it a constant of its own first.');

  for (const sum of sums) {
    const { text, ...span } = transformChange(sum, editor.file, dialect);
    const comments = commentsIn(editor.source, span).map((comment) => editor.file.slice(comment));
    if (comments.some((comment) => !text.includes(comment)))
      throw new Refusal('A comment inside the sum would be lost.');
    editor.replace(span, text);
  }
  dropUnused(
    editor,
    sums.map(({ value }) => outerSpan(value)),
    amounts,
    readsBehind(trace),
  );
  return {
    title: `Use ${sums[0]!.transform}() instead of writing back`,
    notes: [
      'Writes that overlap now all count.',
      ...notes,
      ...(sums[0]!.transform === 'increment' ? [COUNTS_TWICE] : []),
    ],
  };
}

function readsBehind({ payload }: WriteTrace): Call[] {
  return payload.fields.flatMap(({ rewrites }) => rewrites?.read?.call ?? []);
}

function mayDifferAt(write: Call, amount: Term, facts: FileFacts): boolean {
  const between = { start: amount.end, end: write.start };
  const mayChange = (part: Term): boolean => {
    if (part.kind === 'member') return facts.calls.some((call) => contains(between, call) && !isRepeatable(call));
    const variable = part.kind === 'name' && part.variable;
    return (
      !!variable &&
      (variable.definitions.length > 1 ||
        variable.mutations.some((change) => contains(between, change)) ||
        isHiddenAt(facts, variable, write))
    );
  };
  return !isRepeatable(amount) || someWithin(amount, mayChange);
}

/** The write-back undoes what the same run wrote since the read, and a transform would not. */
function checkNothingWritesBetween(trace: WriteTrace, model: Model): void {
  const { hops, entry } = trace.route;
  // What comes before the entry point, such as another handler's set-up, also comes before a read inside it.
  const isInEntry = ({ owner }: Call): boolean => hops.slice(entry.index).some(({ fn }) => fn === owner);
  const own = sitesFrom(trace, readsBehind(trace).every(isInEntry) ? entry.index : 0).map(({ call }) => call);
  const nearby = own
    .flatMap(({ owner }) => lookUpIn(model).writesThrough(owner))
    .filter(({ path }) => mayOverlap(path, trace.path) && idsOf(path.segments) === idsOf(trace.path.segments));
  for (const { path, rewrites } of trace.payload.fields) {
    const read = rewrites?.read?.call;
    const isBetween = ({ call }: Site): boolean =>
      !own.includes(call) &&
      own.some((later) => later.owner === call.owner && mayPrecede(call, later)) &&
      !(read?.owner === call.owner && call.end <= read.start);
    const other =
      read && nearby.find((one) => mayWriteField(one, path.slice(0, 1)) && sitesFrom(one, 0).some(isBetween));
    if (other) throw new Refusal(`${at(other.site)} writes the field after it is read, and this write undoes that.`);
  }
}
