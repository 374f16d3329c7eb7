import type { Fix, FixId } from '../fixes/fix';
import type { Model } from '../model/model';
import type { RuleFinding } from '../rules/finding';
import { SEVERITIES, type Config } from '../workspace/config';
import type { FileError } from '../workspace/json';
import type { Measurements } from '../workspace/measured-file';
import { comparePlaces, type TextFile } from '../workspace/text';

/** What the engine found in one root folder. Lists are sorted by place. */
export interface Analysis extends Pick<Model, 'writes' | 'transactions' | 'indexes' | 'skipped' | 'partial'> {
  root: string;
  usesFirestore: boolean;
  /** Source files that were looked at. */
  fileCount: number;
  /** The one that applies at the root. */
  config: Config;
  /** Those that apply at the root. */
  measurements: Measurements | undefined;
  findings: Finding[];
  /** The findings that a baseline accepts, which are not reported. */
  accepted: Finding[];
  /** Offered and refused, without variants. Each is worked out whole, so `only` saves time. */
  fixesOf(finding: Finding, only?: FixId): Fix[];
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

export function worstFirst(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
}

export function withoutBaseline(analysis: Analysis): Analysis {
  const findings = [...analysis.findings, ...analysis.accepted].sort((a, b) => comparePlaces(a.place, b.place));
  return { ...analysis, findings, accepted: [] };
}
