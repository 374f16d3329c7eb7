import { createHash } from 'node:crypto';
import { version } from '../../../package.json';
import { entryOf, identityOf } from '../rules/baseline';
import { relative } from '../workspace/paths';
import type { Place } from '../workspace/text';
import type { Analysis, Finding } from './analysis';
import { gapsIn } from './gaps';
import { RULE_TITLES } from './rule-titles';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const LEVELS = { info: 'note', warning: 'warning', error: 'error' } as const;

/** SARIF 2.1.0, with paths relative to `base`. */
export function sarifReport(analysis: Analysis, base: string): string {
  const rules = Object.entries(RULE_TITLES).map(([id, text]) => ({ id, shortDescription: { text } }));
  const fingerprint = fingerprinter(analysis, base);
  const results = analysis.findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [locationOf(base, finding.place.file, finding.place)],
    relatedLocations: finding.related.map(({ place, message }, id) => ({
      id,
      ...locationOf(base, place.file, place),
      message: messageOf(message),
    })),
    partialFingerprints: { 'firebreak/v1': fingerprint(finding) },
  }));
  const toolExecutionNotifications = gapsIn(analysis).map(({ file, place, text }) => ({
    level: 'warning',
    message: messageOf(text),
    locations: [locationOf(base, file, place)],
  }));
  const run = {
    tool: { driver: { name: 'Firebreak', version, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    columnKind: 'utf16CodeUnits',
    results,
  };
  return JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, undefined, 2);
}

/** Findings that are alike are told apart by their order in the file. */
function fingerprinter({ textOf }: Analysis, base: string): (finding: Finding) => string {
  const counts = new Map<string, number>();
  return (finding) => {
    const identity = identityOf(entryOf(finding, base, textOf));
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    return `${createHash('sha256').update(identity).digest('hex').slice(0, 32)}:${counts.get(identity)}`;
  };
}

function locationOf(base: string, file: string, place: Place | undefined): object {
  const uri = relative(base, file).split('/').map(encodeURIComponent).join('/') || '.';
  const region = place && {
    startLine: place.start.line,
    startColumn: place.start.column,
    endLine: place.end.line,
    endColumn: place.end.column,
  };
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } };
}

/** In SARIF's plain text, `[a](b)` is a link and `{0}` is a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[[\]]/g, '\\$&').replace(/\{\d+\}/g, '{$&}') };
}
