// What in a write suggests that many users make it on one document. Each sign is a phrase for the derivation.
import { OWNER_FIELD, PEOPLE_COLLECTION, PURSE_FIELD } from '../known-names';
import { settlesItsGuard } from '../trace/guards';
import { collectionId } from '../trace/paths';
import { addsToNumber, type Field, type Segment, type WriteTrace } from '../trace/traces';

/** A comment on a post can draw a crowd. One more varying ID narrows it to a handful. */
const MAX_SHARED_DEPTH = 2;

export function signInPayload({ op, payload }: WriteTrace): string | undefined {
  const { fields } = payload;
  const named = (field: Field): string => `"${field.path.join('.')}"`;
  const counter = fields.find(addsToNumber);
  if (counter) return `it adds to ${named(counter)}`;

  const isArrayEdit = (field: Field): boolean =>
    field.transform?.startsWith('array') || field.rewrites?.kind === 'array';
  const array = fields.find((field) => isArrayEdit(field) && (field.carriesActor || field.carriesContent));
  if (array) return `each user edits the array ${named(array)}`;

  // A document that is written whole is being made or saved, and the ID of whoever does so is no sign of others.
  const isPartial =
    (op === 'update' || payload.merges || fields.some((field) => field.rewrites)) &&
    (!payload.isOpen || fields.some((field) => field.path.includes('{}')));
  const signed = isPartial
    ? fields.find((field) => field.carriesActor && !OWNER_FIELD.test(field.path.at(-1) ?? ''))
    : undefined;
  return signed && `the acting user's ID goes into ${named(signed)} but not into the path`;
}

export function signInEntry(trace: WriteTrace, reusesKey: boolean): string | undefined {
  const { op, path, payload, isInLoop, repeats } = trace;
  const { pace, guard, watches, isKnown } = trace.route.entry;
  // A document is deleted once, and a loop over documents gives each one write.
  if (op === 'delete' || (isInLoop && !repeats.length) || settlesItsGuard(trace)) return undefined;
  if (pace.kind === 'trigger' && watches && !reusesKey && guard?.kind !== 'changed') {
    const isAbove =
      path.segments.length < watches.segments.length &&
      path.segments.every((segment, index) => index % 2 === 1 || segment.text === watches.segments[index]!.text);
    return isAbove || (pace.on.includes('create') && guard?.kind !== 'stored')
      ? 'a trigger on many documents writes this one'
      : undefined;
  }
  // Setting a flag is a step that is taken once, such as finishing a set-up.
  const isFlag = !payload.isOpen && payload.fields.length > 0 && payload.fields.every((field) => field.isConstant);
  if (pace.kind === 'view' && !isFlag && isKnown && guard?.kind !== 'stored') return 'it is written on every view';
  return pace.kind === 'timer' ? 'it is written on every tick of a timer' : undefined;
}

/** Why a sign does not count. */
export function doubtAbout(trace: WriteTrace, segments: Segment[]): string | undefined {
  if (trace.route.entry.isForStaff) return 'only administrators get this far';
  if (isPurse(trace)) return "it is one person's own balance";
  return isSecluded(trace, segments) ? 'few users meet under so many varying IDs' : undefined;
}

/** Whoever reaches for increment() expects company, at any depth. */
function isSecluded({ payload }: WriteTrace, segments: Segment[]): boolean {
  return (
    segments.filter(({ kind }) => kind === 'variable').length > MAX_SHARED_DEPTH &&
    !payload.fields.some((field) => field.transform === 'increment')
  );
}

function isPurse({ path, payload }: WriteTrace): boolean {
  const counters = payload.fields.filter(addsToNumber);
  return (
    PEOPLE_COLLECTION.test(collectionId(path) ?? '') &&
    path.segments.at(-1)?.kind !== 'constant' &&
    counters.length > 0 &&
    counters.every((field) => PURSE_FIELD.test(field.path.join()))
  );
}
