import type { Access, SecurityRules } from '../../facts/security-rules';
import type { Layout } from '../../workspace/layout';
import { basename } from '../../workspace/paths';
import { Refusal, type DeployStep } from '../fix';
import { allowsOn, rulesFor } from '../security';
import type { Counter } from './counter';

/** What a client needs on the shards, by what it needed on their parent. */
const NEEDED_ON_SHARDS = { update: ['create', 'update'], get: ['list'] } satisfies Partial<Record<Access, Access[]>>;

/** Refuses if a rules file would deny a client. With no rules file, the rules are the first step of the deploy. */
export function rulesStep(counter: Counter, needs: (keyof typeof NEEDED_ON_SHARDS)[], layout: Layout): DeployStep[] {
  if (!needs.length) return [];
  const all = rulesFor(layout, counter.path);
  const denying = all.find((rules) =>
    needs.some((need) => !NEEDED_ON_SHARDS[need].every((access) => covers(rules, counter, need, access))),
  );
  if (denying) {
    throw new Refusal(
      `${basename(denying.file.path)} would deny clients the shards. Add this block, with the conditions of the parent, and try again: ${rulesBlock(counter).replace(/\s+/g, ' ')}`,
    );
  }
  return all.length
    ? []
    : [
        {
          text: 'Deploy security rules for the shards. Give them the conditions of the parent document, and no wider ones.',
          code: rulesBlock(counter),
        },
      ];
}

function covers(rules: SecurityRules, counter: Counter, onParent: Access, onShards: Access): boolean {
  const granting = allowsOn(rules, counter.shardPath, onShards);
  if (granting.some((allow) => allow.pattern.includes(counter.collection))) return true;
  // A wider rule carries over only if it does not look at the document, which is now a shard.
  const carried = granting.filter((allow) => !allow.readsStored && !allow.readsIncoming);
  const needed = allowsOn(rules, counter.path, onParent);
  return (
    carried.some((allow) => allow.condition === 'true') ||
    (needed.length > 0 && needed.every((allow) => carried.includes(allow)))
  );
}

function rulesBlock({ shardPath }: Counter): string {
  const names = new Set<string>();
  const segments = shardPath.segments.map(({ kind, text }, index) => {
    if (kind === 'constant') return text;
    const name = /^\{(\w+)\}$/.exec(text)?.[1];
    const wildcard = name && !names.has(name) ? name : `id${index}`;
    names.add(wildcard);
    return `{${wildcard}}`;
  });
  return [
    `match /${segments.join('/')} {`,
    '  allow get, list: if <who may read the parent>;',
    '  allow create, update: if <who may update the parent>;',
    '}',
  ].join('\n');
}
