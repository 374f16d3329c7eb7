// Why a sign of many writers does not count. Each doubt is a phrase for the derivation.
import { isInCatch } from '../../facts/navigate';
import { isTriggeredOnlyBy } from '../interpret/outcome';
import * as names from '../known-names';
import { collectionId, collectionsKey } from '../trace/paths';
import {
  addsToNumber,
  editsArray,
  sitesFrom,
  type Entry,
  type Field,
  type Segment,
  type WriteTrace,
} from '../trace/traces';
import type { Audience } from './audiences';
import { isSigned, setsStage } from './signs';

/** A comment on a post can draw a crowd. One more varying ID narrows it to a handful. */
export const MAX_SHARED_DEPTH = 2;

/** The stronger a write's sign, the fewer doubts count against it. */
export function doubtAbout(trace: WriteTrace, segments: Segment[], audience: Audience): string | undefined {
  const { path, payload, route } = trace;
  const { fields } = payload;
  const { isForStaff, owned } = route.entry.access;
  const depth = segments.filter(({ kind }) => kind === 'variable').length;
  const counters = fields.filter(addsToNumber);
  const changed = [...counters, ...fields.filter(editsArray)];
  if (isForStaff) return 'only administrators get this far';
  if (sitesFrom(trace, route.entry.index).some(({ call }) => isInCatch(call))) return 'it runs only after an error';
  if (owned.includes(collectionId(path) ?? '')) return 'only its owner gets this far';
  if (isPersonal(trace)) return "it is one person's document, and nothing says that others add to it";
  if (audience === 'members') return 'only the members that it lists reach it';
  if (changed.some(isRare) && counters.every((field) => depth && isRare(field)))
    return `"${changed.find(isRare)!.path.join('.')}" is taken, by its name, to record something rare`;

  // A count of events, or a list of those who took part, expects company that the workspace may not show.
  if (fields.some((field) => field.isTally)) return undefined;
  const isOpenToAll = changed.some(isFromOthers);
  if (!isOpenToAll) {
    if (audience === 'named') return 'the security rules show it only to the people that it names';
    if (audience === 'owner' || audience === 'holders')
      return 'the app lists such documents only for one user or one team';
    if (counters.some(isPurse) && segments.at(-1)!.kind === 'variable') return "it holds someone's balance";
  }

  if (fields.some((field) => field.transform === 'increment')) return undefined;
  if (!isOpenToAll && depth && setsStage(payload)) return 'it moves the document on to its next stage';
  if (audience === "parent's members") return 'only the members that its parent lists reach it';
  if (!counters.length && isAtSignUp(route.entry)) return 'it runs once for each new user';
  const isOfTeam = path.segments.some(({ text }) => names.TEAM_NAME.test(text));
  if (isOfTeam && (depth > 1 || !counters.length)) return 'only one team reaches it';
  return depth > MAX_SHARED_DEPTH ? 'few users meet under so many varying IDs' : undefined;
}

/** A person's document follows what that person does, unless the field or the ID says that others add to it. */
function isPersonal({ path, payload }: WriteTrace): boolean {
  const index = path.segments.findLastIndex(({ kind }) => kind !== 'constant');
  const { text: id = '', foundBy = [] } = path.segments[index] ?? {};
  const keys = [id, ...foundBy.map((field) => `{${field}}`)];
  const namesPerson = keys.some((key) => names.PERSON_ID.test(key));
  const namesUser = keys.some((key) => names.ANY_USER_ID.test(key));
  const isAmongPeople = names.PEOPLE_COLLECTION.test(path.segments[index - 1]?.text ?? '');
  if (!namesPerson && !namesUser && !isAmongPeople) return false;
  const counters = payload.fields.filter(addsToNumber);
  if (counters.length && counters.every(isPurse)) return true;
  // An ID that gives the person a role, as `sellerId` does, names someone whom others deal with.
  const isJustSomeone =
    namesPerson || (isAmongPeople ? namesUser || id === '{id}' : !counters.some((one) => one.isTally));
  if (counters.length && !isJustSomeone) return false;
  return !names.OTHER_PERSON_NAME.test(id) && !payload.fields.some(isFromOthers);
}

function isRare({ path }: Field): boolean {
  return path.some((part) => names.RARE_FIELD.test(part));
}

function isPurse({ path }: Field): boolean {
  return names.PURSE_FIELD.test(path.join());
}

function isFromOthers(field: Field): boolean {
  return isSigned(field) || names.RECEIVED_FIELD.test(field.path.join());
}

function isAtSignUp({ pace, watches }: Entry): boolean {
  if (pace.kind === 'action') return !!pace.isOfAccount;
  return isTriggeredOnlyBy('create', pace) && !!watches && names.PEOPLE_COLLECTION.test(collectionsKey(watches));
}
