import type { Write } from '../model/documents';
import type { Site } from '../model/trace/traces';
import type { Transaction } from '../model/transactions/transaction';
import type { RuleId, Severity } from '../workspace/config';
import type { Place } from '../workspace/text';

export interface RuleFinding {
  rule: RuleId;
  severity: Severity;
  place: Place;
  /** Two sentences: what happens and at what load, then what to do. */
  message: string;
  related: Related[];
  /** The call that it is reported on. */
  site?: Site;
  /** Each way that the call is reached. A suppression on all of them suppresses the finding too. */
  routes?: Site[][];
  /** What a fix would work on. */
  write?: Write;
  transaction?: Transaction;
}

export interface Related {
  place: Place;
  message: string;
}
