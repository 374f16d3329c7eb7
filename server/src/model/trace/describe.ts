import { throughNames } from '../../facts/navigate';
import { interpretCall } from '../interpret/calls';
import { resultsOf } from '../interpret/handles';
import type { ReadEffect, WriteEffect } from '../interpret/outcome';
import { judgeInPlace } from '../transactions/in-place';
import { judgeTransaction } from '../transactions/judge';
import { anchorOf } from './anchor';
import { describeEntry, SCRIPT } from './describe-entry';
import { loopsOn, repeatsOf } from './describe-loops';
import { describePath } from './describe-path';
import { describePayload } from './describe-payload';
import { describeQuery } from './describe-query';
import { transactionAround } from './describe-transaction';
import { coversCollection, fanOutOf } from './fan-out';
import { strongestGuard, testsOn } from './guards';
import { wereNotAllWalked } from './run-ledger';
import type { Hop, Path, ReadTrace, Site, Trace } from './traces';
import { positionsFrom, siteOf, visitsDownTo, type Position, type Visit } from './visits';
import type { Reached } from './walk';

export function describe({ effect, at, visit }: Reached): Trace {
  at.frame.session.refuel();
  const visits = visitsDownTo(visit);
  const database = 'target' in effect ? effect.target.database : 'database' in effect ? effect.database : undefined;
  const writer = 'target' in effect ? effect.through : undefined;
  const entry = describeEntry(visits, at, database?.sdk, effect.kind === 'write');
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
      return { kind: 'transaction', verdict: judgeTransaction(at, effect.writer), ...base };
    case 'commit':
      return { kind: 'commit', fanOut: fanOutOf(loopsOn(visits, entry.index, at)), ...base };
    case 'outside':
      return { kind: 'outside', service: effect.service, ...base };
    case 'read': {
      const { target, mode, shape, on } = effect;
      const query = target.level === 'collection' ? describeQuery(target) : undefined;
      const path = describePath(query ? resultsOf(target, undefined).each.reference : target, entryFrame);
      const arrivals = arrivalsOf(effect, base.site);
      return { kind: 'read', mode, path, through: writer?.type, query, shape, on, arrivals, ...base };
    }
    case 'write': {
      const payload = describePayload(effect, at.frame, entryFrame);
      const passes = loopsOn(visits, entry.index, at);
      // With no known caller, work on a whole collection is a job and not a click.
      if (!entry.isKnown && entry.pace.kind === 'action' && coversCollection(passes))
        base.route.entry = { ...entry, label: SCRIPT.label, pace: SCRIPT.pace };
      // Whether a rewrite happens only once is worth the cost of following an action's tests.
      if (
        payload.fields.some(({ rewrites }) => rewrites) &&
        payload.fields.some((one) => one.isConstant && !one.rewrites)
      )
        base.route.entry.guard ??= strongestGuard(testsOn(positionsFrom(visits, entry.index, at)));
      return {
        kind: 'write',
        op: effect.op,
        path: asOwnIfAlsoMadeHere(describePath(effect.target, entryFrame), at),
        payload,
        inPlace: payload.fields.some(({ rewrites }) => rewrites?.isTransactional === false)
          ? judgeInPlace(effect, at)
          : undefined,
        through: writer?.type,
        repeats: repeatsOf(passes, effect.target),
        hasMoreRoutes: visits.slice(entry.index + 1).some(({ likes }) => wereNotAllWalked(likes)),
        hasPrecondition: hasPrecondition(effect, at),
        isInLoop: passes.some((pass) => pass.count !== 1),
        fanOut: writer ? undefined : fanOutOf(passes),
        anchor: anchorOf(visits, at, effect),
        ...base,
      };
    }
  }
}

/** A transaction may check the time of the last change by hand. */
function hasPrecondition({ op, terms, through }: WriteEffect, { call, frame }: Position): boolean {
  const { file, members } = frame.module.facts;
  if (through?.type === 'transaction') return !!members.get('updateTime')?.some((use) => use.owner === call.owner);
  return op === 'update' && terms.slice(1).some((term) => file.slice(throughNames(term)).includes('lastUpdateTime'));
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
