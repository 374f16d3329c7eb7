import type { Frame } from '../interpret/frame';
import { memberOf } from '../interpret/members';
import type { WriteEffect } from '../interpret/outcome';
import { findInput, inputsOf } from '../interpret/provenance';
import {
  fieldPathOf,
  identityOf,
  optionsOf,
  UNDEFINED,
  type Property,
  type Reference,
  type Value,
} from '../interpret/values';
import { actorIn } from './actor';
import { risingOf } from './rising';
import { isDocumentOf } from './same-document';
import type { Field, Payload, Rewrite } from './traces';

const MAX_DEPTH = 5;
const ARRAY_EDITS = new Set(['push', 'unshift', 'splice', 'pop', 'shift', 'filter', 'concat', 'map', 'slice']);

export function describePayload({ op, args, target }: WriteEffect, frame: Frame): Payload {
  const [first = UNDEFINED, second = UNDEFINED] = op === 'delete' ? [] : args.slice(0, 2).map((arg) => arg());
  const option = (name: string): Value => (second.kind === 'object' ? memberOf(second, name, frame) : UNDEFINED);
  const merges = op === 'set' && (identityOf(option('merge')) === 'true' || option('mergeFields').kind === 'list');
  const payload: Payload = { fields: [], isOpen: false, merges };

  // An object may be spread into itself.
  const open = new Set<Value>();

  function addObject(value: Value, prefix: string[], source?: Property['source']): void {
    for (const one of optionsOf(value)) {
      if (one.kind !== 'object') {
        if (one.kind !== 'constant') addSpread(one, prefix, source);
        continue;
      }
      if (open.has(one)) continue;
      open.add(one);
      for (const property of one.properties) {
        if (!property.key) addObject(property.value(), prefix, property.source ?? source);
        else addField(property.key(), property.value(), prefix, property.source);
      }
    }
  }

  function addSpread(value: Value, prefix: string[], source: Property['source']): void {
    const rewrites = rewriteOf(value, prefix, target);
    if (rewrites)
      payload.fields.push({ ...fieldOf(prefix, UNDEFINED, source), rewrites: { ...rewrites, kind: 'map' } });
    if (!prefix.length) payload.isOpen = true;
  }

  function addField(key: Value, value: Value, prefix: string[], source: Property['source']): void {
    // Only at the top of an update is a dot a separator.
    const path = [...prefix, ...(op === 'update' && !prefix.length ? fieldPathOf(key) : [identityOf(key) ?? '{}'])];
    const isMap = optionsOf(value).every((one) => one.kind === 'object' && one.properties.length);
    const keyIsActor = [key, ...(key.kind === 'text' ? key.parts : [])].some((part) => actorIn(part));
    const firstAdded = payload.fields.length;
    if (isMap && path.length < MAX_DEPTH) addObject(value, path, source);
    else
      payload.fields.push({
        ...fieldOf(path, value, source),
        rewrites: value.kind === 'transform' ? undefined : changeOf(value, path, target),
      });
    for (const field of payload.fields.slice(firstAdded)) {
      field.carriesActor ||= keyIsActor;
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

function fieldOf(path: string[], value: Value, source: Property['source']): Field {
  const transform = optionsOf(value).find((option) => option.kind === 'transform');
  const elements = optionsOf(value).flatMap((option) => addedElements(option));
  const shown = path.map((part) => part.replace(/\{.*\}/, '{}'));
  return {
    path: shown,
    replaces: shown,
    rises: risingOf(value),
    transform: transform?.name,
    isAlwaysTransform: optionsOf(value).every(
      (option) => option.kind === 'transform' && option.name === transform?.name,
    ),
    source: source && { facts: source.frame.module.facts, entry: source.entry },
    carriesActor: [value, ...elements, ...elements.flatMap((one) => (one.kind === 'object' ? inputsOf(one) : []))].some(
      (one) => actorIn(one),
    ),
    carriesContent: elements.some((element) => element.kind === 'object'),
  };
}

/** What an array edit puts in or takes out. */
function addedElements(value: Value, depth = 0): Value[] {
  if (value.kind === 'transform') return value.name === 'increment' ? [] : inputsOf(value).flatMap(optionsOf);
  if (value.kind === 'list') return value.items.flatMap((item) => optionsOf(item()));
  const isEdit = depth < MAX_DEPTH && value.kind === 'opaque' && ARRAY_EDITS.has(operationOf(value));
  return isEdit
    ? inputsOf(value)
        .flatMap(optionsOf)
        .flatMap((input) => [input, ...addedElements(input, depth + 1)])
    : [];
}

/** A value that is the stored one, untouched, changes nothing. */
function changeOf(value: Value, path: string[], target: Reference): Rewrite | undefined {
  const changed = optionsOf(value).filter((option) => option.kind !== 'opaque' || option.origin.from !== 'stored');
  return changed.map((option) => rewriteOf(option, path, target)).find(Boolean);
}

function rewriteOf(value: Value, path: string[], target: Reference): Rewrite | undefined {
  const old = findInput(value, (input) => {
    if (input.kind !== 'opaque' || input.origin.from !== 'stored') return false;
    const { snapshot, field } = input.origin;
    return path.every((part, index) => part === field[index]) && isDocumentOf(snapshot, target);
  });
  if (old?.kind !== 'opaque' || old.origin.from !== 'stored') return undefined;
  const { read } = old.origin.snapshot;
  return {
    kind: kindOf(value),
    read: read && { facts: read.frame.module.facts, call: read.call, mode: read.mode },
    isTransactional: read?.through?.type === 'transaction',
  };
}

function kindOf(value: Value): Rewrite['kind'] {
  if (value.kind === 'list') return 'array';
  if (value.kind === 'object') return 'map';
  const operation = operationOf(value);
  if (ARRAY_EDITS.has(operation)) return 'array';
  const isArithmetic = (one: Value): boolean => ['+', '-', '*', '/'].includes(operationOf(one));
  return isArithmetic(value) ||
    (value.kind === 'opaque' && value.origin.from === 'call' && inputsOf(value).some(isArithmetic))
    ? 'number'
    : 'other';
}

function operationOf(value: Value): string {
  if (value.kind !== 'opaque') return '';
  return value.origin.from === 'operation' ? value.origin.operator : value.origin.from === 'call' ? value.name : '';
}
