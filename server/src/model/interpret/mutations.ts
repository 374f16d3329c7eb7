// What a value becomes when code changes it in place.
import { isLiteral, loopsAround, receiverOf } from '../../facts/navigate';
import type { Call, Definition, Variable } from '../../facts/terms';
import { evaluate, evaluateList, lazily } from './evaluate';
import type { Frame } from './frame';
import { memberAt } from './members';
import { choice, computed, constant, onceAcyclic, type Lazy, type Value } from './values';
import { frameFor } from './variables';

/** A handle or a library keeps its meaning when a property is set on it. */
export function isChangeable(value: Value): boolean {
  if (value.kind === 'choice') return value.options.every(isChangeable);
  return value.kind === 'object' || value.kind === 'list' || (value.kind === 'opaque' && value.module === undefined);
}

export function mutated(value: Value, variable: Variable, mutation: Definition | Call, from: Frame): Value {
  const frame = (): Frame => frameFor(mutation.owner, from);
  const isAssign = mutation.kind === 'call' && mutation.name === 'assign';
  const isInsert = mutation.kind === 'call' && (mutation.name === 'set' || mutation.name === 'add');
  if (isInsert && (value.kind !== 'list' || !value.isCollection)) return value;
  const target =
    mutation.kind === 'definition' ? mutation.target! : isAssign ? mutation.args[0]! : receiverOf(mutation)!;

  const keys: Lazy[] = [];
  for (
    let part = target;
    part.kind === 'member' && !(variable.isMember && part.object.kind !== 'member');
    part = part.object
  ) {
    const { name, key } = part;
    keys.unshift(key ? () => evaluate(key, frame()) : () => constant(name));
  }

  const change = (old: Value): Value => {
    if (mutation.kind === 'definition') return evaluate(mutation.value, frame());
    if (isAssign)
      return {
        kind: 'object',
        properties: [() => old, ...mutation.args.slice(1).map((arg) => lazily(arg, frame()))].map((part) => ({
          value: part,
        })),
      };
    const added = evaluateList(mutation.args.slice(mutation.name === 'splice' ? 2 : isInsert ? -1 : 0), frame());
    if (old.kind === 'list')
      return {
        ...old,
        items: [...old.items, ...added.items],
        isExact: false,
        from: [...(old.from ?? []), ...(added.from ?? []), ...listsAround(mutation, frame())],
      };
    return computed(mutation.name!, [old, ...added.items.map((item) => item())]);
  };
  const patch = (old: Value, [key, ...rest]: Lazy[]): Value => {
    if (!key) return change(old);
    if (old.kind === 'list') return old;
    const part = (): Value => {
      const before = memberAt(old, key(), frame());
      const after = patch(before, rest);
      // A box that is set later, such as a React ref, may still hold what it started with.
      const isSetElsewhere =
        mutation.owner !== variable.owner &&
        !rest.length &&
        mutation.kind === 'definition' &&
        !isLiteral(mutation.value, undefined);
      return isSetElsewhere && before.kind !== 'opaque' ? choice([before, after]) : after;
    };
    return { kind: 'object', properties: [{ value: () => old }, { key, value: onceAcyclic(part) }] };
  };
  return patch(value, keys);
}

/** A list that is filled in a loop is as long as what the loop runs over. */
function listsAround(push: Call, frame: Frame): Value[] {
  const each =
    push.owner.parent?.kind === 'call' && push.owner.parent.name === 'forEach'
      ? receiverOf(push.owner.parent)
      : undefined;
  const list = loopsAround(push).at(-1)?.list ?? each;
  return list ? [evaluate(list, frameFor(list.owner, frame))] : [];
}
