import type { FixId } from '../fixes/fix';
import type { Model } from '../model/model';
import type { RuleFinding } from '../rules/finding';
import type { FileError } from '../workspace/json';
import type { TextFile } from '../workspace/text';

/** What the engine found in one root folder. Lists are sorted by place. */
export interface Analysis extends Pick<Model, 'writes' | 'transactions' | 'indexes' | 'skipped' | 'partial'> {
  root: string;
  usesFirestore: boolean;
  /** Source files that were looked at. */
  fileCount: number;
  findings: Finding[];
  /** The files under a broken config are in `skipped`. */
  configErrors: FileError[];
  /** False for a test, or an ignored or excluded file. */
  covers(file: string): boolean;
  textOf(file: string): TextFile | undefined;
}

export interface Finding extends RuleFinding {
  /** The fixes that are offered, not those that are refused. */
  readonly fixes: FixId[];
}
