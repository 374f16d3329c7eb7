import { inputsOf, storedOrigin } from '../interpret/provenance';
import { numberOf, optionsOf, stringOf, type Opaque, type Value } from '../interpret/values';
import * as names from '../known-names';

/** Why each value sorts after the one before. */
export type Rising = 'clock' | 'counter' | 'time-ordered ID';

const MAX_DEPTH = 8;

export function isClock(value: Value): boolean {
  if (value.kind !== 'opaque' || value.origin.from !== 'call') return false;
  return value.module !== undefined && names.CLOCK_CALLS.has(value.name || value.module) && !value.origin.args.length;
}

/** Whether a value starts with an exact time or a count. A date without its time does not rise: it repeats. */
export function risingOf(value: Value, depth = 0): Rising | undefined {
  const inner = (one: Value | undefined): Rising | undefined => one && risingOf(one, depth + 1);
  if (depth > MAX_DEPTH) return undefined;
  if (value.kind === 'transform') return value.name === 'serverTimestamp' ? 'clock' : undefined;
  if (value.kind === 'text') return inner(value.parts.find((part) => part.kind !== 'constant'));
  if (value.kind === 'choice') {
    // A count starts from a number that the code spells out.
    const options = value.options.filter((option) => numberOf(option) === undefined);
    return options.every(inner) ? inner(options[0]) : undefined;
  }
  if (value.kind !== 'opaque') return undefined;
  if (isClock(value)) return 'clock';

  const { origin, name, module } = value;
  switch (origin.from) {
    case 'counter':
      return origin.isBounded ? undefined : 'counter';
    case 'member':
      return name === 'seconds' ? inner(origin.object) : undefined;
    case 'operation': {
      const [left, right] = origin.operands;
      const isStored = left && optionsOf(left).some(storedOrigin);
      const isSize =
        left?.kind === 'opaque' &&
        left.origin.from === 'member' &&
        ['size', 'length', 'count'].includes(left.name) &&
        isResults(left.origin.object);
      if (origin.operator === '+' && (isStored || isSize) && right?.kind === 'constant') return 'counter';
      if (origin.operator === '/')
        return right?.kind === 'constant' && Number(right.value) <= 1000 ? inner(left) : undefined;
      return risingInArithmetic(origin.operator, origin.operands, inner);
    }
    case 'call': {
      if (module !== undefined && names.TIME_ORDERED_ID_CALLS.has(name || module)) return 'time-ordered ID';
      if (names.TIME_SHIFTING_CALLS.test(name)) {
        const [moment, ...others] = [...inputsOf(origin.callee), ...inputsOf(value).slice(1)].filter(
          (one) => !isFixed(one) && !(one.kind === 'opaque' && one.id === one.module),
        );
        return others.length ? undefined : inner(moment);
      }
      const keepsOrder = keepsMoment(value) || names.RANGE_KEEPING_CALLS.has(name);
      return keepsOrder ? (inner(inputsOf(origin.callee)[0]) ?? inner(origin.args[0]?.())) : undefined;
    }
    default:
      return undefined;
  }
}

/** A call that leaves a moment exact, or writes it out from the year down to the second. */
export function keepsMoment({ name, origin }: Opaque): boolean {
  const pattern = name === 'format' && origin.from === 'call' ? stringOf(origin.args.at(-1)?.()) : undefined;
  return names.EXACT_TIME_CALLS.has(name) || /^y.*ss/i.test(pattern ?? '');
}

/** The time since some start is a duration, which does not rise. */
function risingInArithmetic(
  operator: string,
  operands: Value[],
  inner: (one: Value | undefined) => Rising | undefined,
): Rising | undefined {
  const [left, right] = operands;
  if (!left || !['+', '-', '*', 'negate'].includes(operator)) return undefined;
  if (!right || isFixed(right)) return inner(left);
  // Adding may also be joining text, as in `Date.now() + suffix`, where only the start counts.
  if (operator === '+' && !isFixed(left)) return inner(left);
  return isFixed(left) ? inner(right) : undefined;
}

function isFixed(value: Value): boolean {
  return value.kind === 'constant' || (value.kind === 'object' && inputsOf(value).every(isFixed));
}

function isResults(value: Value): boolean {
  if (value.kind === 'opaque') return value.name === 'data' && value.origin.from === 'call';
  return value.kind === 'results' || (value.kind === 'list' && !!value.from?.some(isResults));
}
