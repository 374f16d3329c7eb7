import type { Frame } from '../interpret/frame';
import { storedOrigin } from '../interpret/provenance';
import { optionsOf, partsOf, stringOf, type Reference, type Value } from '../interpret/values';
import * as names from '../known-names';
import { defaultOf, isSetting, judgeId, lookUpsOf, strongestOf, type Judgement } from './judge-id';
import { risingOf } from './rising';
import type { Path, Segment } from './traces';

/** `entry` is the run that the entry point starts: an ID generated outside it is not new for each write. */
export function describePath(reference: Reference, entry: Frame): Path {
  const segments = reference.segments.map((segment): Segment => {
    const parts = partsOf(segment);
    const judgements = parts.map((part) => judgeId(part, entry));
    const { kind, shards, shardsWritten, byName } = strongestOf(judgements);
    const ids: string[] = [];
    for (const part of parts) for (const one of optionsOf(part)) if (one.kind === 'opaque') ids.push(one.id);
    const text = parts.map((part, index) => textOf(part, judgements[index]!)).join('');
    const foundBy = lookUpsOf(segment).flatMap(({ field }) => stringOf(field) ?? []);
    const rises = risingOf(defaultOf(segment));
    const fromField = triggerFieldOf(segment);
    return { text, kind, ids, isSetting: isSetting(segment), rises, shards, shardsWritten, foundBy, fromField, byName };
  });
  return {
    database: reference.database.id,
    segments: withOneActor(segments),
    unknown: reference.unknownStart,
    hasConverter: reference.hasConverter,
  };
}

/** In `users/{userId}/fans/{uid}`, if the second is known to be the signed-in user, the first is someone else. */
function withOneActor(segments: Segment[]): Segment[] {
  const isKnown = segments.some(({ kind, byName }) => kind === 'actor' && !byName);
  const isFollow = segments.some(({ text }) => names.FOLLOWER_SEGMENT.test(text));
  return segments.map((segment): Segment => {
    if (!isKnown && segment.kind === 'variable' && names.FOLLOWER_SEGMENT.test(segment.text))
      return { ...segment, kind: 'actor', byName: segment.text.slice(1, -1) };
    const isOther = isKnown || (isFollow && segment !== segments.at(-1));
    return isOther && segment.byName ? { ...segment, kind: 'variable', byName: undefined } : segment;
  });
}

function textOf(part: Value, { kind }: Judgement): string {
  if (part.kind === 'constant') return String(part.value);
  const named = optionsOf(part).find((option) => option.kind === 'opaque');
  if (kind === 'shard') return '{shard}';
  if (named && isSetting(part)) return `{${named.name}}`;
  if (named?.origin.from === 'auto-id' || named?.origin.from === 'match') return '{id}';
  const isNameless = !named?.name || named.origin.from === 'call' || /^\d+$/.test(named.name);
  return `{${named?.shownAs ?? (isNameless ? 'id' : named.name)}}`;
}

function triggerFieldOf(id: Value): string | undefined {
  const stored = storedOrigin(id);
  return stored?.snapshot.read?.mode === 'trigger' ? stored.field.join() : undefined;
}
