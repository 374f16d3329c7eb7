import type { Span, TextFile } from '../workspace/text';

export const FIX_IDS = [
  'use-increment',
  'use-transaction',
  'shard-counter',
  'buffer-writes',
  'use-aggregation',
  'use-bulk-writer',
  'use-auto-id',
  'exempt-field',
  'shard-timestamp',
  'suppress',
] as const;
export type FixId = (typeof FIX_IDS)[number] | 'fix-all';

export type Fix = OfferedFix | RefusedFix;

interface FixBase {
  id: FixId;
  title: string;
  /** Set on the second form of a fix, which is made only on request. */
  variant?: 'roll-up';
}

export interface OfferedFix extends FixBase {
  kind: 'offered';
  /** It changes where data lives, so it is always previewed and never preferred or part of fix-all. */
  changesLayout: boolean;
  plan(): FixPlan;
}

export interface RefusedFix extends FixBase {
  kind: 'refused';
  reason: string;
}

export interface FixPlan {
  edits: FileEdit[];
  /** None of these exists yet. */
  newFiles: NewFile[];
  /** What behaves differently afterwards, and what it costs. */
  notes: string[];
  /** In the order to deploy them. */
  steps: DeployStep[];
  undo?: string;
}

/** What a rewrite says about its changes. Its title replaces the general one. */
export type Advice = Pick<FixPlan, 'notes' | 'undo'> & { title?: string; steps?: DeployStep[] };

export interface FileEdit {
  /** The text that the changes were computed for. */
  file: TextFile;
  /** Sorted, and never overlapping. */
  changes: TextChange[];
}

export interface TextChange extends Span {
  text: string;
}

export interface NewFile {
  path: string;
  text: string;
}

export interface DeployStep {
  text: string;
  code?: string;
}

/** Thrown by a fix that would not keep the program's results. The message is a sentence for the user. */
export class Refusal extends Error {}

/** The changes must be sorted, and must not overlap. */
export function applyChanges(text: string, changes: TextChange[]): string {
  const pieces = changes.map((change, index) => text.slice(changes[index - 1]?.end ?? 0, change.start) + change.text);
  return pieces.join('') + text.slice(changes.at(-1)?.end ?? 0);
}
