import { contains, isLiteral, isModuleBody, receiverOf, someWithin } from '../../facts/navigate';
import type { Definition, FileFacts, Term } from '../../facts/terms';
import type { Use } from '../../model/document-uses';
import type { ReadTrace } from '../../model/trace/traces';
import { isHiddenAt } from '../code/bindings';
import { isRepeatable } from '../code/syntax';
import { where } from '../places';
import type { Counter } from './counter';

/** A place that takes the counter straight out of a document it has just read. */
export interface Reader {
  trace: ReadTrace;
  /** The expression that gives the stored count. */
  term: Term;
  /** Set when it is taken by destructuring. */
  binding?: Definition;
  /** What names the document: a snapshot in a variable, the reference that was read, or the read inside `term`. */
  document: { snapshot: Term } | { reference: Term } | { read: Term };
}

/** A string says why the shards cannot be added at this place. */
export function directReader(use: Use, trace: ReadTrace, counter: Counter): Reader | string {
  const field = use.steps[counter.field.length - 1]!.term;
  const place = where(use.facts, field);
  const binding = bindingOf(field);
  const { owner, parent } = field;
  const canWait =
    owner.isAsync ||
    (owner.parent?.kind === 'call' && owner.parent.name === 'then') ||
    (isModuleBody(owner) && !!trace.site.call.awaited);
  if (!canWait || (binding && !isPlainBinding(binding)))
    return `${place} reads it where no further read can be awaited`;
  const isTarget = (term: Term | undefined): boolean => term?.kind === 'definition' && term.target === field;
  if (isTarget(parent as Term) || isTarget(parent?.kind === 'operation' ? (parent.parent as Term) : undefined))
    return `${place} changes its copy of it`;
  // In `data?.views.toFixed()`, a missing document skips the call.
  if (
    parent?.kind === 'member' &&
    !parent.isOptional &&
    someWithin(field, (part) => part.kind === 'member' && !!part.isOptional)
  )
    return `${place} reads it in the middle of an optional chain`;

  const document = documentOf(use, trace, field);
  if (!document) return `${place} reads it with neither the snapshot nor the reference in a variable`;
  return { trace, term: binding ? field : withZeroIfMissing(field), binding, document };
}

/** The variable in `const { views = 0 } = data`. */
function bindingOf(field: Term): Definition | undefined {
  if (field.kind !== 'member' || field.object.kind !== 'name' || field.object.name !== '') return undefined;
  const holder = field.parent?.kind === 'operation' ? field.parent.parent : field.parent;
  return holder?.kind === 'definition' ? holder : undefined;
}

/** It is a statement's, nothing else in that statement uses it, and any default is zero. */
function isPlainBinding({ parent, value, variable }: Definition): boolean {
  if (parent?.kind !== 'step' || parent.form !== 'declaration') return false;
  const hasOtherDefault = value.kind === 'operation' && !isLiteral(value.operands[1], 0);
  return !hasOtherDefault && !variable?.references.some((reference) => contains(parent, reference));
}

/** All of `snapshot.exists ? snapshot.data().views : 0` is the stored count. */
function withZeroIfMissing(field: Term): Term {
  const user = field.parent;
  const hasDefault =
    user?.kind === 'operation' && ['??', '||'].includes(user.operator) && isLiteral(user.operands[1], 0);
  const value = hasDefault ? user : field;
  const { parent } = value;
  if (parent?.kind !== 'operation' || parent.operator !== '?:') return field;
  const [test, present, missing] = parent.operands;
  const isExistence = (test?.kind === 'member' || test?.kind === 'call') && test.name === 'exists';
  return isExistence && present === value && isLiteral(missing, 0) ? parent : field;
}

function documentOf(
  { snapshot, facts }: Use,
  { site: { call }, sdk }: ReadTrace,
  field: Term,
): Reader['document'] | undefined {
  const isSettled = !someWithin(field, (part) => part.kind === 'name' && (part.variable?.definitions.length ?? 1) > 1);
  const isUsable = (term: Term): boolean => isSettled && !someWithin(term, (part) => !isSameAt(part, field, facts));
  if (snapshot?.kind === 'name' && (contains(field, snapshot) || isUsable(snapshot))) return { snapshot };
  const reference = sdk?.style === 'functions' ? call.args[0] : receiverOf(call);
  if (reference && isRepeatable(reference) && isUsable(reference)) return { reference };
  return call.awaited && snapshot === call && contains(field, call) ? { read: call } : undefined;
}

/** A name means the same at another place if nothing reassigns it, its block reaches there, and nothing hides it. */
function isSameAt(term: Term, place: Term, facts: FileFacts): boolean {
  const variable = term.kind === 'name' ? term.variable : undefined;
  if (!variable) return term.kind !== 'this' || term.owner === place.owner || place.owner.isArrow;
  const [definition, reassigned] = variable.definitions;
  const around = new Set<unknown>([undefined]);
  for (let inner = place; !isModuleBody(inner.owner) || inner.enclosure; inner = inner.owner) {
    for (let one = inner.enclosure; one; one = one.outer) around.add(one);
    if (isModuleBody(inner.owner)) break;
  }
  return (
    !reassigned &&
    contains(variable.owner, place) &&
    around.has(definition?.enclosure) &&
    !isHiddenAt(facts, variable, place)
  );
}
