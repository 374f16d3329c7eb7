import { receiverOf } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import type { ReadTrace, WriteTrace } from '../../model/trace/traces';
import { Refusal } from '../fix';
import { at } from './file-editor';

/** What a read or a write works on, and its other arguments, in any style of call. */
export function partsOfCall({ site, through, sdk }: ReadTrace | WriteTrace): { reference: Term; args: Term[] } {
  const { call } = site;
  const [reference, ...args] = through || sdk?.style === 'functions' ? call.args : [receiverOf(call), ...call.args];
  if (through === 'custom') throw new Refusal(`${at(site)} writes through a class of the project, and not the SDK.`);
  if (!reference || call.args.some((arg) => arg.kind === 'operation' && arg.operator === '...'))
    throw new Refusal(`${at(site)} takes its arguments from a spread.`);
  return { reference, args: args as Term[] };
}
