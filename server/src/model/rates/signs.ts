// What in a write suggests that many users make it on one document. Each sign is a phrase for the derivation.
import { throughNames } from '../../facts/navigate';
import { OWNER_FIELD, STAGE_FIELD } from '../known-names';
import { settlesItsGuard } from '../trace/guards';
import { addsToNumber, type Field, type WriteTrace } from '../trace/traces';

export function signInPayload({ op, payload, route }: WriteTrace): string | undefined {
  const { fields } = payload;
  const named = (field: Field): string => `"${field.path.join('.')}"`;
  const counter = fields.find(addsToNumber);
  if (counter) return `it adds to ${named(counter)}`;

  // A view brings no content of its own, and a trigger no acting user.
  const { kind } = route.entry.pace;
  const isArrayEdit = (field: Field): boolean =>
    field.transform?.startsWith('array') || field.rewrites?.kind === 'array';
  const array = fields.find(
    (field) =>
      isArrayEdit(field) &&
      (field.carriesActor || (field.carriesContent && kind !== 'view' && !isEditedInPlace(field))),
  );
  if (array) return `each user edits the array ${named(array)}`;

  // A document that is written whole is being made or saved, and the ID of whoever does so is no sign of others.
  const isPartial =
    (op === 'update' || payload.merges || fields.some((field) => field.rewrites)) &&
    (!payload.isOpen || fields.some((field) => field.path.includes('{}')));
  // Whoever moves a document on to its next stage does so once.
  const isStep = fields.some((field) => field.isConstant && STAGE_FIELD.test(field.path.join()));
  const signed =
    isPartial && !isStep && kind !== 'trigger'
      ? fields.find((field) => field.carriesActor && !OWNER_FIELD.test(field.path.at(-1) ?? ''))
      : undefined;
  return signed && `the acting user's ID goes into ${named(signed)} but not into the path`;
}

/** `list.map(...)` changes a record, and adds none. */
function isEditedInPlace({ source }: Field): boolean {
  const term = source && throughNames(source.entry.value);
  return term?.kind === 'call' && term.name === 'map';
}

export function signInEntry(trace: WriteTrace, reusesKey: boolean): string | undefined {
  const { op, path, payload, isInLoop, repeats } = trace;
  const { pace, guard, watches, isKnown } = trace.route.entry;
  // A document is deleted once, and a loop over documents gives each one write.
  if (op === 'delete' || (isInLoop && !repeats.length) || settlesItsGuard(trace)) return undefined;
  if (pace.kind === 'trigger' && watches && !reusesKey && guard?.kind !== 'changed') {
    // Tidying up after a deletion is as rare as deleting is.
    if (pace.on.every((change) => change === 'delete')) return undefined;
    const isAbove =
      path.segments.length < watches.segments.length &&
      path.segments.every((segment, index) => index % 2 === 1 || segment.text === watches.segments[index]!.text);
    return isAbove || (pace.on.includes('create') && guard?.kind !== 'stored')
      ? 'a trigger on many documents writes this one'
      : undefined;
  }
  // Setting a flag, or saving a whole record, is a step that is taken once, such as finishing a set-up.
  const isFlag = !payload.isOpen && payload.fields.length > 0 && payload.fields.every((field) => field.isConstant);
  const isSave = op === 'set' && !payload.merges && payload.isOpen;
  if (pace.kind === 'view' && !isFlag && !isSave && isKnown && guard?.kind !== 'stored')
    return 'it is written on every view';
  return pace.kind === 'timer' ? 'it is written on every tick of a timer' : undefined;
}
