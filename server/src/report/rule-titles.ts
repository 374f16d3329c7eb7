import type { RuleId } from '../workspace/config';

export const RULE_TITLES: Record<RuleId, string> = {
  'hot-document': 'A document over its write budget',
  'transaction-to-increment': 'A transaction that only adds',
  'lost-update': 'Read, change and write back, with no transactional read',
  'transaction-broad-read': 'An unbounded query in a transaction',
  'transaction-side-effect': 'Slow or unrepeatable work in a transaction',
  'transaction-escape': 'A read or write that bypasses its transaction',
  'transaction-read-after-write': 'A read after a write, which throws',
  'sequential-id': 'A document ID that starts with a clock or a counter',
  'hot-index-range': 'A rising indexed value over its write budget',
  'index-fanout': 'Many index entries that no query uses',
  'index-file': 'A fault in the index file',
  'unthrottled-bulk-write': 'Unbounded writes in flight at once',
  'trigger-loop': 'A trigger or listener that keeps starting itself',
  'count-by-reading': 'Documents downloaded only to be counted',
  'shard-misuse': 'A sharded counter that is read or used wrongly',
  directive: 'A malformed or useless firebreak- comment',
};
