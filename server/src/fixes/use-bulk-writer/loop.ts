import { contains, loopsAround, outerSpan, receiverOf, someWithin, sourcesOf, stepsWithin } from '../../facts/navigate';
import type { Call, FileFacts, FunctionTerm, Term } from '../../facts/terms';
import type { WriteTrace } from '../../model/trace/traces';
import type { Span } from '../../workspace/text';
import type { FileEditor } from '../code/file-editor';
import { isResultUsed } from '../code/syntax';
import { Refusal } from '../fix';
import { where } from '../places';

/** The code that starts the writes: a loop, or a call such as `map`. */
export interface Starter {
  span: Span;
  owner: FunctionTerm;
  each?: Call;
}

/** Every write must be queued by the time that the loop ends, since the writer is closed then. */
export function starterOf({ site: { call }, fanOut }: WriteTrace, { file }: FileEditor): Starter {
  const { place } = fanOut!;
  const offset = place.file === file.path ? file.offset(place.start) : -1;
  const isTheLoop = ({ start, end }: Span): boolean => start <= offset && offset < end;
  for (let inner: Term = call; ;) {
    const owner: FunctionTerm = inner.owner;
    const [loop] = loopsAround(inner);
    if (loop && isTheLoop(loop)) return { span: loop, owner };
    const each = eachCallOf(owner);
    if (!each) throw new Refusal('The loop is in another function than the write. Move the write into it first.');

    const comesFirst = (term: Term): boolean =>
      !!term.awaited &&
      ((!!loop && contains(loop, term)) || (term !== call && outerSpan(term).end <= outerSpan(call).end));
    if (stepsWithin(owner).some((step) => step.terms.some((term) => someWithin(term, comesFirst))))
      throw new Refusal(
        'Each pass waits for something before it writes, so there is no moment at which to close the writer.',
      );
    if (isTheLoop(each)) return { span: each, owner: each.owner, each };
    inner = each;
  }
}

/** The `Promise.all` that waits for the writes. Undefined if nothing does. */
export function waiterOf({ each, owner }: Starter, write: Call): Call | undefined {
  const push = write.parent?.kind === 'call' && write.parent.name === 'push' ? write.parent : undefined;
  const holder = push ? receiverOf(push) : each?.parent;
  if (isAll(holder) && !push) return holder;
  const isDropped = each ? holder?.kind === 'step' && holder.form === 'expression' : !isResultUsed(write);
  if (isDropped && !push) return undefined;

  const list = holder?.kind === 'definition' || holder?.kind === 'name' ? holder.variable : undefined;
  const users = list?.references.map((use) => use.parent) ?? [];
  const [all, other] = users.filter((user) => user?.kind !== 'member' || !['push', 'length'].includes(user.name ?? ''));
  const alwaysFollows =
    isAll(all) && all.owner === owner && all.start > write.end && all.enclosure === list!.definitions[0]!.enclosure;
  if (alwaysFollows && !other) return all;
  throw new Refusal(
    'The writes are not awaited by one Promise.all in this function, so there is no place to close the writer.',
  );
}

/** A writer that is not closed keeps its last writes, which the loop had sent by then. */
export function checkCloseIsReached(
  { span, owner }: Starter,
  all: Call | undefined,
  write: Call,
  facts: FileFacts,
): void {
  const open = { start: span.start, end: Math.max(span.end, all?.start ?? 0) };
  const exits = stepsWithin(owner).filter(({ form }) => form === 'return' || form === 'throw');
  for (let fn = write.owner; fn !== owner && !fn.isAsync; fn = fn.owner)
    exits.push(...stepsWithin(fn).filter(({ form }) => form === 'throw'));
  const exit = exits.find((step) => contains(open, step) && !contains(step, span));
  if (exit)
    throw new Refusal(
      `${where(facts, exit)} leaves before the writer would be closed, and its last writes would be lost.`,
    );
}

/** A direct write copies its data at once. A writer holds on to the object until there is room for it. */
export function checkDataStays({ span }: Starter, write: Call, facts: FileFacts): void {
  const objects = [...sourcesOf(write.args)].flatMap((term) => {
    const isWhole =
      term.parent?.kind !== 'member' && !(term.parent?.kind === 'operation' && term.parent.operator !== '?:');
    return (term.kind === 'name' && isWhole && term.variable) || [];
  });
  for (const { definitions, mutations } of objects) {
    const from = definitions.every((one) => contains(span, one)) ? write.end : span.start;
    const change = mutations.find((one) => one.start >= from);
    if (change)
      throw new Refusal(
        `${where(facts, change)} changes the data while a BulkWriter may still hold it. Make a new object for each write first.`,
      );
  }
}

function eachCallOf({ parent }: FunctionTerm): Call | undefined {
  return parent?.kind === 'call' && ['map', 'flatMap', 'forEach'].includes(parent.name ?? '') ? parent : undefined;
}

function isAll(term: Term['parent']): term is Call {
  return term?.kind === 'call' && (term.name === 'all' || term.name === 'allSettled');
}
