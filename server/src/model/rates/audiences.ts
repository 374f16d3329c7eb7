// Who gets to see the documents of a collection. People do not crowd onto a document that they are never shown.
import type { Layout } from '../../workspace/layout';
import { groupedBy } from '../../workspace/lists';
import { cached } from '../../workspace/memo';
import * as names from '../known-names';
import { isOnlyForNamedPeople } from '../named-readers';
import type { Clause } from '../trace/describe-query';
import { collectionsKey, hasKnownCollections, pathKey } from '../trace/paths';
import type { Path, ReadTrace } from '../trace/traces';

/**
 * `members`, `parent's members`: it, or a document above it, is looked up by a list of members.
 * `named`: the security rules let only the people that it names read it.
 * `owner`: the app lists it only by the one user whose it is.
 * `holders`: the app lists it only for one user or one team at a time.
 */
export type Audience = 'members' | "parent's members" | 'named' | 'owner' | 'holders' | 'anyone';

export function audiencesIn(reads: ReadTrace[], layout: Layout): (path: Path) => Audience {
  const queries = reads.filter(({ query, path }) => query && !path.unknown);
  const circles = new Set<string>();
  const held = new Map<string, Audience>();
  for (const group of groupedBy(queries, ({ path }) => collectionsKey(path))) {
    const collections = collectionsKey(group[0]!.path);
    if (group.some(({ query }) => query!.clauses.some(isByMember))) circles.add(collections);
    const forUsers = group.filter(isForUsers);
    const holders = new Set(forUsers.map(({ query }) => query!.clauses.find(isByHolder)?.field.join()));
    const isOwn = holders.size === 1 && !isTeam([...holders][0] ?? '');
    if (holders.size && !holders.has(undefined)) held.set(collections, isOwn ? 'owner' : 'holders');
  }

  function audienceOf(path: Path): Audience {
    const collections = collectionsKey(path);
    if (circles.has(collections)) return 'members';
    if (held.has(collections)) return held.get(collections)!;
    if (hasKnownCollections(path) && isOnlyForNamedPeople(layout, path)) return 'named';
    return [...circles].some((circle) => collections.startsWith(`${circle}/`)) ? "parent's members" : 'anyone';
  }

  const known = new Map<string, Audience>();
  return (path) => cached(known, pathKey(path), () => audienceOf(path));
}

function isForUsers({ route: { entry } }: ReadTrace): boolean {
  return !entry.access.isForStaff && !['script', 'schedule', 'trigger'].includes(entry.pace.kind);
}

function isByMember({ kind, field }: Clause): boolean {
  return kind === 'contains' && names.MEMBERS_FIELD.test(field.join());
}

function isByHolder({ kind, field, isActor, isOptional }: Clause): boolean {
  return (
    kind === 'equality' && !isOptional && (!!isActor || names.HOLDER_FIELD.test(field.join()) || isTeam(field.join()))
  );
}

function isTeam(field: string): boolean {
  return names.TEAM_NAME.test(`{${field}}`);
}
