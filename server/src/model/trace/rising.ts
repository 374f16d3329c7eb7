import { inputsOf } from '../interpret/provenance';
import { optionsOf, type Value } from '../interpret/values';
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
  if (value.kind === 'choice') return value.options.every(inner) ? inner(value.options[0]) : undefined;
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
      const isStored = left && optionsOf(left).some((one) => one.kind === 'opaque' && one.origin.from === 'stored');
      if (origin.operator === '+' && isStored && right?.kind === 'constant') return 'counter';
      if (origin.operator === '/')
        return right?.kind === 'constant' && Number(right.value) <= 1000 ? inner(left) : undefined;
      return ['+', '-', '*'].includes(origin.operator)
        ? (inner(left) ?? (left?.kind === 'constant' ? inner(right) : undefined))
        : undefined;
    }
    case 'call': {
      if (module !== undefined && names.TIME_ORDERED_ID_CALLS.has(name || module)) return 'time-ordered ID';
      const keepsOrder = names.EXACT_TIME_CALLS.has(name) || names.RANGE_KEEPING_CALLS.has(name);
      return keepsOrder ? (inner(inputsOf(origin.callee)[0]) ?? inner(origin.args[0]?.())) : undefined;
    }
    default:
      return undefined;
  }
}
