/** Users' text must not be able to move the cursor, recolour the terminal or reorder a line. */
export function printable(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, '\uFFFD');
}
