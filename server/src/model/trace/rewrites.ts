import { dependentsOf, topFunctionOf } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import { haveSameItems, startsWith } from '../../workspace/lists';
import { runsWithin, type Frame } from '../interpret/frame';
import { findInput, inputsOf } from '../interpret/provenance';
import { optionsOf, type Origin, type Reference, type Value } from '../interpret/values';
import { ARRAY_EDITS } from '../known-names';
import { isDocumentOf } from './same-document';
import type { Rewrite } from './traces';

type Stored = Extract<Origin, { from: 'stored' }>;

/** A write's document, and the run that its entry point starts. */
interface Writing {
  target: Reference;
  entry: Frame;
}

/** Whether a field's new value is computed from its old one. `term` is the value as written, if it has one. */
export function rewriteOfField(
  value: Value,
  path: string[],
  { target, entry }: Writing,
  term?: Term,
): Rewrite | undefined {
  if (isJustMade(target)) return undefined;
  const isOld = (input: Value): boolean => {
    const stored = storedOrigin(input);
    return !!stored && startsWith(stored.field, path) && isDocumentOf(stored.snapshot, target);
  };
  for (const option of optionsOf(value)) {
    // The stored value itself changes nothing, unless one of its items was changed in place.
    const kind = storedOrigin(option) ? (term && isChangedInPlace(term) ? 'array' : undefined) : kindOf(option);
    const old = kind && findInput(option, isOld);
    if (old) return rewrite(kind, storedOrigin(old)!, kind === 'number' && isSum(option), entry);
  }
  return undefined;
}

/** Whether a spread puts back the map, or the whole document, that it goes into. */
export function rewriteOfSpread(value: Value, path: string[], { target, entry }: Writing): Rewrite | undefined {
  const stored = storedOrigin(value);
  return stored && haveSameItems(stored.field, path) && isDocumentOf(stored.snapshot, target)
    ? rewrite('map', stored, false, entry)
    : undefined;
}

/** The operator, or the name of the call, that made a value. */
export function operationOf(value: Value): string {
  if (value.kind !== 'opaque') return '';
  return value.origin.from === 'operation' ? value.origin.operator : value.origin.from === 'call' ? value.name : '';
}

/** A document with an ID that a function on the way made has no old values yet. */
function isJustMade({ segments }: Reference): boolean {
  const id = segments.at(-1);
  return id?.kind === 'opaque' && id.origin.from === 'auto-id' && !!id.origin.frame.scope;
}

function storedOrigin(value: Value): Stored | undefined {
  return value.kind === 'opaque' && value.origin.from === 'stored' ? value.origin : undefined;
}

function rewrite(kind: Rewrite['kind'], { snapshot: { read } }: Stored, isSum: boolean, entry: Frame): Rewrite {
  return {
    kind,
    isSum,
    read: read && {
      facts: read.frame.module.facts,
      call: read.call,
      mode: read.mode,
      isEarlier: !runsWithin(read.frame, entry),
    },
    isTransactional: read?.through?.type === 'transaction',
  };
}

function kindOf(value: Value): Rewrite['kind'] | undefined {
  if (value.kind === 'list' || ARRAY_EDITS.has(operationOf(value))) return 'array';
  if (value.kind === 'object') return 'map';
  const isArithmetic = (one: Value): boolean => ['+', '-', '*', '/'].includes(operationOf(one));
  const isRounded = value.kind === 'opaque' && value.origin.from === 'call' && inputsOf(value).some(isArithmetic);
  return isArithmetic(value) || isRounded ? 'number' : undefined;
}

/** Also when it is rounded or clamped. */
function isSum(value: Value): boolean {
  const isCall = value.kind === 'opaque' && value.origin.from === 'call';
  return (isCall ? inputsOf(value) : [value]).some((one) => ['+', '-'].includes(operationOf(one)));
}

function isChangedInPlace(term: Term): boolean {
  const uses = (term.kind === 'name' && term.variable?.references) || [];
  const earlier = uses.filter((use) => use.end <= term.start && topFunctionOf(use) === topFunctionOf(term));
  const dependents = dependentsOf(earlier);
  return [...dependents].some(
    (one) => one.kind === 'definition' && one.end <= term.start && !!one.target && dependents.has(one.target.object),
  );
}
