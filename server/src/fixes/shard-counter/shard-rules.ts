import type { Access, Allow, SecurityRules } from '../../facts/security-rules';
import { allowsOn } from '../../model/security';
import { indexedBy } from '../../workspace/lists';
import { basename } from '../../workspace/paths';
import type { ChangeSet } from '../code/change-set';
import { indentAt, newlineOf } from '../code/style';
import { freeName, mentions } from '../code/syntax';
import type { Counter } from '../counter/counter';
import { Refusal, type DeployStep, type TextChange } from '../fix';
import { where } from '../places';
import { wholeRulesFor } from '../security';
import { carriedCondition, parentPath } from './carry-condition';

/** What clients do with the counter. */
export interface ClientNeeds {
  increments: boolean;
  reads: boolean;
  /** An increment is a merge, which the create rule judges when the parent is missing. */
  creates: boolean;
}

/** An `allow` for the shards, and the parent's statement that it is carried over from. */
interface Grant {
  from: Allow;
  text: string;
}

/** Gives the shards the access that their parent has, and no more. With no rules file, that is left to the user. */
export function addShardRules(counter: Counter, needs: ClientNeeds, changes: ChangeSet): DeployStep[] {
  if (!needs.increments && !needs.reads) return [];
  const all = wholeRulesFor(changes.layout, counter.path);
  if (!all.length) {
    const text =
      'Deploy security rules for the shards. Give them the conditions of the parent document, and no wider ones.';
    return [{ text, code: blockToComplete(counter) }];
  }
  const edits = all.map((rules) => ({
    file: rules.file,
    blocks: blocksFor(grantsIn(rules, counter, needs), rules, counter),
  }));
  for (const { file, blocks } of edits) changes.edit(file, blocks);
  return edits.some(({ blocks }) => blocks.length)
    ? [{ text: 'Deploy the security rules with firebase deploy --only firestore:rules.' }]
    : [];
}

function grantsIn(rules: SecurityRules, counter: Counter, needs: ClientNeeds): Grant[] {
  const refuse = (cause: string): never => {
    const block = blockToComplete(counter).replace(/\s+/g, ' ');
    throw new Refusal(`${cause} Add this block, with the conditions that you want, and try again: ${block}`);
  };
  const name = basename(rules.file.path);
  const isCovered = (...accesses: Access[]): boolean =>
    accesses.every((access) =>
      allowsOn(rules, counter.partPath, access).some((allow) => allow.pattern.includes(counter.collection)),
    );

  /** The statements on the parent that do not reach the shards as they are, each with its condition for them. */
  function carried(access: Access, onShards: Access[]): [Allow, string][] {
    const reaches = (allow: Allow): boolean =>
      !allow.readsStored &&
      !allow.readsIncoming &&
      onShards.every((one) => allowsOn(rules, counter.partPath, one).includes(allow));
    const allows = allowsOn(rules, counter.path, access);
    if (!allows.length && access !== 'create')
      refuse(`${name} lets no client ${access} the parent, so there is nothing to carry over to the shards.`);
    if (allows.some((allow) => reaches(allow) && allow.condition === 'true')) return [];
    return allows
      .filter((allow) => !reaches(allow))
      .map((allow) => {
        const condition = allow.pattern.at(-1)?.endsWith('=**}')
          ? undefined
          : carriedCondition(allow, rules.functions, counter);
        return [allow, condition ?? refuse(`The rule at ${where(rules, allow.span)} has no exact equal on a shard.`)];
      });
  }

  const grant = (from: Allow, accesses: string, ...conditions: string[]): Grant => ({
    from,
    text: `allow ${accesses}: if ${allOf(conditions)};`,
  });
  const exists = (allow: Allow): string =>
    `existsAfter(${parentPath(allow) ?? refuse(`The rules of ${name} match the parent at any depth.`)})`;
  const grants: Grant[] = [];
  if (needs.reads && !isCovered('list'))
    for (const [allow, condition] of carried('get', ['list'])) grants.push(grant(allow, 'get, list', condition));
  if (!needs.increments || isCovered('create', 'update')) return grants;

  for (const [allow, condition] of carried('update', ['create', 'update'])) {
    // Who may only update a document must not get to write below one that does not exist.
    if ((needs.creates && allow.access.includes('create')) || allow.readsStored)
      grants.push(grant(allow, 'create, update', condition));
    else if (needs.creates) grants.push(grant(allow, 'create, update', exists(allow), condition));
    else grants.push(grant(allow, 'create', exists(allow), condition), grant(allow, 'update', condition));
  }
  for (const [allow, condition] of needs.creates ? carried('create', ['create', 'update']) : []) {
    if (allow.readsStored)
      refuse(`A create rule in ${name} reads the stored document, and has no exact equal on a shard.`);
    if (!allow.access.includes('update')) grants.push(grant(allow, 'create, update', `!${exists(allow)}`, condition));
  }
  return grants;
}

function allOf(conditions: string[]): string {
  const [first = 'true', second] = conditions.filter((condition) => condition !== 'true');
  return second ? `${first} && ${/\|\||\?/.test(second) ? `(${second})` : second}` : first;
}

/** Each goes inside the parent's own block, where its path variables and functions are in reach. */
function blocksFor(grants: Grant[], { file }: SecurityRules, { collection }: Counter): TextChange[] {
  const byBlock = indexedBy(grants, (grant) => grant.from.blockEnd);
  const newline = newlineOf(file.text);
  const step = /^[ \t]+(?=match\b)/m.exec(file.text)?.[0] ?? '  ';
  const wildcard = freeName(['shard', 'shardId'], (name) => mentions(file.text, name));
  return [...byBlock].map(([end, own]) => {
    const outer = indentAt(file, end);
    const lines = [`match /${collection}/{${wildcard}} {`, ...own.map(({ text }) => step + text), '}'];
    const text = [newline, ...lines.map((line) => newline + outer + step + line), newline, outer].join('');
    return { start: file.text.slice(0, end).trimEnd().length, end, text };
  });
}

function blockToComplete({ partPath }: Counter): string {
  const names = new Set<string>();
  const segments = partPath.segments.map(({ kind, text }) => {
    if (kind === 'constant') return text;
    const name = freeName([/^\{(\w+)\}$/.exec(text)?.[1] ?? 'id'], (one) => names.has(one));
    names.add(name);
    return `{${name}}`;
  });
  return [
    `match /${segments.join('/')} {`,
    '  allow get, list: if <who may read the parent>;',
    '  allow create, update: if <who may update the parent>;',
    '}',
  ].join('\n');
}
