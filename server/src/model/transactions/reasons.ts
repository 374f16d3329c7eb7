// Why increment() would not do the same, where several judgements say it.
export const DECIDES = 'What the transaction reads decides what it does, and increment() would lose that check.';
export const ESCAPES =
  'The value that it reads is returned or used elsewhere, and after increment() that value is not known.';
export const NOT_AN_ADDITION = 'It computes more than the old value plus an amount.';
export const AMOUNT_IS_READ = 'The amount depends on what is read.';
export const WRITES_BACK_MORE = 'It writes back more of what it read than one sum.';
export const OTHER_WORK = 'It does other work between its read and its commit, whose order would change.';
