import type { Frame } from '../interpret/frame';
import { memberOf } from '../interpret/members';
import type { WriteEffect } from '../interpret/outcome';
import { findInput } from '../interpret/provenance';
import { fieldPathOf, identityOf, optionsOf, partsOf, UNDEFINED, type Property, type Value } from '../interpret/values';
import { COPYING_CALLS } from '../known-names';
import { actorIn } from './actor';
import { fieldOf } from './describe-field';
import { openKeyOf } from './field-traits';
import { operationOf, rewriteOfField, rewriteOfSpread } from './rewrites';
import type { Payload } from './traces';

const MAX_DEPTH = 5;
const MAX_FIELDS = 1000;

export function describePayload({ op, args, target }: WriteEffect, frame: Frame, entry: Frame): Payload {
  const writing = { target, entry };
  const [first = UNDEFINED, second = UNDEFINED] = op === 'delete' ? [] : args.slice(0, 2).map((arg) => arg());
  const option = (name: string): Value => (second.kind === 'object' ? memberOf(second, name, frame) : UNDEFINED);
  const merges = op === 'set' && (identityOf(option('merge')) === 'true' || option('mergeFields').kind === 'list');
  const payload: Payload = { fields: [], isOpen: false, merges };
  // An object may be spread into itself, or reached by many ways.
  const added = new Map<Value, Set<string>>();

  function addObject(value: Value, prefix: string[], source?: Property['source']): void {
    const places = added.get(value) ?? new Set();
    if (places.has(prefix.join()) || value.kind === 'constant') return;
    added.set(value, places.add(prefix.join()));
    if (value.kind === 'choice') return value.options.forEach((one) => addObject(one, prefix, source));
    if (value.kind !== 'object' || payload.fields.length > MAX_FIELDS) return addUnseen(value, prefix, source);

    for (const property of value.properties) {
      const key = property.key?.();
      const whole = key ? key.kind === 'opaque' && copiedObject(key) : property.value();
      if (whole) addObject(whole, prefix, property.source ?? source);
      else addField(key!, property.value(), prefix, property.source);
    }
  }

  function addUnseen(value: Value, prefix: string[], source: Property['source']): void {
    const copied = copiedObject(value);
    if (copied) return addObject(copied, prefix, source);
    const rewrites = rewriteOfSpread(value, prefix, writing);
    if (rewrites) payload.fields.push(fieldOf(prefix, UNDEFINED, source, rewrites));
    if (!prefix.length) payload.isOpen = true;
  }

  function addField(key: Value, value: Value, prefix: string[], source: Property['source']): void {
    // A key that was deleted from the object is not written.
    if (value.kind === 'constant' && value.value === undefined) return;
    // Only at the top of an update is a dot a separator.
    const path = [...prefix, ...(op === 'update' && !prefix.length ? fieldPathOf(key) : [identityOf(key) ?? '{}'])];
    const isMap =
      path.length < MAX_DEPTH && optionsOf(value).every((one) => one.kind === 'object' && one.properties.length);
    const firstAdded = payload.fields.length;
    if (isMap) addObject(value, path, source);
    else payload.fields.push(fieldOf(path, value, source, rewriteOfField(value, path, writing, source?.entry.value)));

    const isFixed = key.kind === 'constant';
    const openKey = isFixed ? undefined : openKeyOf(key);
    const keyIsActor = !isFixed && partsOf(key).some(actorIn);
    for (const field of payload.fields.slice(firstAdded)) {
      field.carriesActor ||= keyIsActor;
      field.openKey = openKey ?? field.openKey;
      if (op === 'update') field.replaces = field.path.slice(0, path.length);
    }
  }

  const isPairs =
    op === 'update' &&
    args.length > 1 &&
    first.kind !== 'object' &&
    (first.kind !== 'opaque' || second.kind !== 'object');
  if (!isPairs) addObject(first, []);
  for (let index = 0; isPairs && index + 1 < args.length; index += 2)
    addField(args[index]!(), args[index + 1]!(), [], undefined);
  return payload;
}

/** The object that a clean-up helper copies, given the copy or one of the keys that it loops over. */
function copiedObject(value: Value): Value | undefined {
  const isStep = (one: Value): boolean => {
    if (one.kind !== 'opaque') return one.kind === 'list' && !one.isExact;
    const { from } = one.origin;
    return (
      from === 'element' ||
      operationOf(one) === 'other' ||
      COPYING_CALLS.has(one.name) ||
      (from === 'member' && /^\d$/.test(one.name))
    );
  };
  return findInput(
    value,
    (one) => one !== value && one.kind === 'object' && one.properties.length > 0,
    (one) => !isStep(one),
  );
}
