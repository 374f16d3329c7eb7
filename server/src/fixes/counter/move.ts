import type { Access, Allow } from '../../facts/security-rules';
import { loadOf, type Write } from '../../model/documents';
import type { Model } from '../../model/model';
import { counted, isOver, rateText } from '../../model/rates/factors';
import { allowsOn } from '../../model/security';
import { mayOverlap } from '../../model/trace/paths';
import { Refusal } from '../fix';
import { at, where } from '../places';
import { wholeRulesFor } from '../security';
import { counterOf, type Counter, type Part } from './counter';
import { findIncrements, type Increment } from './find-increments';
import { findReaders, type Readers } from './find-readers';
import { checkNoPackageWrites } from './package-calls';

/** A counter whose increments can safely go to documents below it. Shards and events share this. */
export interface Move {
  counter: Counter;
  increments: Increment[];
  readers: Readers;
  /** An increment is also what creates the parent. */
  createsParent: boolean;
  /** Increments a second on the busiest parent. */
  rate: number;
}

export function planMove(write: Write, part: Part, model: Model): Move {
  const counter = counterOf(write, part, model);
  const increments = findIncrements(counter, model);
  checkNoPackageWrites(counter, model);
  const createsParent = increments.some(({ trace, siblings }) => trace.op === 'set' && !siblings);
  if (createsParent) checkIsNeverDeleted(counter, model);
  const readers = findReaders(counter, model, createsParent);
  checkPartsAreNoWider(counter, model);
  const rate = loadOf(increments.flatMap((increment) => increment.flows)).rate ?? 0;
  return { counter, increments, readers, createsParent, rate };
}

/** What behaves differently, whichever documents the increments go to. */
export function notesOnMove({ increments, counter }: Move, { document }: Write, { skipped }: Model): string[] {
  const moved = increments.flatMap((increment) => (increment.siblings ? [] : increment.flows));
  const staying = loadOf(document!.writes.flatMap((write) => write.flows).filter((flow) => !moved.includes(flow))).rate;
  const withSiblings = increments.filter((increment) => increment.siblings).map(({ trace }) => at(trace.site));
  return [
    withSiblings.length > 0 &&
      `${withSiblings.join(', ')} also writes other fields, so each call there now makes two writes, one of them still on the parent.`,
    isOver(staying, document!.budget) &&
      `The parent stays over budget, at about ${rateText(staying!)}, from its other fields.`,
    increments.some(({ trace, siblings }) => trace.op === 'update' && !siblings) &&
      `Incrementing a missing document no longer fails as not-found: it writes one of the ${counter.part}s.`,
    skipped.length > 0 &&
      `${counted(skipped.length, 'skipped file')} could not be searched for other readers and writers.`,
  ].filter((note) => note !== false);
}

function checkIsNeverDeleted({ path, label, part }: Counter, { writes }: Model): void {
  const deletion = writes.find((write) => write.op === 'delete' && !write.path.unknown && mayOverlap(write.path, path));
  if (deletion)
    throw new Refusal(
      `${at(deletion.site)} deletes the document and an increment creates it, so its ${part}s would bring an old ${label} back.`,
    );
}

/** A rule for all subcollections would open the count to people who may not update, or get, the parent. */
function checkPartsAreNoWider({ path, partPath, collection, label }: Counter, { layout }: Model): void {
  for (const rules of wholeRulesFor(layout, path)) {
    const widerThan = (onParent: Access, onParts: Access[]): Allow | undefined => {
      const implies = (one: Allow, allow: Allow): boolean =>
        one.condition === 'true' || (one.condition === allow.condition && !allow.readsStored && !allow.readsIncoming);
      const granted = allowsOn(rules, path, onParent);
      return onParts
        .flatMap((access) => allowsOn(rules, partPath, access))
        .find((allow) => !allow.pattern.includes(collection) && !granted.some((one) => implies(one, allow)));
    };
    const wider = widerThan('update', ['create', 'update', 'delete']) ?? widerThan('get', ['get', 'list']);
    if (wider) {
      throw new Refusal(
        `The rule at ${where(rules, wider.span)} would cover ${collection} too, and may open ${label} to clients who cannot reach it now. Narrow it first.`,
      );
    }
  }
}
