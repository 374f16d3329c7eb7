import { findInput, storedOrigin } from '../interpret/provenance';
import { identityOf, isSame, optionsOf, type Reference, type Snapshot, type Value } from '../interpret/values';

/** Whether a write goes to the document that was read, even if it gets there by an ID that the read gave or took. */
export function isDocumentOf({ reference }: Snapshot, target: Reference): boolean {
  const [readFrom, writtenTo] = [reference.database, target.database];
  if (readFrom.app && writtenTo.app && readFrom.app !== writtenTo.app) return false;
  if (reference.segments.length !== target.segments.length || reference.database.id !== target.database.id)
    return false;
  return reference.segments.every((read, index) => {
    const written = target.segments[index]!;
    if (read === written || (identityOf(read) !== undefined && identityOf(read) === identityOf(written))) return true;
    return index === reference.segments.length - 1 && (isOwnId(written, reference) || isLookedUpBy(read, written));
  });
}

function isOwnId(written: Value, reference: Reference): boolean {
  const isIdField = (value: Value): boolean => {
    const stored = storedOrigin(value);
    const isOfDocument = !!stored && stored.snapshot.reference.segments.at(-1) === reference.segments.at(-1);
    return isOfDocument && /^(id|uid|username|slug)$/.test(stored.field.join());
  };
  return !!findInput(
    written,
    (value) => isIdField(value) || value === reference.segments.at(-1),
    (value) => value.kind === 'opaque' && value.origin.from === 'member',
  );
}

function isLookedUpBy(read: Value, written: Value): boolean {
  if (read.kind !== 'opaque' || read.origin.from !== 'match') return false;
  return read.origin.query.constraints.some(
    ({ name, args }) => name === 'where' && args[2] && optionsOf(args[2]()).some((one) => isSame(one, written)),
  );
}
