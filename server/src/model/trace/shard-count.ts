import { inputsOf } from '../interpret/provenance';
import { numberOf, type Value } from '../interpret/values';
import { RANDOM_INTEGER_CALLS, RANGE_KEEPING_CALLS } from '../known-names';

/** A random number with more values than this is an ID. */
export const MAX_SHARDS = 10_000;
/** Half-typed code can make a value its own input, as in `const shard = String(shard)`. */
const MAX_DEPTH = 16;

/** For a value that is one of a few, at random or by hash: how many. `'unknown'` if the number is not in view. */
export function shardCountOf(value: Value, depth = 0): number | 'unknown' | undefined {
  if (value.kind !== 'opaque' || depth > MAX_DEPTH) return undefined;
  const { origin, name } = value;
  if (origin.from === 'member') return origin.key && shardCountOf(origin.key, depth + 1);
  if (origin.from === 'operation') return countInOperation(origin.operator, origin.operands, depth);
  if (origin.from !== 'call' || isMathRandom(value)) return undefined;

  const args = origin.args.map((arg) => arg());
  if (RANDOM_INTEGER_CALLS.has(name) && value.module !== undefined && args.length) {
    const [low, high] = args.length > 1 ? args.map(numberOf) : [0, numberOf(args[0])];
    // `random` of lodash includes its upper end; `randomInt` of Node does not.
    return low === undefined || high === undefined ? 'unknown' : high - low + Number(name === 'random');
  }
  if (!RANGE_KEEPING_CALLS.has(name)) return undefined;
  const receiver = inputsOf(origin.callee)[0];
  return (receiver && shardCountOf(receiver, depth + 1)) ?? (args[0] && shardCountOf(args[0], depth + 1));
}

export function isMathRandom(value: Value): boolean {
  return (
    value.kind === 'opaque' &&
    value.origin.from === 'call' &&
    value.origin.callee.kind === 'opaque' &&
    value.origin.callee.id === '.Math.random'
  );
}

function countInOperation(operator: string, operands: Value[], depth: number): number | 'unknown' | undefined {
  if (operator === '%') return numberOf(operands[1]) ?? 'unknown';
  if (operator === '*' && operands.some(isMathRandom))
    return numberOf(operands.find((operand) => !isMathRandom(operand))) ?? 'unknown';
  const variables = operands.filter((operand) => operand.kind !== 'constant');
  return ['+', '-', '|', '~', '>>', '>>>'].includes(operator) && variables.length === 1
    ? shardCountOf(variables[0]!, depth + 1)
    : undefined;
}
