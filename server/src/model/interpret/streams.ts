import { receiverOf, throughNames } from '../../facts/navigate';
import type { Call, Term } from '../../facts/terms';
import { once } from '../../workspace/memo';
import * as names from '../known-names';
import { runsOf } from './calls';
import { entry, eventEntry, listenerEntry, secondsOf } from './entry-points';
import { evaluate } from './evaluate';
import type { Frame } from './frame';
import { withOpenRest } from './library-calls';
import { elementOf, memberOf } from './members';
import type { How, Invocation, Outcome, Run } from './outcome';
import { inputsOf, storedOrigin } from './provenance';
import { opaque, stringOf, type Closure, type Lazy, type Snapshot, type Value } from './values';

/** An RxJS observable, as far as its source and the operators on the way say how often it emits. */
interface Stream {
  how: How;
  item: Lazy;
  limit?: Closure['limit'];
}

const MAX_PIPES = 8;

/** `subscribe`, or an operator such as `tap` inside `pipe`. An observable is the same as what it emits. */
export function callOnStream(name: string, invocation: Invocation): Outcome | undefined {
  const { call, frame, args } = invocation;
  const pipe =
    call.parent?.kind === 'call' && call.parent.name === 'pipe' && call.parent.args.includes(call)
      ? call.parent
      : undefined;
  const source = pipe ? receiverOf(pipe) : name === 'subscribe' || name === 'pipe' ? receiverOf(call) : undefined;
  // Node's streams have a `pipe` too.
  if (!source || (source.kind === 'call' && names.LOADING_CALLS.test(source.name ?? ''))) return undefined;
  if (name === 'pipe') return { value: streamOf(source, call.args, frame).item };

  const runs = (): Run[] => {
    const { how, item, limit } = streamOf(source, pipe?.args.slice(0, pipe.args.indexOf(call)) ?? [], frame);
    return runsOf(args[0] && observerIn(args[0], frame), withOpenRest([item]), how, invocation).map((run) => ({
      ...run,
      closure: { ...run.closure, limit },
    }));
  };
  return { value: once(() => opaque(name)), runs: once(runs) };
}

/** A callback, or the `next` of an object of them. */
export function observerIn(given: Lazy, frame: Frame): Lazy {
  return () => (given().kind === 'object' ? memberOf(given(), 'next', frame) : given());
}

function streamOf(term: Term, operators: Term[], frame: Frame, depth = 0): Stream {
  const source = throughNames(term);
  const inner =
    source.kind === 'call' && source.name === 'pipe' && source.owner === term.owner && depth < MAX_PIPES
      ? source
      : undefined;
  if (inner && receiverOf(inner)) return streamOf(receiverOf(inner)!, [...inner.args, ...operators], frame, depth + 1);

  const calls = operators.filter((operator): operator is Call => operator.kind === 'call');
  const has = (set: ReadonlySet<string>): Call | undefined => calls.find((operator) => set.has(operator.name ?? ''));
  const limiter = has(names.STREAM_LIMITERS);
  const value = once(() => evaluate(term, frame));
  return {
    get how(): How {
      return has(names.STREAM_ENDERS) ? { kind: 'call' } : emitterOf(value());
    },
    item: once(() =>
      calls.every(
        ({ name = '' }) =>
          names.STREAM_FILTERS.has(name) || names.STREAM_ENDERS.has(name) || names.STREAM_LIMITERS.has(name),
      )
        ? value()
        : opaque(''),
    ),
    limit: limiter?.args[0] && { seconds: secondsOf(evaluate(limiter.args[0], frame)), call: limiter, frame },
  };
}

function emitterOf(value: Value): How {
  const listened = listenedTo(value.kind === 'list' ? elementOf(value) : value);
  if (listened) return listenerEntry(listened.reference);
  if (value.kind !== 'opaque') return { kind: 'call' };
  if (value.name === 'valueChanges') return eventEntry('input');
  const [, first, second] = value.origin.from === 'call' && value.module?.startsWith('rxjs') ? inputsOf(value) : [];
  if (value.name === 'fromEvent' && first) return eventEntry(stringOf(second) ?? '');
  const period = value.name === 'interval' ? first : value.name === 'timer' ? second : undefined;
  return period ? entry('a timer', { kind: 'timer', seconds: secondsOf(period) }) : { kind: 'call' };
}

/** The document that a value is all of, if a listener keeps it current. */
export function listenedTo(value: Value): Snapshot | undefined {
  const stored = storedOrigin(value);
  const snapshot = value.kind === 'snapshot' ? value : stored?.field.length === 0 ? stored.snapshot : undefined;
  return snapshot?.read?.mode === 'listen' ? snapshot : undefined;
}
