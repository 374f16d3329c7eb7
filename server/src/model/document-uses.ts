import { isSeenOutside, methodCallOn } from '../facts/navigate';
import type { Call, Definition, FileFacts, Member, Operation, Term } from '../facts/terms';
import type { Shape } from './interpret/outcome';
import { EACH_METHODS, ONE_ITEM_METHODS, SAME_ITEMS_METHODS } from './known-names';
import { isEmptinessCheck, lengthsOfCopy } from './result-counts';
import type { Hop, ReadTrace } from './trace/traces';

/** One thing that code does with what it read. */
export interface Use {
  /** `whole`: it goes where it cannot be followed. `identity`: only its ID, reference or metadata. */
  kind: 'field' | 'whole' | 'exists' | 'size' | 'identity';
  facts: FileFacts;
  term: Term;
  /** What the term holds. */
  shape: Shape;
  /** For a field, each step of its path with the term that gives it. A computed step is `{}`. */
  steps: { name: string; term: Term }[];
  /** The term that holds the snapshot which the use goes through. */
  snapshot?: Term;
  /** It is made of each result of a query, not of a chosen one. */
  isOfEach?: boolean;
}

/** `index` is set while the value is one item of a tuple, as in `Promise.all([a, b])`. */
interface Held extends Pick<Use, 'shape' | 'steps' | 'snapshot'> {
  index?: number;
}

const ITEM: Partial<Record<Shape, Shape>> = { results: 'snapshot', snapshots: 'snapshot', records: 'data' };
const LIST: Partial<Record<Shape, Shape>> = { snapshot: 'snapshots', data: 'records' };
const PARTS: Partial<Record<Shape, Record<string, Shape | Use['kind'] | undefined>>> = {
  event: { data: 'change', change: 'change', params: 'identity', context: 'identity', id: 'identity' },
  change: { before: 'snapshot', after: 'snapshot' },
  results: { docs: 'snapshots', size: 'size', empty: 'exists', metadata: 'identity', query: 'identity' },
  snapshots: { length: 'size' },
  records: { length: 'size' },
  snapshot: {
    exists: 'exists',
    id: 'identity',
    ref: 'identity',
    metadata: 'identity',
    createTime: 'identity',
    updateTime: 'identity',
  },
};

/** Follows what a read gives, forward through the function that receives it, and on request out into its callers. */
export function usesOf(read: ReadTrace, options: { throughCallers?: boolean } = {}): Use[] {
  const { arrivals, shape, site, route } = read;
  if (shape === 'other') return [];
  if (!arrivals) return [{ kind: 'whole', facts: site.facts, term: site.call, shape, steps: [] }];
  const callers = options.throughCallers ? route.hops.filter((hop) => hop.kind === 'call') : [];
  return arrivals.flatMap(({ facts, term }) => usesFrom(facts, term, { shape, steps: [] }, callers));
}

function usesFrom(facts: FileFacts, start: Term, startHeld: Held, callers: Hop[]): Use[] {
  const uses: Use[] = [];
  const seen = new Set<Term>();
  let isOfEach = false;
  const found = (kind: Use['kind'], term: Term, { shape, steps, snapshot }: Held): void => {
    uses.push({
      kind: kind === 'whole' && steps.length ? 'field' : kind,
      facts,
      term,
      shape,
      steps,
      snapshot,
      isOfEach,
    });
  };

  function forEachItem(term: Term | undefined, held: Held): void {
    const before = isOfEach;
    isOfEach = true;
    if (term) follow(term, held);
    isOfEach = before;
  }

  function throughReturn(term: Term, held: Held): void {
    const { owner } = term;
    const call = owner.parent?.kind === 'call' ? owner.parent : undefined;
    const caller = callers.find((hop) => hop.fn === owner)?.via;
    const list = callers.length ? LIST[held.shape] : undefined;
    if (call?.name === 'then') follow(call, held);
    else if (call?.name === 'map' && list) follow(call, { shape: list, steps: [] });
    else if (caller)
      uses.push(
        ...usesFrom(
          caller.facts,
          caller.call,
          { ...held, snapshot: undefined },
          callers.filter((hop) => hop.fn !== owner),
        ),
      );
    else found('whole', term, held);
  }

  function follow(term: Term, held: Held): void {
    if (seen.has(term)) return;
    seen.add(term);
    const { parent } = term;
    if (term.kind === 'definition') return throughVariable(term, held);
    if (parent?.kind === 'member' && parent.object === term) return throughMember(term, parent, held);
    if (held.steps.length && !(parent?.kind === 'definition' && parent.variable?.name === ''))
      return found('field', term, held);

    if (parent?.kind === 'definition' && parent.value === term) follow(parent, held);
    else if (parent?.kind === 'operation') throughOperation(term, parent, held);
    else if (parent?.kind === 'element' && ITEM[held.shape])
      forEachItem(parent, { shape: ITEM[held.shape]!, steps: [] });
    else if (parent?.kind === 'list' && parent.parent?.kind === 'call' && parent.parent.name === 'all')
      follow(parent.parent, { ...held, index: parent.items.indexOf(term) });
    else if (parent?.kind !== 'step') found('whole', term, held);
    else if (parent.form === 'if') found('exists', term, held);
    else if (parent.form === 'return') throughReturn(term, held);
    else if (parent.form !== 'expression') found('whole', term, held);
  }

  function throughVariable(definition: Definition, held: Held): void {
    const { variable, target } = definition;
    if (!variable || target || variable.isMember || isSeenOutside(variable)) return found('whole', definition, held);
    for (const reference of variable.references) follow(reference, held);
  }

  function throughOperation(term: Term, operation: Operation, held: Held): void {
    const { operator, operands } = operation;
    const isTest =
      ['!', '===', '!==', '==', '!='].includes(operator) || (['?:', '&&'].includes(operator) && operands[0] === term);
    if (isTest) found('exists', term, held);
    else if (['??', '||', '?:', '&&'].includes(operator)) follow(operation, held);
    else found('whole', term, held);
  }

  function throughMember(term: Term, member: Member, held: Held): void {
    const { shape, index, steps } = held;
    const name = member.name ?? '{}';
    const call = methodCallOn(term);
    if (call && !steps.length && ['then', 'subscribe'].includes(name)) return intoCallback(call, 0, held);
    if (call && !steps.length && ['catch', 'finally'].includes(name)) return follow(call, held);
    if (index !== undefined)
      return /^\d+$/.test(name)
        ? name === String(index)
          ? follow(member, { ...held, index: undefined })
          : undefined
        : found('whole', term, held);
    if (shape === 'data')
      return call ? found('whole', term, held) : follow(member, { ...held, steps: [...steps, { name, term: member }] });
    if (shape === 'snapshot' && call && name === 'data')
      return follow(call, { shape: 'data', steps: [], snapshot: term });
    if (shape === 'snapshot' && call && name === 'get') {
      const [key] = call.args;
      const path = key?.kind === 'literal' ? String(key.value).split('.') : ['{}'];
      return found('field', call, { shape, snapshot: term, steps: path.map((part) => ({ name: part, term: call })) });
    }

    const part = PARTS[shape] && Object.hasOwn(PARTS[shape], name) ? PARTS[shape][name] : undefined;
    if (part === 'identity' || part === 'size' || part === 'exists')
      found(part === 'size' && isEmptinessCheck(member) ? 'exists' : part, call ?? member, {
        ...held,
        snapshot: shape === 'snapshot' ? term : undefined,
      });
    else if (part) follow(member, { shape: part as Shape, steps: [] });
    else if (ITEM[shape]) throughList(member, call, held);
    else found('whole', term, held);
  }

  function throughList(member: Member, call: Call | undefined, held: Held): void {
    const item: Held = { shape: ITEM[held.shape]!, steps: [] };
    const name = member.name ?? '0';
    if (!call) return /^\d+$/.test(name) ? follow(member, item) : found('whole', member, held);
    const lengths = lengthsOfCopy(call);
    if (lengths.length)
      return lengths.forEach((length) => found(isEmptinessCheck(length) ? 'exists' : 'size', length, held));
    if (EACH_METHODS.has(name)) intoCallback(call, name === 'reduce' ? 1 : 0, item);
    if (ONE_ITEM_METHODS.has(name)) follow(call, item);
    else if (SAME_ITEMS_METHODS.has(name) && !call.args.some((arg) => arg.kind === 'function' && name !== 'filter'))
      follow(call, held);
    else if (!EACH_METHODS.has(name)) found('whole', member, held);
  }

  function intoCallback(call: Call, index: number, held: Held): void {
    const [callback] = call.args;
    if (callback?.kind !== 'function') return found('whole', call, held);
    const parameter = callback.parameters[index];
    const onlyCounts =
      !parameter?.variable?.references.length &&
      callback.steps.every((step) => step.terms[0]?.kind === 'definition' && step.form !== 'declaration');
    if (call.name === 'forEach' && onlyCounts) found('size', call, held);
    else if (EACH_METHODS.has(call.name ?? '')) forEachItem(parameter, held);
    else if (parameter) follow(parameter, held);
  }

  follow(start, startHeld);
  return uses;
}
