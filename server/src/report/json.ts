import type { Write } from '../model/documents';
import { pathText } from '../model/trace/paths';
import { cached } from '../workspace/memo';
import { relative } from '../workspace/paths';
import { comparePlaces, type Place } from '../workspace/text';
import type { Analysis } from './analysis';

/** The keys are a contract: docs/command-line.md lists them. */
export function jsonReport({ root, writes, transactions, findings, skipped, partial }: Analysis): string {
  const names = new Map<string, string>();
  const at = ({ file, start }: Place): object => ({
    file: cached(names, file, () => relative(root, file)),
    line: start.line,
    column: start.column,
  });
  const calls: { place: Place; op: string; write: Write | undefined }[] = [
    ...writes.map((write) => ({ place: write.place, op: write.op, write })),
    ...transactions.map(({ place, writes: [write] }) => ({ place, op: 'transaction', write })),
  ];
  const overLimit = partial.flatMap(({ place: { file }, reason, isOverLimit }) =>
    isOverLimit ? { file, reason } : [],
  );

  const report = {
    version: 1,
    writes: calls
      .sort((a, b) => comparePlaces(a.place, b.place))
      .map(({ place, op, write }) => Object.assign(at(place), { op }, figuresOf(write))),
    findings: findings.map(({ rule, severity, place, message, fixes, related }) => ({
      rule,
      severity,
      ...at(place),
      message,
      fixes,
      related: related.map((one) => Object.assign(at(one.place), { message: one.message })),
    })),
    skipped: [...skipped, ...overLimit].map(({ file, reason }) => ({ file: relative(root, file), reason })),
    partial: partial.map(({ place, reason }) => ({ ...at(place), reason })),
  };
  return JSON.stringify(report, undefined, 2);
}

function figuresOf(write: Write | undefined): object {
  return {
    path: (write && pathText(write.path)) ?? null,
    sharing: write?.sharing.kind ?? 'unknown',
    basis: write?.basis ?? 'unknown',
    rate: write?.rate ?? null,
    documentRate: (write?.document ?? write)?.rate ?? null,
    totalRate: write?.total.rate ?? null,
    breakEvenUsers: write?.document?.breakEvenUsers ?? null,
  };
}
