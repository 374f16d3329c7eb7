import { childrenOf } from '../../facts/navigate';
import { pieceAt } from '../../facts/parts';
import type { Entry, FileFacts, Step, Term } from '../../facts/terms';
import { append } from '../../workspace/lists';
import { cached, memoized } from '../../workspace/memo';
import type { Place, Span } from '../../workspace/text';
import type { Module } from '../link/modules';
import { unchangedParts, type Unchanged } from './revision';

export type Node = Term | Step | Entry;

const revisionsOf = memoized<Module, WeakMap<Module, Counterparts>>(() => new WeakMap());

export function counterpartsOf(before: Module, after: Module): Counterparts {
  return cached(revisionsOf(before), after, () => new Counterparts(before, after));
}

/** Finds, in the new version of a file, what stood in the unchanged parts of the old one. */
export class Counterparts {
  readonly before: FileFacts;
  readonly after: FileFacts;
  readonly unchanged: Unchanged;
  private readonly found = new Map<Node, Node | undefined>();
  private byStart: Map<number, Node[]> | undefined;

  constructor(before: Module, after: Module) {
    this.before = before.facts;
    this.after = after.facts;
    this.unchanged = unchangedParts(before, after);
  }

  node(old: Node): Node | undefined {
    if (old === this.before.body) return this.after.body;
    return cached(this.found, old, () => {
      const span = this.span(old);
      const there = span && (this.byStart ??= nodesByStart(this.after)).get(span.start);
      const alike = there?.filter((node) => node.end === span!.end && kindOf(node) === kindOf(old));
      return alike?.length === 1 ? alike[0] : undefined;
    });
  }

  place(old: Place): Place | undefined {
    const span = this.span(this.before.file.span(old));
    return span && this.after.file.place(span);
  }

  offset(old: number): number | undefined {
    const piece = pieceAt(this.before, old);
    const moved = piece && this.unchanged.get(piece.part)?.spans[piece.part.spans.indexOf(piece)];
    return moved && old + moved.start - piece.start;
  }

  private span(old: Span): Span | undefined {
    const lastOffset = Math.max(old.start, old.end - 1);
    const [start, last] = [this.offset(old.start), this.offset(lastOffset)];
    return start === undefined || last === undefined ? undefined : { start, end: last + old.end - lastOffset };
  }
}

function kindOf(node: Node): string {
  return 'kind' in node ? node.kind : 'entry';
}

function nodesByStart({ body }: FileFacts): Map<number, Node[]> {
  const nodes = new Set<Node>(body.steps);
  const byStart = new Map<number, Node[]>();
  for (const node of nodes) {
    append(byStart, node.start, node);
    for (const inner of nodesIn(node)) nodes.add(inner);
  }
  return byStart;
}

function nodesIn(node: Node): Node[] {
  if (!('kind' in node)) return node.key ? [node.key, node.value] : [node.value];
  switch (node.kind) {
    case 'step':
      return [...node.terms, ...node.body, ...(node.otherwise ?? [])];
    case 'function':
      return [...node.parameters, ...node.steps];
    case 'class':
      return [node.construct, ...[...node.members.values()].flatMap((member) => member.definitions)];
    case 'object':
      return node.entries;
    default:
      return childrenOf(node);
  }
}
