import { isModuleBody } from '../../facts/navigate';
import type { Call } from '../../facts/terms';
import { once } from '../../workspace/memo';
import * as names from '../known-names';
import { callBuiltInFunction } from './built-in-functions';
import { isNamespace } from './built-in-methods';
import { closuresIn, resultOf, runsOf } from './calls';
import { cloudFunction } from './cloud-functions';
import { stateVariable } from './effects';
import { entryPoint, secondsOf } from './entry-points';
import { evaluate } from './evaluate';
import type { Frame } from './frame';
import { elementOf } from './members';
import { gives, type Invocation, type Outcome, type Run } from './outcome';
import { mayMatter } from './relevance';
import { serviceOf } from './services';
import { instanceOf } from './types';
import {
  choice,
  exactList,
  GLOBAL,
  listOf,
  objectOf,
  opaque,
  UNDEFINED,
  type Closure,
  type Lazy,
  type Opaque,
  type Value,
} from './values';
import { frameFor } from './variables';

/** A call into code that is not in the workspace. */
export function callLibrary(callee: Opaque, invocation: Invocation): Outcome {
  const { call, frame, args } = invocation;
  const result = once(() => opaque(callee.name, { from: 'call', callee, args, call, frame }, callee.module));
  const known = knownCall(callee, invocation, result);
  if (known) return known;

  const runs = (): Run[] => {
    const wrapped = wrappedBy(callee);
    if (wrapped.length) return runsOf(() => choice(wrapped), args, { kind: 'call' }, invocation);
    const entry = entryPoint(callee, invocation);
    if (entry || isWrapper(call)) return entry ?? [];
    // Helpers such as `mapLimit(list, 5, fn)` hand their callback the items of the list.
    const list = args.length > 1 && mayMatter(call.args[0]!, frame) ? args[0]!() : undefined;
    const item = once(() =>
      list?.kind === 'list' ? elementOf(list) : opaque('', { from: 'callback', callee: result() }, callee.module),
    );
    const how =
      list?.kind === 'list'
        ? ({ kind: 'each', list, isPaced: !names.EACH_METHODS.has(callee.name) || args.length > 2 } as const)
        : ({ kind: 'callback' } as const);
    return callbacksOf(call, frame).flatMap((callback) => runsOf(callback, withOpenRest([item]), how, invocation));
  };
  const service = serviceOf(callee, call);
  return { value: result, runs: once(runs), effects: service ? [{ kind: 'outside', service }] : undefined };
}

/** The functions that a library was given and handed back in a wrapper, as `memoize(fn)` or `withAuth(fn)` does. */
export function wrappedBy({ origin }: Opaque): Closure[] {
  if (origin.from !== 'call' || !isWrapper(origin.call)) return [];
  if (!origin.wraps) {
    // Set first, since `f = wrap(f)` leads back here.
    origin.wraps = [];
    origin.wraps = callbacksOf(origin.call, origin.frame).flatMap((callback) => closuresIn(callback(), origin.frame));
  }
  return origin.wraps;
}

/** A callback may take more arguments than are known here. */
export function withOpenRest(args: Lazy[]): Lazy[] {
  return [...args, once(unknown), once(unknown), once(unknown)];
}

function unknown(): Value {
  return opaque('');
}

/** Its result is kept, or bound to an event, so what it was given runs later if at all. */
function isWrapper({ awaited, parent, owner, name }: Call): boolean {
  if (awaited || names.REGISTERING_CALLS.test(name ?? '') || parent?.kind === 'member') return false;
  return (
    parent?.kind === 'definition' ||
    parent?.kind === 'object' ||
    (parent?.kind === 'call' && (!!parent.binding || isModuleBody(owner)))
  );
}

function callbacksOf(call: Call, frame: Frame): Lazy[] {
  return call.args
    .filter((arg) => arg.kind === 'function' || mayMatter(arg, frame))
    .map((arg) => () => evaluate(arg, frame));
}

function knownCall(callee: Opaque, invocation: Invocation, result: Lazy): Outcome | undefined {
  const { call, frame, args } = invocation;
  if (callee.module === undefined) return undefined;
  const name = callee.name || callee.module.split(/[/.]/).at(-1)!;
  const first: Lazy = args[0] ?? (() => UNDEFINED);
  if (names.FUNCTIONS_MODULES.test(callee.module)) return cloudFunction(callee, invocation);

  if (names.PASS_THROUGH_CALLS.has(name) && (callee.module !== GLOBAL || isNamespace(callee) || name[0] === '$'))
    return { value: first };
  const box = boxOf(callee, name);
  if (names.COMPUTING_CALLS.has(name) && (box || !names.BOX_CALLS.has(name))) {
    const runs = once(() => runsOf(first, [], { kind: 'call' }, invocation));
    const computed = once(() => (runs().length ? choice(runs().map((run) => resultOf(run.frame))) : result()));
    return { runs, value: box ? once(() => objectOf({ [box]: computed() })) : computed };
  }
  if (names.RATE_LIMITERS.test(name) && args.length) {
    const limit = { seconds: secondsOf(args[1]?.()), call, frame };
    const closures = closuresIn(first(), frame);
    return closures.length ? gives(choice(closures.map((closure) => ({ ...closure, limit })))) : undefined;
  }
  if (box) return { value: once(() => objectOf({ [box]: first() })) };
  if (names.INJECTION_CALLS.has(name)) return { value: once(() => instanceOf(first(), '') ?? result()) };
  if (name === 'useState') return gives(exactList([once(() => stateOf(call, frame, first)), result]));
  if (
    names.LIST_HELPERS.has(name) &&
    callee.module !== GLOBAL &&
    call.args[0] &&
    mayMatter(call.args[0], frame) &&
    first().kind === 'list'
  ) {
    return {
      value: once(() =>
        name === 'chunk'
          ? listOf(
              once(() => ({ kind: 'list', items: [() => elementOf(first())], isExact: false })),
              first(),
            )
          : listOf(() => elementOf(first()), first()),
      ),
    };
  }
  return callBuiltInFunction(callee, invocation, result);
}

/** The property that holds the value which a call wraps. Other libraries have a `ref` too, and Nuxt imports none. */
function boxOf({ id, module }: Opaque, name: string): string | undefined {
  const isOfFramework = module === GLOBAL ? id === `.${name}` : names.BOX_MODULES.test(module ?? '');
  return isOfFramework ? names.BOX_CALLS.get(name) : undefined;
}

/** React state holds its first value, or anything that its setter is given. */
function stateOf(call: Call, frame: Frame, initial: Lazy): Value {
  const [state, setter] = [stateVariable(call, 0), stateVariable(call, 1)];
  const given = (setter?.references ?? []).map(({ parent }) =>
    parent?.kind === 'call' && parent.callee.kind === 'name' && parent.callee.variable === setter && parent.args[0]
      ? evaluate(parent.args[0], frameFor(parent.owner, frame))
      : opaque(state?.name ?? ''),
  );
  const values = [initial(), ...given].flatMap((value) => (value.kind === 'closure' ? [] : [value]));
  const lazyStart =
    initial().kind === 'closure' ? runsOf(initial, [], { kind: 'call' }, { call, frame, args: [], terms: [] }) : [];
  return choice([...values, ...lazyStart.map((run) => resultOf(run.frame))]);
}
