import type { Call, Entry, FileFacts, FunctionTerm, Step, Term } from '../../facts/terms';

/** Whether a transaction needs to be one. The rule and its fix share this. */
export type Verdict = Needed | OnlyAdds;

export interface Needed {
  kind: 'needed';
  /** A sentence that says why `increment()` would not do the same. */
  reason: string;
  /** Set if it does only add, to these fields, but in a form that cannot be rewritten. */
  addsTo?: string[];
}

export interface OnlyAdds {
  kind: 'only-adds';
  facts: FileFacts;
  callback: FunctionTerm;
  reads: number;
  /** The statements that do not depend on what was read, in order. */
  kept: Step[];
  writes: BlindWrite[];
  /** What the callback does instead of writing when the document is missing. */
  whenMissing?: Step[];
  /** A constant that the callback returns. */
  returns?: Term;
  notes: string[];
}

/** A read-modify-write outside a transaction, whose sums can be replaced where they stand. */
export interface InPlace {
  kind: 'in-place';
  sums: Sum[];
  notes: string[];
}

/** A write that needs nothing from a read. */
export interface BlindWrite {
  call: Call;
  /** `merge` is `set` with `{ merge: true }`. */
  method: 'update' | 'merge' | 'unchanged';
  reference: Term;
  /** The arguments after the reference, with a payload that was held in a variable in its place. */
  args: Term[];
  sums: Sum[];
  /** A spread of the stored document, which has to go. */
  spread?: Entry;
  /** The fields that it adds to, by a sum or by `increment()`. */
  fields: string[];
}

/** The stored value of a field, plus and minus amounts that do not depend on any read. An array's amount is an element. */
export interface Sum {
  transform: 'increment' | 'arrayUnion' | 'arrayRemove';
  /** For a union, the test that keeps duplicates out. */
  guard?: Term;
  value: Term;
  entry?: Entry;
  amounts: Amount[];
}

export interface Amount {
  sign: 1 | -1;
  term: Term;
  /** It is a number that the code spells out, here or in another file. */
  isConstant?: boolean;
}

/** Ends a judgement early. It never leaves this folder. */
export class IsNeeded extends Error {}

export function judged<T>(judge: () => T): T | Needed {
  try {
    return judge();
  } catch (error) {
    if (error instanceof IsNeeded) return { kind: 'needed', reason: error.message };
    throw error;
  }
}
