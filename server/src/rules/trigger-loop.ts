import type { Model } from '../model/model';
import { starts } from '../model/rates/triggers';
import { documentText, idsOf } from '../model/trace/paths';
import { addsToNumber, mayWriteField, type Field, type WriteTrace } from '../model/trace/traces';
import { placeKey } from '../workspace/text';
import { findingsAt, relatedAt, type RuleFinding } from './finding';

export function triggerLoop({ writeTraces }: Model): RuleFinding[] {
  const watching = writeTraces.filter((trace) => trace.route.entry.watches);
  const links = watching.filter((trace) => alwaysChanges(trace) && staysUnguarded(trace, watching));
  const cycles = new Map(links.map((trace) => [trace, cycleFrom(trace, links)]));
  return findingsAt(
    'trigger-loop',
    links.filter((trace) => cycles.get(trace)),
    ([trace]) => {
      const { entry } = trace.route;
      const [, ...others] = cycles.get(trace)!;
      const watcher = entry.pace.kind === 'trigger' ? 'trigger' : 'listener';
      const remedy =
        watcher === 'trigger'
          ? 'Return early when nothing that matters has changed, or write outside the watched path'
          : 'Read once instead of listening, or write only when something has changed';
      return {
        severity: 'warning',
        message: `This write to ${documentText(trace.path)} starts its own ${watcher} again${others.length ? ', by way of another' : ''}, and always changes something, so it never stops. ${remedy}.`,
        related: [
          { place: entry.place, message: `The ${watcher}` },
          ...others.map((other) => relatedAt(other.site, 'The next write of the cycle')),
        ],
      };
    },
  );
}

/** Whether a write's own change gets past the tests in front of it. */
function staysUnguarded({ route: { entry }, path, payload }: WriteTrace, watching: WriteTrace[]): boolean {
  const { guard, watches, place } = entry;
  if (!guard) return true;
  if (!guard.isOnFieldsAlone || idsOf(path.segments) !== idsOf(watches!.segments)) return false;
  if (guard.kind === 'changed')
    return guard.fields.every((name) => payload.fields.some((field) => field.path[0] === name && isAlwaysNew(field)));
  const inSameRun = watching.filter(({ route }) => placeKey(route.entry.place) === placeKey(place));
  return (
    guard.kind === 'stored' && guard.fields.length > 0 && !inSameRun.some((write) => mayWriteField(write, guard.fields))
  );
}

function isAlwaysNew(field: Field): boolean {
  return field.rises === 'clock' || field.traits.isAlwaysNew || addsToNumber(field);
}

/** A write that changes nothing starts nothing, so copying a value settles after one round. */
function alwaysChanges({ op, path, payload }: WriteTrace): boolean {
  const isNew = op !== 'delete' && path.segments.at(-1)?.kind === 'new';
  return isNew || payload.fields.some(isAlwaysNew);
}

/** The writes that lead from one back to its own entry point, itself first. */
function cycleFrom(first: WriteTrace, links: WriteTrace[]): WriteTrace[] | undefined {
  const routes = new Map([[first, [first]]]);
  for (const [write, route] of routes) {
    if (certainlyStarts(write, first)) return route;
    for (const next of links)
      if (!routes.has(next) && next.route.entry.pace.kind === 'trigger' && certainlyStarts(write, next))
        routes.set(next, [...route, next]);
  }
  return undefined;
}

function certainlyStarts(write: WriteTrace, { route: { entry } }: WriteTrace): boolean {
  const { watches, pace } = entry;
  if (!watches || !('on' in pace) || !starts(write, watches, pace.on)) return false;
  // A `set` of a document that is there already is no creation.
  if (!pace.on.includes('update') && write.path.segments.at(-1)?.kind !== 'new') return false;
  return watches.segments.every((watched, index) => {
    const written = write.path.segments[index]!;
    if (watched.kind === 'constant') return written.kind === 'constant';
    const isAnyId =
      pace.kind === 'trigger' || (index === watches.segments.length - 1 && written.kind === 'new' && entry.watchesAll);
    // A write may take its document out of a query that has a filter.
    const staysWatched = index < watches.segments.length - 1 || entry.watchesAll !== false;
    return isAnyId || (staysWatched && watched.ids.some((id) => written.ids.includes(id)));
  });
}
