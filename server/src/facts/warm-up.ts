import * as ts from 'typescript';

const EVERY_TOKEN = [
  '#!\nname\té中 #private @ // line\r\n/* block\né */ /** doc */\u00a0',
  String.raw`"a\n" 'b' 0 0x1 0b1 0o1 1 2 3 4 5 6 7 8 9 .5 1.5e3 1_0 1n`,
  '( ) [ ] { } , ; : . ... ? ?. => </ ~ ! != !== = == === < <= > ++ --',
  '+ += - -= * *= ** **= / /= % %= & &= | |= ^ ^= << <<= && &&= || ||= ?? ??= `a` `b${',
].join(' ');
/** V8 starts to take notes on a function only after some calls. */
const ROUNDS = 3;

/** V8 throws its compiled scanner away at each kind of token that is new to it, which is eight times in a real project. */
export function warmUpScanner(): void {
  for (let round = 0; round < ROUNDS; round++) {
    const scanner = ts.createScanner(ts.ScriptTarget.Latest, true, round % 2, EVERY_TOKEN);
    while (scanner.scan() !== ts.SyntaxKind.EndOfFileToken);
  }
}
