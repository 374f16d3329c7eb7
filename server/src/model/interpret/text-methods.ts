import { gives, type Outcome } from './outcome';
import { constant, isText, partsOf, stringOf, text, type Constant, type Lazy, type Text, type Value } from './values';

/** The methods that paths are built with. */
export function callTextMethod(receiver: Constant | Text, name: string, args: Lazy[]): Outcome | undefined {
  switch (name) {
    case 'toString':
    case 'trim':
      return gives(text([receiver]));
    case 'concat':
      return isText(receiver) ? gives(text([receiver, ...args.map((arg) => arg())])) : undefined;
    case 'toLowerCase':
    case 'toUpperCase': {
      const changed = stringOf(receiver)?.[name]();
      return changed === undefined ? undefined : gives(constant(changed));
    }
    case 'replace':
      return args[1] && filledIn(partsOf(receiver), stringOf(args[0]!()), args[1]);
    default:
      return undefined;
  }
}

export function joined(parts: Value[], separator: Value): Value {
  return text(parts.flatMap((part, index) => (index ? [separator, part] : [part])));
}

/** `'posts/:id'.replace(':id', id)` */
function filledIn(parts: Value[], placeholder: string | undefined, filling: Lazy): Outcome | undefined {
  const index = placeholder ? parts.findIndex((part) => stringOf(part)?.includes(placeholder)) : -1;
  if (index < 0 || filling().kind === 'closure') return undefined;
  const [before, ...after] = stringOf(parts[index])!.split(placeholder!);
  return gives(text(parts.toSpliced(index, 1, constant(before), filling(), constant(after.join(placeholder)))));
}
