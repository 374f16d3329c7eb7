import { loadOf } from '../model/documents';
import { ANY_USER_ID, TEAM_NAME } from '../model/known-names';
import type { Model } from '../model/model';
import { isOver, rateText } from '../model/rates/factors';
import type { Flow } from '../model/rates/flows';
import { collectionText } from '../model/trace/paths';
import type { WriteTrace } from '../model/trace/traces';
import { indexedBy } from '../workspace/lists';
import { findingsAt, type RuleFinding } from './finding';

export function sequentialId({ writes }: Model): RuleFinding[] {
  const flows = writes
    .flatMap((write) => (write.isEcho ? [] : write.flows))
    .filter((flow) => isSequential(flow.linked.trace) && mayBeBusy(flow));
  const byCall = indexedBy(flows, (flow) => flow.linked.trace.site.call);
  return findingsAt(
    'sequential-id',
    flows.map((flow) => flow.linked.trace),
    (traces) => {
      const { path, site } = traces[0];
      const own = byCall.get(site.call)!;
      return {
        severity: isOver(certainTotal(own), own[0]!.config.budgets.indexRange) ? 'warning' : 'info',
        message: `IDs in ${collectionText(path)} start with a ${path.segments.at(-1)!.rises}, so every new document lands at one end of the collection, ${loadPhrase(own)}. Use an automatic ID, and keep this value as a field.`,
      };
    },
  );
}

function isSequential({ op, path, route, isInLoop }: WriteTrace): boolean {
  const id = path.segments.at(-1);
  if (
    !id?.rises ||
    !(id.kind === 'new' || (id.kind === 'own' && id.ids.length > 1)) ||
    (op !== 'set' && op !== 'create')
  )
    return false;
  // One user's or one team's own collection, a nightly report or a one-off backup is never busy enough.
  const isPerUser = path.segments
    .slice(0, -1)
    .some(({ kind, text }) => kind === 'actor' || kind === 'own' || ANY_USER_ID.test(text) || TEAM_NAME.test(text));
  const isOccasional = ['script', 'schedule'].includes(route.entry.pace.kind) && !isInLoop;
  return !isPerUser && !isOccasional;
}

/** The staff are no crowd. Each parent has a range of its own, which a script or a numbered list does not fill either. */
function mayBeBusy({ linked: { trace }, totalBasis }: Flow): boolean {
  const { path, route, isInLoop } = trace;
  const parents = path.segments.slice(0, -1).filter(({ kind }) => kind === 'variable').length;
  if (totalBasis === 'declared' || totalBasis === 'measured') return true;
  if (route.entry.access.isForStaff && !isInLoop) return false;
  if (!parents) return true;
  return (
    parents === 1 && !path.unknown && route.entry.pace.kind !== 'script' && path.segments.at(-1)!.rises !== 'counter'
  );
}

function certainTotal(flows: Flow[]): number | undefined {
  return loadOf(
    flows.filter((flow) => flow.totalBasis !== 'assumed'),
    'total',
  ).rate;
}

function loadPhrase(flows: Flow[]): string {
  const budget = `whose budget is ${rateText(flows[0]!.config.budgets.indexRange)}`;
  const { rate, basis } = loadOf(flows, 'total');
  return rate === undefined ? budget : `${budget} and which gets about ${rateText(rate)} (${basis})`;
}
