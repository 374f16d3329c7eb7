import { areExclusive } from '../../facts/navigate';
import type { Place } from '../../workspace/text';
import { fieldPathOf } from '../interpret/firestore-calls';
import { Session } from '../interpret/frame';
import { resultsOf } from '../interpret/handles';
import type { ReadEffect } from '../interpret/outcome';
import type { Constraint } from '../interpret/values';
import type { Module, Modules } from '../link/modules';
import { judgeTransaction } from '../transactions/judge';
import { describeEntry } from './describe-entry';
import { loopsOn, repeatsOf } from './describe-loops';
import { describePath } from './describe-path';
import { describePayload } from './describe-payload';
import type { Hop, ReadTrace, Site, Trace } from './traces';
import { positionsFrom, visitsDownTo, type Position, type Visit } from './visits';
import { refuel, walkModule, type Walk } from './walk';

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
  const traces = walk.effects.filter(isOnTheRightRun).map((found) => {
    refuel(session);
    return describe(found);
  });
  const cutShort = [...walk.cutShort].map((fn) => module.facts.file.place(fn));
  cache.set(module, { traces, cutShort, dependencies: session.dependencies, glimpsed: session.glimpsed });
  return { traces, cutShort };
}

/** A function that sets a timeout for itself is walked twice. A call belongs to the timer unless it ends the cycle. */
function isOnTheRightRun({ at, visit }: Walk['effects'][number]): boolean {
  const visits = visitsDownTo(visit);
  const lastRearmed = visits.findLastIndex((one) => one.isRearmed);
  return visits.every(({ rearmedBy, isRearmed = false }, index) => {
    if (!rearmedBy || index < lastRearmed) return true;
    return areExclusive(positionsFrom(visits, index, at)[0]!.call, rearmedBy) !== isRearmed;
  });
}

function describe({ effect, at, visit }: Walk['effects'][number]): Trace {
  const visits = visitsDownTo(visit);
  const { sdk, module: sdkModule } = effect.kind === 'transaction' ? effect.database : effect.target.database;
  const entry = describeEntry(visits, at, sdk);
  const inTransaction = visits.findLast((one) => one.how.kind === 'transaction');
  const base = {
    site: siteOf(at),
    route: { hops: visits.map(hopOf), entry },
    sdk,
    sdkModule,
    transaction: inTransaction?.via && siteOf(inTransaction.via),
  };
  if (effect.kind === 'transaction')
    return { ...base, kind: 'transaction', verdict: judgeTransaction(at, effect.writer) };

  const { target } = effect;
  const entryFrame = visits[entry.index]!.frame;
  const through = effect.through?.type;
  if (effect.kind === 'read') {
    const isQuery = target.level === 'collection';
    const path = describePath(isQuery ? resultsOf(target, undefined).each.reference : target, entryFrame);
    const { mode, shape, on } = effect;
    const query = isQuery ? { fields: target.constraints.flatMap(fieldsOf) } : undefined;
    return { ...base, kind: 'read', mode, path, through, query, shape, on, arrivals: arrivalsOf(effect, base.site) };
  }
  const repeats = repeatsOf(loopsOn(visits, entry.index, at), target);
  return {
    ...base,
    kind: 'write',
    op: effect.op,
    path: describePath(target, entryFrame),
    payload: describePayload(effect, at.frame),
    through,
    repeats,
  };
}

function arrivalsOf({ callbacks }: ReadEffect, site: Site): ReadTrace['arrivals'] {
  if (!callbacks) return [{ facts: site.facts, term: site.call }];
  const frames = callbacks().map((run) => run.frame);
  return frames.length
    ? frames.flatMap(({ fn, module }) => fn.parameters.slice(0, 1).map((term) => ({ facts: module.facts, term })))
    : undefined;
}

function fieldsOf({ name, args }: Constraint): string[] {
  if (name === 'unknown' || name === 'aggregate') return ['{}'];
  if (name === 'and' || name === 'or')
    return args.map((arg) => arg()).flatMap((one) => (one.kind === 'constraint' ? fieldsOf(one) : ['{}']));
  return (name === 'where' || name === 'orderBy') && args[0]
    ? [
        fieldPathOf(args[0]())
          .join('.')
          .replace(/\{[^}]*\}/g, '{}'),
      ]
    : [];
}

function hopOf({ frame, via, how }: Visit): Hop {
  return { fn: frame.fn, facts: frame.module.facts, via: via && siteOf(via), kind: how.kind };
}

function siteOf({ call, frame }: Position): Site {
  return { facts: frame.module.facts, call };
}
