import type { Config, TrafficKey } from '../../workspace/config';
import { cached, memoized } from '../../workspace/memo';
import type { Place } from '../../workspace/text';

/** From the strongest to the weakest. */
const BASES = ['measured', 'declared', 'derived', 'assumed', 'unknown'] as const;
export type Basis = (typeof BASES)[number];

/** One input of an estimate. A rate is the product of its factors. */
export interface Factor {
  /** Undefined when it cannot be worked out, which makes the rate unknown. */
  value: number | undefined;
  text: string;
  /** Undefined for an exact count in the code, which weakens nothing. */
  basis?: Basis;
  place?: Place;
  /** The config key that sets it. */
  key?: string;
  /** It grows in step with the number of active users. */
  growsWithUsers?: boolean;
  /** The true value may be greater. */
  isLowerBound?: boolean;
}

const TRAFFIC: Record<TrafficKey, { scale: number; text(value: number): string }> = {
  activeUsers: { scale: 1, text: (value) => `${withCommas(value)} active users` },
  viewsPerMinute: { scale: 1 / 60, text: (value) => `${counted(value, 'view')} a minute per user` },
  actionsPerMinute: { scale: 1 / 60, text: (value) => `${counted(value, 'action')} a minute per user` },
  inputsPerSecond: { scale: 1, text: (value) => `${counted(value, 'input')} a second per user, while it lasts` },
  hottestShare: { scale: 1, text: shareText },
};

const trafficFactors = memoized<Config, Map<TrafficKey, Factor>>(() => new Map());

export function trafficFactor(config: Config, key: TrafficKey): Factor {
  return cached(trafficFactors(config), key, () => factorOf(config, key));
}

function factorOf(config: Config, key: TrafficKey): Factor {
  const place = config.placeOf('traffic', key);
  const value = config.traffic[key];
  const { scale, text } = TRAFFIC[key];
  return {
    value: value * scale,
    text: text(value),
    basis: config.declared.includes(key) ? 'declared' : 'assumed',
    place,
    key: `traffic.${key}`,
    growsWithUsers: key === 'activeUsers',
  };
}

export function shareText(share: number): string {
  return `${rounded(share * 100)}% of the traffic on the busiest document`;
}

export function product(factors: Factor[]): number | undefined {
  return factors.reduce<number | undefined>(
    (total, { value }) => (total === undefined || value === undefined ? undefined : total * value),
    1,
  );
}

export function weakest(bases: (Basis | undefined)[]): Basis {
  return BASES.findLast((basis) => bases.includes(basis)) ?? 'unknown';
}

/** Rates are compared at six significant digits, so that rounding never tips one over its budget. */
export function rounded(value: number): number {
  return Number(value.toPrecision(6));
}

export function isOver(rate: number | undefined, budget: number): boolean {
  return rate !== undefined && rounded(rate) > rounded(budget);
}

export function shardsNeeded(rate: number, budget: number): number {
  return Math.floor(rounded(rate / budget)) + 1;
}

/** `toLocaleString` loads locale data on first use, and is slow on every later one. */
function withCommas(value: number): string {
  const text = String(Number(value.toFixed(3)));
  return value < 999 ? text : text.replace(/(?<!\..*)\B(?=(\d{3})+(\.|$))/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Two significant digits, in the unit that keeps the number readable. */
export function rateText(perSecond: number): string {
  const [unit, seconds] =
    perSecond >= 0.1 || perSecond === 0
      ? ['s', 1]
      : perSecond * 60 >= 0.5
        ? ['min', 60]
        : perSecond * 3600 >= 0.5
          ? ['h', 3600]
          : ['day', 86_400];
  const exact = rounded(perSecond * seconds);
  // A rate just over one must not read as one.
  const count = exact >= 100 ? Math.round(exact) : Number(exact.toPrecision(exact > 1 && exact < 1.05 ? 4 : 2));
  return `${counted(count, 'write')}/${unit}`;
}
