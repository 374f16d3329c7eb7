import { type Collection } from '../model/indexes/collections';
import { mayFanOut, unusedFanouts, WIDE_DOCUMENT, type Fanout } from '../model/indexes/fanout';
import type { Model } from '../model/model';
import { sitesFrom } from '../model/trace/traces';
import { groupedBy } from '../workspace/lists';
import type { RuleFinding } from './finding';

export function indexFanout({ indexes }: Model): RuleFinding[] {
  return indexes.collections.flatMap((collection) =>
    groupedBy(
      collection.writers.filter(({ flow }) => mayFanOut(flow)),
      ({ write }) => write.site.call,
    ).flatMap((writers): RuleFinding[] => {
      const flows = writers.map(({ flow }) => flow);
      const fanouts = unusedFanouts(indexes, collection, flows);
      const { write } = writers[0]!;
      if (!fanouts.length) return [];
      return [
        {
          rule: 'index-fanout',
          severity: 'info',
          place: write.place,
          message: messageFor(collection, fanouts),
          related: [],
          site: write.site,
          routes: flows.map(({ linked }) => sitesFrom(linked.trace, 0)),
          write,
          indexed: { collection, fields: fanouts.map(({ path }) => path), ranges: [] },
        },
      ];
    }),
  );
}

function messageFor({ id }: Collection, fanouts: Fanout[]): string {
  const cost = 'which slows the write and counts toward the 40,000 that a document may have';
  const whole = fanouts.find(({ path }) => !path.length);
  if (whole) {
    const size = whole.shape === 'map' ? 'gain a field for each key' : `have ${WIDE_DOCUMENT} or more indexed fields`;
    return `Documents of ${id} ${size}, and each field makes two index entries, ${cost}. Exempt the collection from indexing, and keep the indexes that queries use.`;
  }
  const names = fanouts.map(({ path }) => `"${path.join('.')}"`).join(' and ');
  const parts = [...new Set(fanouts.map(({ shape }) => (shape === 'map' ? 'key' : 'element')))].join(' and ');
  return `Nothing bounds the size of ${names} in ${id}, and every ${parts} makes index entries, ${cost}. No query here uses ${fanouts.length > 1 ? 'them' : 'it'}, so exempt ${names} from indexing.`;
}
