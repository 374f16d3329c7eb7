import { outerSpan } from '../../facts/navigate';
import type { Amount, Sum } from '../../model/transactions/verdict';
import type { TextFile } from '../../workspace/text';
import type { Dialect } from '../code/dialect';
import { operandText } from '../code/syntax';
import type { TextChange } from '../fix';

/** Puts a transform in the place of a value that is worked out from the stored one. */
export function transformChange(
  { transform, value, entry, amounts }: Sum,
  file: TextFile,
  dialect: Dialect,
): TextChange {
  const code = `${dialect.transform(transform)}(${amountText(amounts, file)})`;
  const isShorthand = entry?.start === value.start;
  return { ...outerSpan(value), text: isShorthand ? `${entry.name}: ${code}` : code };
}

function amountText(amounts: Amount[], file: TextFile): string {
  const [{ sign, term }] = amounts as [Amount];
  const whole = file.slice(outerSpan(term));
  if (amounts.length === 1 && sign > 0) return whole === `(${file.slice(term)})` ? file.slice(term) : whole;
  const signOf = (one: Amount, index: number): string =>
    index ? (one.sign > 0 ? ' + ' : ' - ') : one.sign > 0 ? '' : '-';
  return amounts.map((one, index) => signOf(one, index) + operandText(file, one.term)).join('');
}
