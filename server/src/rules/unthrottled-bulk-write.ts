import type { Model } from '../model/model';
import { isUnbounded } from '../model/trace/fan-out';
import type { FanOut } from '../model/trace/traces';
import { findingsAt, type RuleFinding } from './finding';

const QUERY_RESULTS = 'every result of a query with no limit';
const SOURCES: Record<FanOut['source'], string> = {
  query: QUERY_RESULTS,
  'filtered query': QUERY_RESULTS,
  'narrow query': QUERY_RESULTS,
  download: 'every item that was loaded',
  count: 'every pass of a long loop',
  argument: 'every item of a list of any length',
};

export function unthrottledBulkWrite({ writeTraces, commits }: Model): RuleFinding[] {
  const traces = [...writeTraces, ...commits].filter(isUnbounded);
  return findingsAt('unthrottled-bulk-write', traces, (own) => {
    const [{ kind, fanOut, sdk }] = own;
    const start =
      kind === 'commit'
        ? 'These commits all start at once, however many batches there are'
        : `A write starts at once for ${SOURCES[fanOut!.source]}`;
    const remedy =
      sdk?.side === 'client'
        ? 'Commit them in batches, one after another'
        : 'Use a BulkWriter, which paces itself, or await them in chunks';
    return {
      severity: 'warning',
      message: `${start}, and a burst far above 500 writes/s meets contention and timeouts. ${remedy}; for a higher rate, \`firebreak ramp\` plans the climb.`,
      related: own.map((trace) => ({ place: trace.fanOut!.place, message: 'The loop' })),
    };
  });
}
