import type { Write } from '../../model/documents';
import { lookUpIn } from '../../model/look-up';
import type { Model } from '../../model/model';
import { collectionId, hasKnownCollections, pathText } from '../../model/trace/paths';
import type { Path, Segment } from '../../model/trace/traces';
import { haveSameItems } from '../../workspace/lists';
import { inComment } from '../code/style';
import { capitalized } from '../code/syntax';
import { Refusal } from '../fix';
import { at } from '../places';

/** The documents below a parent that its increments go to instead. */
export type Part = 'shard' | 'event';

/** One numeric field of the documents of one path. */
export interface Counter {
  path: Path;
  field: string[];
  /** The field as users read it. */
  label: string;
  /** The field as an identifier. */
  name: string;
  part: Part;
  /** The subcollection of its parts, and the path of one of them. */
  collection: string;
  partPath: Path;
}

/** The field of a part that holds its share of the count. */
export const PART_FIELD = 'count';

export function counterOf(write: Write, part: Part, model: Model): Counter {
  const { path, flows } = write;
  if (!hasKnownCollections(path))
    throw new Refusal("The document's collection is not known, so its other writers and readers cannot be found.");
  const { fields } = flows[0]!.linked.trace.payload;
  const field = incrementedField(write);
  if (!field) {
    throw new Refusal(
      fields.some((one) => one.rewrites?.kind === 'number')
        ? 'The counter is read and written back. Only an increment() can be moved off the document, so make it one first.'
        : 'This write increments no field, so it has no counter to move.',
    );
  }
  if (field.some((one) => one.includes('{}')))
    throw new Refusal("The counter's field name is computed, so its other writers and readers cannot be found.");

  const name = identifierOf(field.join(' '));
  const collection = `${name}${capitalized(part)}s`;
  const below: Segment[] = [
    { text: collection, kind: 'constant', ids: [] },
    { text: `{${part}}`, kind: 'variable', ids: [] },
  ];
  const partPath = { ...path, segments: [...path.segments, ...below] };
  const counter = { path, field, label: `"${field.join('.')}"`, name, part, collection, partPath };
  checkNameIsFree(counter, model);
  return counter;
}

export function incrementedField({ flows }: Write): string[] | undefined {
  return flows[0]!.linked.trace.payload.fields.find((one) => one.transform === 'increment')?.path;
}

/** Whether a field path may be the counter, or a map that holds it. */
export function mayHold(path: string[], { field }: Counter): boolean {
  return path.length <= field.length && path.every((part, index) => part.includes('{}') || part === field[index]);
}

export function isCounter(path: string[], { field }: Counter): boolean {
  return haveSameItems(path, field);
}

/** The counter's name after those of its collection: `postsViews`. */
export function longName({ path, name }: Counter): string {
  const { segments } = path;
  const words = segments.slice(-2).flatMap((segment) => (segment.kind === 'constant' ? [segment.text] : []));
  return identifierOf([...words, name].join(' '));
}

/** For a comment in generated code. */
export function subjectOf({ field, path }: Counter): string {
  return `"${inComment(field.join('.'))}" of ${inComment(pathText(path)!)}`;
}

function identifierOf(text: string): string {
  const words = text.match(/\p{ID_Continue}+/gu) ?? ['counter'];
  const name = words.map((word, index) => (index ? capitalized(word) : word)).join('');
  return /^\p{ID_Start}/u.test(name) ? name : `field${name}`;
}

function checkNameIsFree({ collection, partPath }: Counter, model: Model): void {
  const { flowsTo, readsOf } = lookUpIn(model);
  const traces = [...flowsTo(partPath).map((flow) => flow.linked.trace), ...readsOf(partPath)];
  const user = traces.find(
    (trace) =>
      !trace.path.unknown &&
      ((trace.kind === 'read' && trace.mode === 'trigger') || collectionId(trace.path) === collection),
  );
  if (user)
    throw new Refusal(`${at(user.site)} already uses, or is triggered by, a subcollection named ${collection}.`);
}
