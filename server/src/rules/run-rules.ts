import type { Suppression } from '../facts/directives';
import { contains } from '../facts/navigate';
import type { FileFacts } from '../facts/terms';
import { describeFault } from '../workspace/listing';
import type { Model } from '../model/model';
import type { Site } from '../model/trace/traces';
import type { RuleId } from '../workspace/config';
import { comparePlaces, type Span } from '../workspace/text';
import { countByReading } from './count-by-reading';
import { directive } from './directive';
import type { RuleFinding } from './finding';
import { hotDocument } from './hot-document';
import { hotIndexRange } from './hot-index-range';
import { indexFanout } from './index-fanout';
import { indexFile } from './index-file';
import { lostUpdate } from './lost-update';
import { sequentialId } from './sequential-id';
import { shardMisuse } from './shard-misuse';
import { transactionBroadRead } from './transaction-broad-read';
import { transactionEscape } from './transaction-escape';
import { transactionReadAfterWrite } from './transaction-read-after-write';
import { transactionSideEffect } from './transaction-side-effect';
import { transactionToIncrement } from './transaction-to-increment';
import { triggerLoop } from './trigger-loop';
import { unthrottledBulkWrite } from './unthrottled-bulk-write';

const RULES: Record<Exclude<RuleId, 'directive'>, (model: Model) => RuleFinding[]> = {
  'hot-document': hotDocument,
  'transaction-to-increment': transactionToIncrement,
  'lost-update': lostUpdate,
  'transaction-broad-read': transactionBroadRead,
  'transaction-side-effect': transactionSideEffect,
  'transaction-escape': transactionEscape,
  'transaction-read-after-write': transactionReadAfterWrite,
  'sequential-id': sequentialId,
  'hot-index-range': hotIndexRange,
  'index-fanout': indexFanout,
  'index-file': indexFile,
  'unthrottled-bulk-write': unthrottledBulkWrite,
  'trigger-loop': triggerLoop,
  'count-by-reading': countByReading,
  'shard-misuse': shardMisuse,
};

/** All findings, after suppressions and the config's severities. A rule that fails is reported, and the rest go on. */
export function runRules(model: Model, onFault: (reason: string) => void): RuleFinding[] {
  const used = new Set<Suppression>();
  const factsByPath = new Map(model.files.map((facts) => [facts.file.path, facts]));

  function isShown(finding: RuleFinding): boolean {
    const { rule, place, site, routes = [] } = finding;
    const facts = site?.facts ?? factsByPath.get(place.file);
    const start = facts?.file.offset(place.start);
    const direct = facts && start !== undefined ? suppressionsOver(facts, { start, end: start }, rule) : [];
    const onRoutes = routes.map((route) =>
      route.flatMap(({ facts: own, call }: Site) => suppressionsOver(own, call.nameSpan, rule)),
    );
    const suppressions = direct.length ? direct : onRoutes.every((found) => found.length) ? onRoutes.flat() : [];
    for (const suppression of suppressions) used.add(suppression);
    return !suppressions.length;
  }

  function run([id, rule]: [string, (model: Model) => RuleFinding[]]): RuleFinding[] {
    try {
      return rule(model);
    } catch (error) {
      onFault(`The rule ${id} was not checked. ${describeFault(error)}`);
      return [];
    }
  }

  const findings = Object.entries(RULES).flatMap(run).filter(isShown);
  return [...findings, ...directive(model, used).filter(isShown)]
    .flatMap((finding) => {
      const severity = model.layout.configFor(finding.place.file).rules[finding.rule] ?? finding.severity;
      return severity === 'off' ? [] : [{ ...finding, severity }];
    })
    .sort((a, b) => comparePlaces(a.place, b.place));
}

function suppressionsOver({ directives }: FileFacts, span: Span, rule: RuleId): Suppression[] {
  return directives.suppressions.filter(
    ({ covers, rules }) => contains(covers, span) && (rules.includes(rule) || (!rules.length && rule !== 'directive')),
  );
}
