import {
  childrenOf,
  contains,
  dependentsOf,
  isLiteral,
  isModuleBody,
  receiverOf,
  someWithin,
} from '../../facts/navigate';
import type { Definition, FileFacts, Term } from '../../facts/terms';
import { usesOf, type Use } from '../../model/document-uses';
import type { Model } from '../../model/model';
import { collectionsKey, mayOverlap } from '../../model/trace/paths';
import { siteKey, type ReadTrace } from '../../model/trace/traces';
import { where } from '../code/file-editor';
import { Refusal } from '../fix';
import { isCounter, mayHold, type Counter } from './counter';
import { at } from './find-increments';

/** A place that takes the counter straight out of a document it has just read. */
export interface Reader {
  trace: ReadTrace;
  /** The expression that gives the stored count. */
  term: Term;
  /** Set when it is taken by destructuring. */
  binding?: Definition;
  /** The term that names the document: a snapshot in a variable, or else the reference that was read. */
  document: { snapshot: Term } | { reference: Term };
}

const COMPARISONS = new Set(['<', '<=', '>', '>=']);

/** Every direct read of the counter. It refuses if any other reader would be left with a frozen number. */
export function findReaders(counter: Counter, model: Model, mayLackParent: boolean): Reader[] {
  const readers = new Map<Term, Reader>();
  for (const trace of model.reads) {
    const { site, path, query, mode, on } = trace;
    if (!mayOverlap(path, counter.path) || (mode === 'trigger' && !on?.includes('update'))) continue;
    if (query?.fields.some((field) => mayHold(field.split('.'), counter)))
      throw frozen(counter, `The query at ${at(site)} may filter, order or sum by it`);
    const uses = usesOf(trace);
    const own = uses.flatMap((use) => readerOf(use, trace, counter, model) ?? []);
    for (const reader of own) readers.set(reader.term, reader);

    const needsParent = (use: Use): boolean =>
      (use.kind === 'exists' || throwsIfMissing(use)) &&
      !own.some(({ term }) => term.kind === 'operation' && contains(term, use.term));
    if (mayLackParent && (query || mode === 'trigger' || uses.some(needsParent))) {
      throw new Refusal(
        `The increment also creates the document, and ${at(site)} relies on that. A write to a shard does not create its parent.`,
      );
    }
  }
  if (!readers.size) throw frozen(counter, 'Nothing in this workspace reads it, so another app probably does');
  return [...readers.values()];
}

function frozen({ label }: Counter, cause: string): Refusal {
  return new Refusal(`${cause}, and would see ${label} frozen once increments go to shards.`);
}

function readerOf(use: Use, trace: ReadTrace, counter: Counter, model: Model): Reader | undefined {
  const { kind, facts, steps } = use;
  const names = steps.slice(0, counter.field.length).map((step) => step.name);
  if (kind !== 'whole' && (kind !== 'field' || !mayHold(names, counter))) return undefined;
  const place = where(facts, use.term);
  if (trace.mode === 'trigger')
    throw new Refusal(
      `The update trigger at ${at(trace.site)} uses ${counter.label}, and would no longer run when it changes.`,
    );
  if (trace.mode === 'listen') throw frozen(counter, `${at(trace.site)} listens to the document`);
  if (trace.query) throw frozen(counter, `${at(trace.site)} reads it from the results of a query`);
  if (!isCounter(names, counter)) throw frozen(counter, `${place} passes the document on`);
  if (trace.transaction)
    throw new Refusal(
      `The transaction at ${at(trace.transaction)} reads ${counter.label}, and a sum of shards would not be protected by it.`,
    );
  if (trace.path.hasConverter || /FromCache$/.test(trace.site.call.name ?? ''))
    throw frozen(counter, `${at(trace.site)} reads it through a converter or from the cache`);
  const isGeneric = model.reads.some(
    (other) =>
      siteKey(other.site) === siteKey(trace.site) && collectionsKey(other.path) !== collectionsKey(counter.path),
  );
  if (isGeneric) throw frozen(counter, `${at(trace.site)} reads it along with other collections`);

  const field = steps[counter.field.length - 1]!.term;
  checkDecidesNothing(field, facts, counter, model);
  const binding = bindingOf(field);
  const { owner } = field;
  const canWait =
    owner.isAsync ||
    (owner.parent?.kind === 'call' && owner.parent.name === 'then') ||
    (isModuleBody(owner) && !!trace.site.call.awaited);
  if (!canWait || (binding && binding.parent?.kind !== 'step'))
    throw frozen(counter, `${place} reads it where no further read can be awaited`);
  const isTarget = [...dependentsOf([field])].some((term) => term.kind === 'definition' && term.target === field);
  if (isTarget) throw frozen(counter, `${place} changes its copy of it`);
  return {
    trace,
    term: binding ? field : withZeroIfMissing(field),
    binding,
    document: documentOf(use, trace, field, counter),
  };
}

function checkDecidesNothing(field: Term, facts: FileFacts, { label }: Counter, { writes }: Model): void {
  for (const term of dependentsOf([field])) {
    const isTest =
      (term.kind === 'operation' && COMPARISONS.has(term.operator)) ||
      (term.parent?.kind === 'step' && ['if', 'loop', 'switch'].includes(term.parent.form));
    if (isTest)
      throw new Refusal(
        `${label} guards a decision at ${where(facts, term)}, and a sum of shards is too loose for that.`,
      );
    if (writes.some((write) => write.flows.some((flow) => flow.linked.sites.some((site) => site.call === term)))) {
      throw new Refusal(
        `${where(facts, term)} stores what it reads from ${label}, and a sum of shards is too loose to be a sequence or a balance.`,
      );
    }
  }
}

/** The variable in `const { views = 0 } = data`. */
function bindingOf(field: Term): Definition | undefined {
  if (field.kind !== 'member' || field.object.kind !== 'name' || field.object.name !== '') return undefined;
  const holder = field.parent?.kind === 'operation' ? field.parent.parent : field.parent;
  return holder?.kind === 'definition' ? holder : undefined;
}

/** All of `snapshot.exists ? snapshot.data().views : 0` is the stored count. */
function withZeroIfMissing(field: Term): Term {
  const value =
    field.parent?.kind === 'operation' &&
    ['??', '||'].includes(field.parent.operator) &&
    isLiteral(field.parent.operands[1], 0)
      ? field.parent
      : field;
  const { parent } = value;
  const isGuarded =
    parent?.kind === 'operation' &&
    parent.operator === '?:' &&
    parent.operands[1] === value &&
    isLiteral(parent.operands[2], 0);
  const test = isGuarded ? parent.operands[0]! : undefined;
  return isGuarded && (test?.kind === 'member' || test?.kind === 'call') && test.name === 'exists' ? parent : field;
}

function throwsIfMissing({ kind, steps: [first] }: Use): boolean {
  return (
    kind === 'field' &&
    first?.term.kind === 'member' &&
    !first.term.isOptional &&
    first.term.object.kind !== 'operation'
  );
}

function documentOf(
  { snapshot, facts }: Use,
  { site: { call }, sdk }: ReadTrace,
  field: Term,
  counter: Counter,
): Reader['document'] {
  // A name is usable where the field is read if nothing reassigns it and no other variable there shares it.
  const isUsable = (term: Term): boolean =>
    term.kind !== 'name' ||
    !term.variable ||
    (term.variable.definitions.length === 1 &&
      contains(term.variable.owner, field) &&
      !facts.variables.some(
        (other) =>
          other !== term.variable &&
          other.name === term.name &&
          contains(other.owner, field) &&
          contains(term.variable!.owner, other.owner),
      ));
  const isDirect = !!snapshot && contains(field, snapshot);
  const isSettled = !someWithin(field, (part) => part.kind === 'name' && (part.variable?.definitions.length ?? 1) > 1);
  if (snapshot?.kind === 'name' && (isDirect || (isSettled && isUsable(snapshot)))) return { snapshot };

  const reference = sdk?.style === 'functions' ? call.args[0] : receiverOf(call);
  const isRepeatable = (term: Term): boolean =>
    isUsable(term) &&
    !term.awaited &&
    (term.kind !== 'call' || ['doc', 'collection', 'firestore', 'getFirestore'].includes(term.name ?? '')) &&
    childrenOf(term).every(isRepeatable);
  if (reference && isSettled && isRepeatable(reference)) return { reference };
  throw frozen(counter, `${where(facts, field)} reads it with neither the snapshot nor the reference in a variable`);
}
