import { once } from '../../workspace/memo';
import * as names from '../known-names';
import { resultOf, runsOf } from './calls';
import { withOpenRest } from './library-calls';
import { elementOf } from './members';
import { gives, type Invocation, type Outcome } from './outcome';
import { callTextMethod, joined } from './text-methods';
import {
  choice,
  constant,
  exactList,
  listOf,
  onceAcyclic,
  opaque,
  optionsOf,
  stringOf,
  type Closure,
  type Opaque,
  type Value,
} from './values';

/** Methods of promises, lists, text and functions. */
export function callBuiltInMethod(receiver: Value, name: string, invocation: Invocation): Outcome | undefined {
  const { args } = invocation;
  if (name === 'then' || name === 'catch' || name === 'finally') {
    const runs = once(() =>
      runsOf(args[0], name === 'then' ? [() => receiver] : undefined, { kind: 'call' }, invocation),
    );
    return {
      runs,
      value: once(() =>
        name === 'then' && runs().length ? choice(runs().map((run) => resultOf(run.frame))) : receiver,
      ),
    };
  }
  if (receiver.kind === 'closure') return callFunctionMethod(receiver, name, invocation);
  if (receiver.kind === 'constant' || receiver.kind === 'text') return callTextMethod(receiver, name, args);
  const isList = receiver.kind === 'list' || receiver.kind === 'results';
  return isList || (receiver.kind === 'opaque' && names.EACH_METHODS.has(name) && !isNamespace(receiver))
    ? callListMethod(receiver, name, invocation)
    : undefined;
}

function callFunctionMethod(closure: Closure, name: string, invocation: Invocation): Outcome | undefined {
  const [self, ...rest] = invocation.args;
  const bound: Closure = { ...closure, self: closure.self ?? self?.() };
  if (name === 'bind') return gives({ ...bound, boundArgs: [...(closure.boundArgs ?? []), ...rest] });
  if (name !== 'call' && name !== 'apply') return undefined;
  const list = name === 'apply' ? rest[0]?.() : undefined;
  const args = name === 'call' ? rest : list?.kind === 'list' && list.isExact ? list.items : undefined;
  const runs = runsOf(() => bound, args, { kind: 'call' }, invocation);
  return { runs: () => runs, value: once(() => resultOf(runs[0]!.frame)) };
}

export function callListMethod(list: Value, name: string, invocation: Invocation): Outcome | undefined {
  const { call, frame, args } = invocation;
  const item = onceAcyclic(() => elementOf(list));
  const isEach = names.EACH_METHODS.has(name) && args.length > 0;
  const itemArgs = withOpenRest(
    name === 'reduce' ? [once(() => opaque('')), item] : [item, once(() => opaque('index', { from: 'element', list }))],
  );
  const runs = once(() => (isEach ? runsOf(args[0], itemArgs, { kind: 'each', list }, invocation) : []));
  const mapped = onceAcyclic(() => choice(runs().map((run) => resultOf(run.frame))));
  const callee = opaque(name, { from: 'member', object: list });
  const derived = once(() => opaque(name, { from: 'call', callee, args, call, frame }));

  if (isEach && name === 'map') return { runs, value: once(() => listOf(mapped, list)) };
  if (isEach && name === 'flatMap')
    return {
      runs,
      value: once(() =>
        listOf(
          once(() => elementOf(mapped())),
          derived(),
        ),
      ),
    };
  if (list.kind === 'opaque') return isEach ? { runs, value: derived } : undefined;
  if (names.ONE_ITEM_METHODS.has(name) || (name === 'get' && list.kind === 'list' && list.isCollection))
    return { runs, value: item };
  if (names.SAME_ITEMS_METHODS.has(name)) {
    const each = onceAcyclic(() =>
      choice(
        [item(), ...(name === 'concat' ? args.map((arg) => arg()) : [])]
          .flatMap(optionsOf)
          .map((one) => (one.kind === 'list' && name !== 'filter' ? elementOf(one) : one)),
      ),
    );
    return { runs, value: once(() => listOf(each, derived())) };
  }
  if (name === 'entries')
    return {
      value: once(() =>
        listOf(
          once(() => exactList(itemArgs.slice(0, 2).reverse())),
          derived(),
        ),
      ),
    };
  if (name === 'join' && list.kind === 'list' && list.isExact)
    return {
      value: once(() =>
        joined(
          list.items.map((one) => one()),
          constant(stringOf(args[0]?.()) ?? ','),
        ),
      ),
    };
  return isEach ? { runs, value: derived } : undefined;
}

/** A package or a built-in such as `Promise`, whose `map` or `all` is not a method of a value. */
export function isNamespace(value: Opaque): boolean {
  return value.id === value.module || /^\.(Promise|Object|_|structuredClone|useCallback)\b/.test(value.id);
}
