import { isInOptionalChain, isSpread, receiverOf } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import type { ReadTrace, WriteTrace } from '../../model/trace/traces';
import { Refusal } from '../fix';
import { at } from '../places';

/** What a read or a write works on, and its other arguments, in any style of call. */
export function partsOfCall(trace: ReadTrace | WriteTrace): { reference: Term; args: Term[] } {
  const { site, through, sdk } = trace;
  const { call } = site;
  const method = trace.kind === 'write' ? trace.op : 'get';
  const isFunction = !through && sdk?.style === 'functions';
  const [reference, ...args] = through || isFunction ? call.args : [receiverOf(call), ...call.args];
  const isPlain = isFunction ? !receiverOf(call) || call.name !== method : call.name === method && !call.callee.outer;
  if (through === 'custom' || !isPlain) throw new Refusal(`${at(site)} is not one of the SDK's plain ${trace.kind}s.`);
  if (!reference || call.args.some(isSpread)) throw new Refusal(`${at(site)} takes its arguments from a spread.`);
  if (isInOptionalChain(call.callee)) throw new Refusal(`${at(site)} may be skipped by a "?.". Make that an if first.`);
  return { reference, args: args as Term[] };
}
