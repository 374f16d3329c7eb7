import { inputsOf } from '../interpret/provenance';
import { optionsOf, stringOf, type Property, type Value } from '../interpret/values';
import { ARRAY_EDITS, CONTRIBUTION_NAME } from '../known-names';
import { actorIn } from './actor';
import { traitsOf } from './field-traits';
import { operationOf } from './rewrites';
import { risingOf } from './rising';
import type { Field } from './traces';

const MAX_EDITS = 5;

export function fieldOf(path: string[], value: Value, source: Property['source'], rewrites: Field['rewrites']): Field {
  const options = optionsOf(value);
  const transform = options.find((option) => option.kind === 'transform');
  const elements = options.length === 1 ? addedElements(options[0]!) : options.flatMap((one) => addedElements(one));
  const hasActor = (one: Value): boolean => !!actorIn(one) || (one.kind === 'object' && inputsOf(one).some(actorIn));
  const isContent = (one: Value): boolean =>
    one.kind === 'object' &&
    [path.join(), ...one.properties.map(({ key }) => stringOf(key?.()) ?? '')].some((name) =>
      CONTRIBUTION_NAME.test(name),
    );
  const shown = path.map((part) => (part.includes('{') ? part.replace(/\{.*\}/, '{}') : part));
  const rises = risingOf(value);
  const traits = traitsOf(value, rises);
  return {
    path: shown,
    replaces: shown,
    rises,
    traits,
    transform: transform?.name,
    isTally:
      transform?.name === 'increment' &&
      inputsOf(transform)
        .flatMap(optionsOf)
        .every((by) => by.kind === 'constant'),
    isAlwaysTransform: options.every((option) => option.kind === 'transform' && option.name === transform?.name),
    source: source && { facts: source.frame.module.facts, entry: source.entry },
    isConstant: value.kind === 'constant',
    carriesActor: traits.spread.kind === 'actor' || elements.some(hasActor),
    carriesContent: elements.some(isContent),
    openKey: undefined,
    rewrites,
  };
}

/** What an array edit puts in or takes out. */
function addedElements(value: Value, depth = 0): Value[] {
  if (value.kind === 'transform') return value.name === 'increment' ? [] : inputsOf(value).flatMap(optionsOf);
  if (value.kind === 'list') return value.items.flatMap((item) => optionsOf(item()));
  if (depth >= MAX_EDITS || !ARRAY_EDITS.has(operationOf(value))) return [];
  return inputsOf(value)
    .flatMap(optionsOf)
    .flatMap((input) => [input, ...addedElements(input, depth + 1)]);
}
