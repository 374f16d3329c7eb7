import { chainOf } from '../interpret/provenance';
import { stringOf, type Opaque, type Value } from '../interpret/values';
import * as names from '../known-names';

export interface Actor {
  /** Set when only a name says so. */
  byName?: string;
}

/** Whether a value is the ID of the user who is acting. */
export function actorIn(value: Value): Actor | undefined {
  if (value.kind === 'opaque') return actorOf(value);
  if (value.kind === 'text') return value.parts.length === 1 ? actorIn(value.parts[0]!) : undefined;
  if (value.kind !== 'choice') return undefined;
  const actors = value.options.map(actorIn).filter((actor) => !!actor);
  return actors.find((actor) => !actor.byName) ?? actors[0];
}

function actorOf(value: Opaque): Actor | undefined {
  const { origin, name, label = '' } = value;
  if (origin.from === 'stored') {
    const { snapshot, field } = origin;
    if (field.length !== 1) return undefined;
    // A document's own `id` or `uid` repeats the end of its path.
    const own = name === 'id' || name === 'uid' ? actorIn(snapshot.reference.segments.at(-1)!) : undefined;
    return own ?? (snapshot.read?.mode === 'trigger' && names.ACTOR_NAME.test(name) ? { byName: name } : undefined);
  }
  if (origin.from === 'call' && origin.call.name && ['String', 'toString', 'toLowerCase', 'trim'].includes(name)) {
    const inner =
      origin.callee.kind === 'opaque' && origin.callee.origin.from === 'member'
        ? origin.callee.origin.object
        : origin.args[0]?.();
    return inner?.kind === 'opaque' ? actorOf(inner) : undefined;
  }

  const key = origin.from === 'call' && name === 'getItem' ? stringOf(origin.args[0]?.()) : undefined;
  if (key) return names.ACTOR_NAME.test(key) ? { byName: key } : undefined;

  if (!mayNameActor(name) && !mayNameActor(label)) return undefined;
  const chain = chainOf(value);
  const isFromAuth = chain.some(
    (link, index) =>
      names.AUTH_SOURCES.has(link.name) ||
      (link.name === 'auth' &&
        link.origin.from === 'member' &&
        index <= 2 &&
        chain[index - 1]?.origin.from === 'member'),
  );
  if (isFromAuth && origin.from === 'member' && names.USER_ID_FIELDS.has(name)) return {};
  // `const creatorId = user.uid` is still the user's ID.
  const isOfUser = origin.from === 'member' && name === 'uid' && names.ACTOR_OBJECT_NAME.test(chain[1]?.name ?? '');
  return arrivesFromOutside(chain) && (isOfUser || !names.OTHER_PERSON_NAME.test(`${name} ${label}`))
    ? actorByName(value, chain[1])
    : undefined;
}

function mayNameActor(name: string): boolean {
  return names.USER_ID_FIELDS.has(name) || name === 'username' || names.ACTOR_NAME.test(name);
}

function arrivesFromOutside(chain: Opaque[]): boolean {
  return (
    !chain.some((link) => names.USER_LOOKUPS.has(link.name) && link.module) &&
    chain.every(
      ({ origin }) => !['element', 'stored', 'match', 'auto-id', 'operation', 'counter'].includes(origin.from),
    )
  );
}

function actorByName({ name, label = '', origin }: Opaque, holder: Opaque | undefined): Actor | undefined {
  if (origin.from !== 'member')
    return [name, label].filter((one) => names.ACTOR_NAME.test(one)).map((byName) => ({ byName }))[0];
  const holderNames = [holder?.name ?? '', holder?.label ?? ''];
  if (holderNames.some((one) => names.OTHER_PERSON_NAME.test(one))) return undefined;
  const user = holderNames.find((one) => names.ACTOR_OBJECT_NAME.test(one) || names.ACTOR_NAME.test(one));
  if (user && mayNameActor(name)) return { byName: `${user}.${name}` };
  const isCarried =
    holder?.origin.from === 'call' ||
    holderNames.some((one) => one && names.CARRIER_NAME.test(one)) ||
    (!holderNames.join('') && holder?.origin.from !== 'member');
  if (name === 'uid' && holderNames.some(Boolean) && !holderNames.some((one) => names.CONTENT_NAME.test(one)))
    return { byName: name };
  const byName = [isCarried ? name : '', label].find((one) => names.ACTOR_NAME.test(one));
  return byName && (isCarried || byName !== name) ? { byName } : undefined;
}
