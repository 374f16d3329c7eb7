import { append } from '../../workspace/lists';
import type { Measurement, Measurements } from '../../workspace/measured-file';
import { memoized } from '../../workspace/memo';
import type { StoredFiles } from '../../workspace/stored';
import { pathShape, templateShape } from '../trace/paths';
import { product, rateText, rounded, type Factor } from './factors';
import type { Flow } from './flows';
import { sumOnce } from './sum';

export interface Measured {
  /** The last day of the log, in UTC. */
  date: string;
  measurement: Measurement;
  /** The flow as the code alone gave it. */
  estimate: Flow;
}

/** Puts measured rates in the place of estimates. A path that the log does not show keeps its estimate. */
export function withMeasurements(flows: Flow[], files: StoredFiles<Measurements>): Flow[] {
  const groups = new Map<Measurement, Flow[]>();
  const dates = new Map<Measurement, string>();
  for (const flow of flows) {
    const { site, path } = flow.linked.trace;
    const stored = files.for(site.facts.file.path)?.value;
    const measurement = stored && byShape(stored).get(keyOf(path.database, pathShape(path)));
    if (!measurement?.collectionRate) continue;
    append(groups, measurement, flow);
    dates.set(measurement, stored!.to.slice(0, 10));
  }
  const replaced = new Map(
    [...groups].flatMap(([measurement, own]) => measuredFlows(own, measurement, dates.get(measurement)!)),
  );
  return flows.map((flow) => replaced.get(flow) ?? flow);
}

const byShape = memoized(
  ({ paths }: Measurements) => new Map(paths.map((one) => [keyOf(one.database, templateShape(one.path)), one])),
);

function keyOf(database: string | undefined, shape: string): string {
  return `${database ?? ''}:${shape}`;
}

function measuredFlows(flows: Flow[], measurement: Measurement, date: string): [Flow, Flow][] {
  const ofTotal = sharesOf(flows, (flow) => flow.total);
  const ofDocument = sharesOf(
    flows.filter((flow) => flow.sharing.kind !== 'fresh' && ofTotal.has(flow)),
    (flow) => flow.rate,
  );
  return [...ofTotal].map(([estimate, share]) => {
    const everywhere = factorsOf(measurement.collectionRate, `on all documents, in the log up to ${date}`, share);
    const isFresh = estimate.sharing.kind === 'fresh';
    const factors = isFresh
      ? everywhere
      : factorsOf(
          measurement.documentRate,
          `on the busiest document, in the log up to ${date}`,
          ofDocument.get(estimate) ?? 0,
        );
    const flow: Flow = {
      ...estimate,
      runs: { ...estimate.runs, per: 'traffic', factors: everywhere },
      factors,
      rate: isFresh ? 0 : product(factors),
      total: product(everywhere),
      basis: 'measured',
      totalBasis: 'measured',
      perUser: 0,
      measured: { date, measurement, estimate },
    };
    return [estimate, flow];
  });
}

/** A log does not say which call wrote, so its rate is divided as the estimates are, or evenly if there are none. */
function sharesOf(flows: Flow[], estimateOf: (flow: Flow) => number | undefined): Map<Flow, number> {
  const rated = flows.filter(estimateOf);
  const [sharers, weightOf] = rated.length ? [rated, estimateOf] : [flows, (): number => 1];
  const sum = sumOnce(sharers, weightOf);
  return new Map(sharers.map((flow) => [flow, weightOf(flow)! / sum]));
}

function factorsOf(rate: number, where: string, share: number): Factor[] {
  const part = {
    value: share,
    text: `${Number((share * 100).toPrecision(2))}% of it from here, going by the estimates`,
  };
  return [
    { value: rate, text: `${rateText(rate)} ${where}`, basis: 'measured' },
    ...(rounded(share) === 1 ? [] : [part]),
  ];
}
