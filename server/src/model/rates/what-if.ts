import { rounded } from './factors';
import type { Flow } from './flows';
import { sumOnce } from './sum';

/** What these flows would add up to with another number of active users. Undefined if that makes no difference. */
export function rateAt(flows: Flow[], activeUsers: number): number | undefined {
  if (!flows.some((flow) => flow.rate && powerOfUsers(flow))) return undefined;
  const scaled = (flow: Flow): number =>
    (flow.rate ?? 0) * (activeUsers / flow.config.traffic.activeUsers) ** powerOfUsers(flow);
  return rounded(sumOnce(flows, scaled));
}

/** The number of users multiplies most rates, and divides one that is declared for the whole app. */
function powerOfUsers({ factors }: Flow): number {
  return factors.reduce(
    (power, { key, growsWithUsers }) => power + (key === 'traffic.activeUsers' ? (growsWithUsers ? 1 : -1) : 0),
    0,
  );
}
