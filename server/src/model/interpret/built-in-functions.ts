import { once } from '../../workspace/memo';
import { PATH_MODULES } from '../known-names';
import { callListMethod } from './built-in-methods';
import { elementOf, memberOf, valuesIn } from './members';
import { gives, type Invocation, type Outcome } from './outcome';
import { carriesFirestore, mayMatter } from './relevance';
import { joined } from './text-methods';
import {
  constant,
  exactList,
  isHandle,
  listOf,
  objectOf,
  onceAcyclic,
  opaque,
  text,
  UNDEFINED,
  type Lazy,
  type Opaque,
  type Value,
} from './values';

/** Functions of JavaScript and Node that pass values on. `result` is what one gives where nothing more is known. */
export function callBuiltInFunction(callee: Opaque, invocation: Invocation, result: Lazy): Outcome | undefined {
  const { call, frame, args } = invocation;
  const first: Lazy = args[0] ?? (() => UNDEFINED);
  // Other values are better known by the call that made them, as a cleaned copy of a payload is.
  const forHandles = (make: (given: Value) => Value): Outcome | undefined =>
    call.args[0] && mayMatter(call.args[0], frame)
      ? { value: once(() => (carriesFirestore(first(), frame) ? make(first()) : result())) }
      : undefined;

  if (callee.name === 'join' && PATH_MODULES.test(callee.module ?? ''))
    return {
      value: once(() =>
        joined(
          args.map((arg) => arg()),
          constant('/'),
        ),
      ),
    };
  switch (callee.id) {
    case '.String':
      return { value: once(() => (first().kind === 'constant' ? text([first()]) : result())) };
    case '.Array.from':
      return args[1] ? callListMethod(first(), 'map', { ...invocation, args: args.slice(1) }) : { value: first };
    case '.Object.assign':
      return { value: once(() => assigned(first(), args)) };
    case '.Object.values':
      return forHandles((object) => listOf(anyValueOf(object), result()));
    case '.Object.entries':
      return forHandles((object) => {
        const key = once(() => opaque('', { from: 'element', list: result() }));
        return listOf(
          once(() => exactList([key, anyValueOf(object)])),
          result(),
        );
      });
    case '.Promise.allSettled':
      return forHandles(settled);
    case '.Map':
    case '.Set': {
      if (!args.length) return gives({ kind: 'list', items: [], isExact: false, isCollection: true });
      const item = onceAcyclic(() =>
        callee.name === 'Map' ? memberOf(elementOf(first()), '1', frame) : elementOf(first()),
      );
      return forHandles(() => ({ ...listOf(item, result()), isCollection: true }));
    }
    default:
      return undefined;
  }
}

/** A handle or a function is still one with more properties on it. */
function assigned(target: Value, args: Lazy[]): Value {
  return isHandle(target) || target.kind === 'closure'
    ? target
    : { kind: 'object', properties: args.map((value) => ({ value })) };
}

/** Of those that may lead to Firestore. Evaluating the rest of a table of handlers would parse all their files. */
function anyValueOf(object: Value): Lazy {
  return onceAcyclic(
    () => valuesIn(object, ({ source }) => !source || mayMatter(source.entry.value, source.frame)) ?? opaque(''),
  );
}

function settled(list: Value): Value {
  return list.kind === 'list'
    ? {
        ...list,
        source: undefined,
        items: list.items.map((item) => once(() => objectOf({ value: item() }, opaque('')))),
      }
    : opaque('');
}
