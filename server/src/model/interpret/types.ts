import type { Definition } from '../../facts/terms';
import { HANDLE_TYPES } from '../sdk';
import { openInstance } from './classes';
import { evaluate } from './evaluate';
import type { Frame } from './frame';
import { databaseFrom, resultsOf, unknownReference } from './handles';
import { chainOf } from './provenance';
import type { Value } from './values';

/** Falls back on the declared type where the value itself says nothing. */
export function declaredAs(value: Value, { type, value: term, variable }: Definition, frame: Frame): Value {
  const isUnset =
    value.kind === 'constant' && term.kind === 'literal' && variable?.isMember && variable.definitions.length === 1;
  if (!type || !(isUnset || (value.kind === 'opaque' && value.origin.from !== 'stored'))) return value;
  const named = evaluate(type, frame);
  return instanceOf(named, variable?.name ?? '') ?? value;
}

/** A value of which only the class, or the SDK type, is known. */
export function instanceOf(type: Value, name: string): Value | undefined {
  if (type.kind === 'class') return openInstance(type);
  const database =
    type.kind === 'opaque'
      ? databaseFrom(
          type,
          type.origin.from === 'member' && /^(Angular|Firebase)Firestore/.test(chainOf(type).at(-2)?.name ?? '')
            ? 'chained'
            : 'functions',
        )
      : undefined;
  const handle = type.kind === 'opaque' ? HANDLE_TYPES.get(type.name) : undefined;
  if (!database || !handle) return undefined;
  switch (handle) {
    case 'database':
      return database;
    case 'document':
    case 'collection':
      return unknownReference(database, handle, name);
    case 'snapshot':
      return { kind: 'snapshot', reference: unknownReference(database, 'document', name) };
    case 'results':
      return resultsOf(unknownReference(database, 'collection', name), undefined);
    default:
      return { kind: 'writer', type: handle, database };
  }
}
