import { outerSpan } from '../../facts/navigate';
import type { Sum } from '../../model/transactions/verdict';
import type { FileEditor } from '../code/file-editor';
import { isNumber } from '../code/is-number';
import { Refusal } from '../fix';
import { mayBeOtherThanPrimitive } from './element-type';

export const COUNTS_TWICE =
  'If a connection drops just after the commit, the write is sent again and can count twice. For money, keep a transaction that checks a marker.';

export function checkCanBeTransforms(sums: Sum[], editor: FileEditor): void {
  checkAmounts(sums, editor);
  checkTypesAllowTransforms(sums, editor);
}

/** `{ likes: n + 1 } satisfies Post` has no room for a transform. */
function checkTypesAllowTransforms(sums: Sum[], { file }: FileEditor): void {
  for (const { value } of sums)
    for (let object = value.parent; object?.kind === 'object'; object = object.parent)
      if (/\b(as|satisfies)\s+(?!any\b|const\b)/.test(file.slice({ start: object.end, end: outerSpan(object).end })))
        throw new Refusal('The data is held to a type, which may not allow a transform. Take that type off first.');
}

function checkAmounts(sums: Sum[], editor: FileEditor): void {
  for (const { term } of sums.flatMap((sum) => (sum.transform === 'increment' ? [] : sum.amounts)))
    if (mayBeOtherThanPrimitive(term, editor))
      throw new Refusal(
        `"${editor.file.slice(outerSpan(term))}" may be undefined or an object, which an array transform treats differently.`,
      );
  const doubtful = sums
    .flatMap((sum) => (sum.transform === 'increment' ? sum.amounts : []))
    .find(({ sign, term, isConstant }) => sign > 0 && !isConstant && !isNumber(editor.file, term));
  if (doubtful) {
    throw new Refusal(
      `"${editor.file.slice(outerSpan(doubtful.term))}" may not be a number: + would join text, where increment() fails. Give it the type number, or wrap it in Number().`,
    );
  }
}
