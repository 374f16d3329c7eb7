import type { ObjectValue, Opaque, Origin, Value } from './values';

const MAX_INPUTS = 300;

/** The values that one was directly computed from. */
export function inputsOf(value: Value): Value[] {
  switch (value.kind) {
    case 'text':
      return value.parts;
    case 'choice':
      return value.options;
    case 'list':
      return [...value.items.map((item) => item()), ...(value.from ?? [])];
    case 'object':
      return inputsOfObject(value);
    case 'transform':
      return value.args.map((arg) => arg());
    case 'opaque':
      return inputsOfOpaque(value);
    default:
      return [];
  }
}

export type Stored = Extract<Origin, { from: 'stored' }>;

/** The document and the field that a value was read from. */
export function storedOrigin(value: Value): Stored | undefined {
  return value.kind === 'opaque' && value.origin.from === 'stored' ? value.origin : undefined;
}

/** The nearest value that passes the test, among a value and all that it was computed from. */
export function findInput(
  value: Value,
  test: (input: Value) => boolean,
  isDeadEnd?: (input: Value) => boolean,
): Value | undefined {
  const inputs = new Set([value]);
  for (const input of inputs) {
    if (test(input)) return input;
    if (inputs.size < MAX_INPUTS && !isDeadEnd?.(input)) for (const next of inputsOf(input)) inputs.add(next);
  }
  return undefined;
}

/** For `a.b().c`, the values of `a.b().c`, `a.b()`, `a.b` and `a`. A callback's argument continues into the call it was passed to. */
export function chainOf(value: Value): Opaque[] {
  const chain: Opaque[] = [];
  for (let link: Value | undefined = value; link?.kind === 'opaque';) {
    chain.push(link);
    const origin: Opaque['origin'] = link.origin;
    link = origin.from === 'member' ? origin.object : 'callee' in origin ? origin.callee : undefined;
  }
  return chain;
}

/** The arguments of the call named `name` in a chain such as `functions.pubsub.schedule(text).onRun`. */
export function argumentsInChain(value: Value, name: string): Value[] | undefined {
  const origin = chainOf(value).find((link) => link.name === name && link.origin.from === 'call')?.origin;
  return origin?.from === 'call' ? origin.args.map((arg) => arg()) : undefined;
}

function inputsOfObject({ properties }: ObjectValue): Value[] {
  const inputs: Value[] = [];
  for (const { key, value } of properties) {
    if (key) inputs.push(key());
    inputs.push(value());
  }
  return inputs;
}

function inputsOfOpaque({ origin }: Opaque): Value[] {
  switch (origin.from) {
    case 'member':
      return origin.key ? [origin.object, origin.key] : [origin.object];
    case 'call':
      return [origin.callee, ...origin.args.map((arg) => arg())];
    case 'operation':
      return origin.operands;
    case 'counter':
      return origin.inputs();
    case 'element':
      return [origin.list];
    default:
      return [];
  }
}
