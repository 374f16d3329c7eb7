// Why a sign of many writers does not count. Each doubt is a phrase for the derivation.
import * as names from '../known-names';
import { collectionId, collectionsKey } from '../trace/paths';
import { addsToNumber, type Entry, type Field, type ReadTrace, type Segment, type WriteTrace } from '../trace/traces';

/** A comment on a post can draw a crowd. One more varying ID narrows it to a handful. */
const MAX_SHARED_DEPTH = 2;

/** The collections, by `collectionsKey`, whose documents are looked up by a list of their members. */
export type Circles = ReadonlySet<string>;

export function circlesAmong(reads: ReadTrace[]): Circles {
  const byMembers = reads.filter(({ query }) =>
    query?.clauses.some(({ kind, field }) => kind === 'contains' && names.MEMBERS_FIELD.test(field.join())),
  );
  return new Set(byMembers.flatMap(({ path }) => (path.unknown ? [] : collectionsKey(path))));
}

export function doubtAbout(trace: WriteTrace, segments: Segment[], circles: Circles): string | undefined {
  const { path, payload, route } = trace;
  const { isForStaff, owned } = route.entry.access;
  if (isForStaff) return 'only administrators get this far';
  if (owned.includes(collectionId(path) ?? '')) return 'only its owner gets this far';
  if (isPersonal(trace)) return "it is one person's document, and nothing says that others add to it";
  const collections = collectionsKey(path);
  if (circles.has(collections)) return 'only the members that it lists reach it';

  // Whoever reaches for increment() expects company, at any depth.
  if (payload.fields.some((field) => field.transform === 'increment')) return undefined;
  if ([...circles].some((circle) => collections.startsWith(`${circle}/`)))
    return 'only the members that its parent lists reach it';
  if (!payload.fields.some(addsToNumber)) {
    if (payload.fields.some((field) => names.STAFF_FIELD.test(field.path[0] ?? '')))
      return 'it changes who runs the thing, which is rare';
    if (isAtSignUp(route.entry)) return 'it runs once for each new user';
    if (path.segments.slice(-2).some(({ text }) => names.TEAM_NAME.test(text))) return 'only one team reaches it';
  }
  const depth = segments.filter(({ kind }) => kind === 'variable').length;
  return depth > MAX_SHARED_DEPTH ? 'few users meet under so many varying IDs' : undefined;
}

/** A person's document follows what that person does, unless the field or the ID says that others add to it. */
function isPersonal({ path, payload }: WriteTrace): boolean {
  const index = path.segments.findLastIndex(({ kind }) => kind !== 'constant');
  const [collection, id] = [path.segments[index - 1]?.text ?? '', path.segments[index]?.text ?? ''];
  const isPerson = names.PEOPLE_COLLECTION.test(collection) || names.PERSON_ID.test(id);
  if (!isPerson && !names.ANY_USER_ID.test(id)) return false;
  const counters = payload.fields.filter(addsToNumber);
  if (counters.length && counters.every((field) => names.PURSE_FIELD.test(field.path.join()))) return true;
  // An ID that gives the person a role, as `sellerId` does, names someone whom others deal with.
  const isJustSomeone = names.PERSON_ID.test(id) || (isPerson && (id === '{id}' || names.ANY_USER_ID.test(id)));
  if (counters.length && !isJustSomeone) return false;
  const isFromOthers = (field: Field): boolean => field.carriesActor || names.RECEIVED_FIELD.test(field.path.join());
  return !names.OTHER_PERSON_NAME.test(id) && !payload.fields.some(isFromOthers);
}

function isAtSignUp({ pace, watches }: Entry): boolean {
  if (pace.kind === 'action') return !!pace.isOfAccount;
  const isOnCreate = pace.kind === 'trigger' && pace.on.every((change) => change === 'create');
  return isOnCreate && !!watches && names.PEOPLE_COLLECTION.test(collectionsKey(watches));
}
