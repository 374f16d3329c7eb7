import { once } from '../../workspace/memo';
import { ADMIN } from '../sdk';
import { runsOf } from './calls';
import { entry, scheduleEntry, type EntryHow } from './entry-points';
import { descend, rootOf } from './handles';
import { memberOf } from './members';
import { ANY_CHANGE, type Change, type Invocation, type Outcome } from './outcome';
import { argumentsInChain } from './provenance';
import {
  constant,
  numberOf,
  objectOf,
  opaque,
  stringOf,
  text,
  partsOf,
  UNDEFINED,
  type Opaque,
  type Snapshot,
  type Value,
} from './values';

const DOCUMENT_EVENT = /^on(Document)?(Create|Update|Delete|Writ)(?:d|e|ten)?(WithAuthContext)?$/;

/** Both generations of Cloud Functions, told apart by the shape of the call. */
export function cloudFunction(callee: Opaque, invocation: Invocation): Outcome | undefined {
  const { name, module } = callee;
  const { args, frame } = invocation;
  if (!/^(on|before)[A-Z]/.test(name)) return undefined;

  const given = (label: string): Opaque => opaque(label, { from: 'callback', callee }, module);
  const start = (how: EntryHow, values: Value[] = [given('request'), given('context')]): Outcome => ({
    value: once(() => opaque(name)),
    runs: once(() =>
      runsOf(
        args.at(-1),
        values.map((value) => () => value),
        how,
        invocation,
      ),
    ),
  });
  /** The second generation takes options first; the first takes them earlier in the chain. */
  const option = (builder: string, key: string): Value => {
    const value = (args.length > 1 ? args[0]!() : argumentsInChain(callee, builder)?.[0]) ?? UNDEFINED;
    return value.kind === 'object' ? memberOf(value, key, frame) : value;
  };

  if (name === 'onSchedule' || name === 'onRun') return start(scheduleEntry(option('schedule', 'schedule')));
  if (name === 'onTaskDispatched' || name === 'onDispatch') {
    const perSecond = numberOf(memberOf(option('taskQueue', 'rateLimits'), 'maxDispatchesPerSecond', frame));
    return start(
      perSecond
        ? entry('a task queue', { kind: 'queue', seconds: 1 / perSecond })
        : entry('a task', { kind: 'action' }),
    );
  }

  const [, isSecondGeneration, event] = DOCUMENT_EVENT.exec(name) ?? [];
  if (!event || !(isSecondGeneration || argumentsInChain(callee, 'document'))) {
    const label = name.startsWith('onCall')
      ? 'a callable function'
      : name === 'onRequest'
        ? 'an HTTP function'
        : `a function (${name})`;
    const isOfAccount = name === 'beforeUserCreated' || (!!event && !!argumentsInChain(callee, 'user'));
    return start(entry(label, { kind: 'action', isOfAccount }));
  }

  const { pattern, params } = withWildcards(option('document', 'document'));
  const id = isSecondGeneration && args[0]?.().kind === 'object' ? stringOf(option('', 'database')) : undefined;
  const watches = descend(
    rootOf({ kind: 'database', sdk: ADMIN, id: id === '(default)' ? undefined : id }),
    'document',
    [pattern],
  );
  const snapshot = (side: 'before' | 'after'): Snapshot => ({
    kind: 'snapshot',
    reference: watches,
    read: { mode: 'trigger', call: invocation.call, frame, side },
  });

  const on = event === 'Writ' ? ANY_CHANGE : [event.toLowerCase() as Change];
  const data = on.includes('update')
    ? objectOf({ before: snapshot('before'), after: snapshot('after') })
    : snapshot(event === 'Create' ? 'after' : 'before');
  const context = objectOf({ params }, given('context'));
  const values = isSecondGeneration
    ? [objectOf({ data, params, snapshot: data, change: data, context }, given('event'))]
    : [data, context];
  const outcome = start({ ...entry('a document trigger', { kind: 'trigger', on }), watches }, values);
  const shape = isSecondGeneration ? 'event' : on.includes('update') ? 'change' : 'snapshot';
  return {
    ...outcome,
    effects: [{ kind: 'read', mode: 'trigger', target: watches, shape, callbacks: outcome.runs, on }],
  };
}

/** Turns each `{name}` of a trigger's pattern into a value that `params.name` shares. */
function withWildcards(written: Value): { pattern: Value; params: Value } {
  const wildcards: Record<string, Value> = {};
  const parts = partsOf(written).flatMap(
    (part) =>
      stringOf(part)
        ?.split(/\{(\w+)(?:=\*+)?\}/)
        .map((piece, index) =>
          index % 2 ? (wildcards[piece] = opaque(piece, { from: 'wildcard' })) : constant(piece),
        ) ?? [part],
  );
  return { pattern: text(parts), params: objectOf(wildcards) };
}
