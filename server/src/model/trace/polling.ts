import { contains, exitAfter, isInCatch, loopsAround } from '../../facts/navigate';
import type { Call } from '../../facts/terms';
import { secondsOf } from '../interpret/entry-points';
import { evaluate } from '../interpret/evaluate';
import type { Frame } from '../interpret/frame';
import { SLEEP_CALLS } from '../known-names';
import type { Position } from './visits';

/** A `while` loop that sleeps for a fixed time in every pass is a timer. */
export function pollingAround({ call, frame }: Position): { sleep: Call; seconds: number } | undefined {
  if (!call.enclosure) return undefined;
  const loop = loopsAround(call).at(-1);
  const isCounted = loop?.test?.kind === 'operation' && /^[<>]/.test(loop.test.operator);
  // A write that ends the loop, or that is tried again after an error, happens once.
  if (!loop || loop.list || isCounted || exitAfter(call, loop)) return undefined;
  for (const sleep of frame.fn.calls) {
    const seconds =
      sleep.awaited && contains(loop, sleep) && sleep.enclosure === loop && !isInCatch(sleep)
        ? sleepSeconds(sleep, frame)
        : undefined;
    if (seconds) return { sleep, seconds };
  }
  return undefined;
}

function sleepSeconds(call: Call, frame: Frame): number | undefined {
  const [first] = call.args;
  const timeout =
    call.name === 'Promise' && first?.kind === 'function'
      ? first.calls.find((inner) => inner.name === 'setTimeout')
      : undefined;
  const duration = timeout?.args[1] ?? (SLEEP_CALLS.has(call.name ?? '') ? first : undefined);
  return duration && secondsOf(evaluate(duration, frame));
}
