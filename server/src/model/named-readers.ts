import type { RuleFunction, SecurityRules } from '../facts/security-rules';
import type { Layout } from '../workspace/layout';
import { cached, memoized } from '../workspace/memo';
import { STAFF_FLAG } from './known-names';
import { allowsOn, rulesFor } from './security';
import type { Path } from './trace/traces';

/** Who passes a condition, from the fewest to the most. */
const [STAFF, NAMED, ANYONE] = [0, 1, 2];
/** Bounds the work on functions that call each other. */
const MAX_CALLS = 50;
const CALLER = String.raw`request\.auth\.(uid|token\.email)`;
const IS_CALLER = new RegExp(String.raw`^${CALLER} ?== ?(?!null)\w|^(?!null)\w[^=]*== ?${CALLER}$`);

const passersIn = memoized<SecurityRules, Map<string, number>>(() => new Map());
const readersIn = memoized<SecurityRules, WeakMap<Path, number[]>>(() => new WeakMap());

/**
 * Whether the security rules show a document only to people whose IDs it holds, and to the staff. A list of members
 * may be long, so it does not count.
 */
export function isOnlyForNamedPeople(layout: Layout, path: Path): boolean {
  const passers = rulesFor(layout, path).flatMap((rules) =>
    cached(readersIn(rules), path, () => readersOf(rules, path)),
  );
  return passers.includes(NAMED) && !passers.includes(ANYONE);
}

function readersOf(rules: SecurityRules, path: Path): number[] {
  return allowsOn(rules, path, 'get').map(({ condition }) =>
    rules.isWhole ? cached(passersIn(rules), condition, () => passersOf(condition, rules.functions)) : ANYONE,
  );
}

function passersOf(whole: string, functions: RuleFunction[]): number {
  let calls = 0;
  function judge(condition: string): number {
    const either = split(condition, '||');
    if (either.length > 1) return Math.max(...either.map(judge));
    const both = split(condition, '&&');
    if (both.length > 1) return Math.min(...both.map(judge));
    if (++calls > MAX_CALLS) return ANYONE;
    if (/^\(.*\)$/.test(condition)) return judge(condition.slice(1, -1).trim());
    if (IS_CALLER.test(condition)) return NAMED;
    const name = /^(\w+) ?\(.*\)$/.exec(condition)?.[1];
    const result = functions.find((one) => one.name === name)?.body.match(/\breturn\b([^;]*)/)?.[1];
    const isStaffTest = !condition.includes('!') && condition.split(/\W+/).some((word) => STAFF_FLAG.test(word));
    return result ? judge(result.trim()) : isStaffTest ? STAFF : ANYONE;
  }
  return judge(whole);
}

/** At the operators that are in no brackets. */
function split(condition: string, operator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const token of condition.split(/([()]|\|\||&&)/)) {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    if (token === operator && !depth) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}
