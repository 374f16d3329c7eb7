import { pathShape } from '../model/trace/paths';
import type { Trace } from '../model/trace/traces';
import type { Baseline } from '../workspace/baseline-file';
import { isAtLeast, SEVERITIES } from '../workspace/config';
import type { Files } from '../workspace/files';
import type { Layout } from '../workspace/layout';
import { indexedBy } from '../workspace/lists';
import { memoized } from '../workspace/memo';
import { dirname, relative } from '../workspace/paths';
import type { Stored } from '../workspace/stored';
import type { RuleFinding } from './finding';

type Entry = Baseline['findings'][number];
type Read = Files['read'];

export function baselineOf(findings: RuleFinding[], folder: string, read: Read): Baseline {
  const entries = findings.map((finding) => entryOf(finding, folder, read));
  // In an order that moving code does not change.
  return {
    findings: entries.sort((a, b) => Number(identityOf(a) > identityOf(b)) - Number(identityOf(a) < identityOf(b))),
  };
}

/** What stays the same about a finding when lines move, code is reformatted or traffic changes. */
export function identityOf({ file, rule, subject }: Entry): string {
  return `${file}\n${rule}\n${subject}`;
}

export function entryOf(finding: RuleFinding, folder: string, read: Read): Entry {
  const { place, rule, severity } = finding;
  return { file: relative(folder, place.file), rule, subject: subjectOf(finding, read), severity };
}

/** Each entry accepts one finding, unless that has become more severe. */
export function acceptedAmong<T extends RuleFinding>(findings: T[], { baselines, files }: Layout): Set<T> {
  const unusedIn = memoized(({ value }: Stored<Baseline>) => byIdentity(value.findings));
  const isAccepted = (finding: T): boolean => {
    const baseline = baselines.for(finding.place.file);
    if (!baseline) return false;
    const entry = entryOf(finding, dirname(baseline.file.path), (path) => files.read(path));
    const entries = unusedIn(baseline).get(identityOf(entry)) ?? [];
    const index = entries.findIndex(({ severity }) => isAtLeast(severity, finding.severity));
    return index >= 0 && entries.splice(index, 1).length > 0;
  };
  return new Set(findings.filter(isAccepted));
}

/** The mildest first, so that a mild finding does not use up a severe one's entry. */
function byIdentity(entries: Entry[]): Map<string, Entry[]> {
  const mildestFirst = SEVERITIES.flatMap((severity) => entries.filter((entry) => entry.severity === severity));
  return indexedBy(mildestFirst, identityOf);
}

/** A call is known by its name and what it touches; anything else, by its text. */
function subjectOf({ site, place, write, transaction, traces = [] }: RuleFinding, read: Read): string {
  if (!site) {
    const file = read(place.file);
    const lines = file?.slice(file.span(place));
    return (lines ?? '').replace(/[\s,;'"`]+/g, ' ').trim();
  }
  const writes = write ? [write] : (transaction?.writes ?? []);
  const touched = writes.length ? writes.flatMap(({ flows }) => flows.map(({ linked }) => linked.trace)) : traces;
  return [site.call.name ?? 'call', ...new Set(touched.flatMap(targetOf).sort())].join(' ');
}

function targetOf(trace: Trace): string[] {
  if (!('path' in trace)) return [];
  const counters =
    trace.kind === 'write' ? trace.payload.fields.filter((one) => one.transform === 'increment' || one.rewrites) : [];
  return [[pathShape(trace.path), ...counters.map(({ path }) => path.join('.')).sort()].join(':')];
}
