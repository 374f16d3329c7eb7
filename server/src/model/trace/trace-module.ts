import { areExclusive, throughNames } from '../../facts/navigate';
import type { Place } from '../../workspace/text';
import { interpretCall } from '../interpret/calls';
import { Session } from '../interpret/frame';
import { resultsOf } from '../interpret/handles';
import type { ReadEffect } from '../interpret/outcome';
import { stringOf, type Reference } from '../interpret/values';
import type { Module, Modules } from '../link/modules';
import { judgeInPlace } from '../transactions/in-place';
import { judgeTransaction } from '../transactions/judge';
import { describeEntry, SCRIPT } from './describe-entry';
import { loopsOn, repeatsOf } from './describe-loops';
import { describePath } from './describe-path';
import { describePayload } from './describe-payload';
import { describeQuery } from './describe-query';
import { transactionAround } from './describe-transaction';
import { coversCollection, fanOutOf } from './fan-out';
import type { Hop, Path, ReadTrace, Site, Trace } from './traces';
import { positionsFrom, siteOf, visitsDownTo, type Position, type Visit } from './visits';
import { walkModule, type Reached } from './walk';

export interface ModuleTraces {
  traces: Trace[];
  cutShort: Place[];
}

const cache = new WeakMap<Module, ModuleTraces & Pick<Session, 'dependencies' | 'glimpsed'>>();

/** Kept until the module, or any other that was looked at on the way, changes. */
export function tracesOf(module: Module, modules: Modules): ModuleTraces {
  const known = cache.get(module);
  const isCurrent =
    known &&
    [...known.dependencies].every(([path, seen]) => modules.at(path) === seen) &&
    [...known.glimpsed].every(([path, seen]) => modules.textOf(path) === seen);
  if (isCurrent) return known;

  const session = new Session(modules);
  const walk = walkModule(module, session);
  const readCollections = new Set(
    walk.effects.flatMap(({ effect }) => (effect.kind === 'read' ? [collectionOf(effect.target)] : [])),
  );
  const traces = walk.effects.filter(isOnTheRightRun).map((found) => {
    session.refuel();
    return describe(found, readCollections);
  });
  const cutShort = [...walk.cutShort].map((fn) => module.facts.file.place(fn));
  cache.set(module, { traces, cutShort, dependencies: session.dependencies, glimpsed: session.glimpsed });
  return { traces, cutShort };
}

/** A function that sets a timeout for itself is walked twice. A call belongs to the timer unless it ends the cycle. */
function isOnTheRightRun({ at, visit }: Reached): boolean {
  const visits = visitsDownTo(visit);
  const lastRearmed = visits.findLastIndex((one) => one.isRearmed);
  return visits.every(({ rearmedBy, isRearmed = false }, index) => {
    if (!rearmedBy || index < lastRearmed) return true;
    return areExclusive(positionsFrom(visits, index, at)[0]!.call, rearmedBy) !== isRearmed;
  });
}

function describe({ effect, at, visit }: Reached, readCollections: Set<string | undefined>): Trace {
  const visits = visitsDownTo(visit);
  const database = 'target' in effect ? effect.target.database : 'database' in effect ? effect.database : undefined;
  const writer = 'target' in effect ? effect.through : undefined;
  const entry = describeEntry(visits, at, database?.sdk);
  const hops = visits.map((one, index) => hopOf(one, index === entry.index && entry.isKnown));
  const base = {
    site: siteOf(at),
    route: { hops, entry },
    sdk: database?.sdk,
    sdkModule: database?.module,
    transaction: transactionAround(visits, at, writer),
  };
  const entryFrame = visits[entry.index]!.frame;

  switch (effect.kind) {
    case 'transaction':
      return { ...base, kind: 'transaction', verdict: judgeTransaction(at, effect.writer) };
    case 'commit':
      return { ...base, kind: 'commit', fanOut: fanOutOf(loopsOn(visits, entry.index, at)) };
    case 'outside':
      return { ...base, ...effect };
    case 'read': {
      const { target, mode, shape, on } = effect;
      const query = target.level === 'collection' ? describeQuery(target) : undefined;
      const path = describePath(query ? resultsOf(target, undefined).each.reference : target, entryFrame);
      return {
        ...base,
        kind: 'read',
        mode,
        path,
        through: writer?.type,
        query,
        shape,
        on,
        arrivals: arrivalsOf(effect, base.site),
      };
    }
    case 'write': {
      const payload = describePayload(effect, at.frame, readCollections.has(collectionOf(effect.target)));
      const passes = loopsOn(visits, entry.index, at);
      return {
        ...base,
        // With no known caller, work on a whole collection is a job and not a click.
        route:
          !entry.isKnown && entry.pace.kind === 'action' && coversCollection(passes)
            ? { hops, entry: { ...entry, label: SCRIPT.label, pace: SCRIPT.pace } }
            : base.route,
        kind: 'write',
        op: effect.op,
        path: asOwnIfAlsoMadeHere(describePath(effect.target, entryFrame), at),
        payload,
        inPlace: payload.fields.some(({ rewrites }) => rewrites?.isTransactional === false)
          ? judgeInPlace(effect, at)
          : undefined,
        through: writer?.type,
        repeats: repeatsOf(passes, effect.target),
        hasPrecondition:
          effect.op === 'update' &&
          effect.terms
            .slice(1)
            .some((term) => at.frame.module.facts.file.slice(throughNames(term)).includes('lastUpdateTime')),
        isInLoop: passes.some((pass) => pass.count !== 1),
        fanOut: writer ? undefined : fanOutOf(passes),
      };
    }
  }
}

/** In `id ? doc(list, id) : doc(list)`, the given ID is one that this code made earlier. */
function asOwnIfAlsoMadeHere(path: Path, { call, frame }: Position): Path {
  const ids = (interpretCall(call, frame).effects ?? []).flatMap((effect) =>
    effect.kind === 'write' ? effect.target.segments.slice(-1) : [],
  );
  const last = path.segments.at(-1);
  const isOwn = last?.kind === 'variable' && ids.some((id) => id.kind === 'opaque' && id.origin.from === 'auto-id');
  return isOwn ? { ...path, segments: path.segments.with(-1, { ...last, kind: 'own' }) } : path;
}

function collectionOf({ segments, level }: Reference): string | undefined {
  return stringOf(segments.at(level === 'document' ? -2 : -1));
}

function arrivalsOf({ callbacks }: ReadEffect, site: Site): ReadTrace['arrivals'] {
  if (!callbacks) return [{ facts: site.facts, term: site.call }];
  const frames = callbacks().map((run) => run.frame);
  return frames.length
    ? frames.flatMap(({ fn, module }) => fn.parameters.slice(0, 1).map((term) => ({ facts: module.facts, term })))
    : undefined;
}

function hopOf({ frame, via, how }: Visit, isEntry: boolean): Hop {
  return { fn: frame.fn, facts: frame.module.facts, via: via && siteOf(via), kind: isEntry ? 'entry' : how.kind };
}
