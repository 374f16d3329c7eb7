import type { Call } from '../facts/terms';
import { lookUpIn } from '../model/look-up';
import type { Model } from '../model/model';
import { isEditedInPlace } from '../model/rates/signs';
import { mayOverlapAnother } from '../model/second-writer';
import { documentText } from '../model/trace/paths';
import type { Field, Payload, WriteTrace } from '../model/trace/traces';
import { append } from '../workspace/lists';
import { memoized } from '../workspace/memo';
import { findingsAt, relatedAt, type RuleFinding } from './finding';

const REMEDIES = {
  number: 'Use increment()',
  array: 'Use arrayUnion() or arrayRemove()',
  map: 'Write only the fields that change, by their paths',
};

export function lostUpdate(model: Model): RuleFinding[] {
  const { writeTraces, reads, audienceOf } = model;
  // A read that bypasses the transaction around it is that rule's to report.
  const escaped = new Map<Call, Call[]>();
  for (const { transaction, site } of reads) if (transaction) append(escaped, site.call, transaction.call);

  const staleField = (trace: WriteTrace): Field | undefined => {
    const { payload, transaction, route } = trace;
    // A migration reshapes documents by design, usually while the app is closed.
    const isScript = route.entry.pace.kind === 'script';
    if (isScript && payload.isOpen) return undefined;
    const stale = rewritten(payload).filter((field) => {
      const { rewrites } = field;
      if (!rewrites?.read || (rewrites.isTransactional && (transaction ?? trace.through))) return false;
      const others = lookUpIn(model).writesTo(trace.path);
      if (isScript && !rewrites.isSum) return false;
      if (!mayOverlapAnother(field, trace, others, audienceOf(trace.path))) return false;
      return !transaction || !escaped.get(rewrites.read.call)?.includes(transaction.call);
    });
    return stale.find((field) => field.rewrites?.kind !== 'map') ?? stale[0];
  };

  const losing = writeTraces.filter((trace) => !trace.hasPrecondition && staleField(trace));
  return findingsAt('lost-update', losing, ([trace]) => {
    const field = staleField(trace)!;
    const { path, rewrites } = field;
    const subject = path.length
      ? `"${path.join('.')}" of ${documentText(trace.path)}`
      : `All of ${documentText(trace.path)}`;
    return {
      severity: 'warning',
      message: `${subject} is read, changed and written back with no transactional read, so when two writes overlap one of them is lost. ${remedyFor(field)}`,
      related: [relatedAt(rewrites!.read!, 'The read')],
    };
  });
}

const rewritten = memoized(({ fields }: Payload) => fields.filter((field) => field.rewrites));

function remedyFor(field: Field): string {
  const { kind, isSum } = field.rewrites!;
  const hasShortcut = kind === 'number' ? isSum : !isEditedInPlace(field);
  return `${hasShortcut ? `${REMEDIES[kind]}, or read` : 'Read'} and write in one transaction.`;
}
