import { isSpread, outerSpan } from '../facts/navigate';
import type { Write } from '../model/documents';
import type { Model } from '../model/model';
import { dollarText, EVENTS_PER_PAGE } from '../model/rates/costs';
import { rateText } from '../model/rates/factors';
import { pathText } from '../model/trace/paths';
import type { Rewrite } from './attempt';
import type { ChangeSet } from './code/change-set';
import { Dialect } from './code/dialect';
import { quoted } from './code/style';
import { operandText } from './code/syntax';
import { PART_FIELD, type Counter } from './counter/counter';
import type { Increment } from './counter/find-increments';
import { notesOnMove, planMove } from './counter/move';
import { moveIncrement } from './counter/move-increment';
import { addRollUp } from './counter/roll-up';
import { Refusal, type Advice } from './fix';
import { at } from './places';

/** Appends an event for each increment, and folds the events into the parent on a schedule. */
export function bufferWrites(write: Write, model: Model): Rewrite {
  const title = 'Buffer the increments as events, with a roll-up';
  return { id: 'buffer-writes', title, changesLayout: true, apply: (changes) => buffer(write, model, changes) };
}

function buffer(write: Write, model: Model, changes: ChangeSet): Advice {
  if (write.sharing.kind === 'sharded') throw new Refusal('The counter is sharded already.');
  const move = planMove(write, 'event', model);
  const { counter, increments, rate } = move;
  const client = increments.find(({ trace }) => trace.sdk?.side === 'client');
  if (client)
    throw new Refusal(
      `${at(client.trace.site)} increments ${counter.label} from a client, and only a server's writes can be buffered.`,
    );
  for (const increment of increments) appendEvent(increment, counter, changes);

  const { prices } = write.flows[0]!.config;
  return {
    notes: [
      `${counter.label} goes from about ${rateText(rate)} on ${pathText(counter.path)} to one write a minute, or one for each ${EVENTS_PER_PAGE} events. No reader changes: all of them see it up to a minute late.`,
      `Cost: each increment takes one more read and one delete. Priced as a write, that is at most ${dollarText((prices.reads + prices.writes) * 10)} more per million.`,
      ...notesOnMove(move, write, model),
    ],
    steps: [
      addRollUp(move, write.place.file, changes),
      { text: 'Deploy the code that increments the counter. Old code still counts.' },
    ],
    undo: `Revert the increments, let the roll-up run until ${counter.collection} is empty, then delete the function.`,
  };
}

function appendEvent(increment: Increment, { collection }: Counter, changes: ChangeSet): void {
  const { trace, reference, value } = increment;
  const editor = changes.source(trace.site.facts);
  const { file, style } = editor;
  // On a new document an increment stores its amount, so one that is held in a variable can stay as it is.
  const [given] = value.kind === 'call' && value.name === 'increment' ? value.args : [];
  const amount = given && !isSpread(given) ? given : value;
  const event = {
    method: 'set',
    reference: `${operandText(file, reference)}.collection(${quoted(collection, style)}).doc()`,
    args: [`{ ${PART_FIELD}: ${file.slice(outerSpan(amount))} }`],
  };
  moveIncrement(increment, event, editor, new Dialect(editor, trace, changes.layout.packages));
}
