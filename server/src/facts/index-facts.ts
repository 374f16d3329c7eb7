import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { parseJson, spanOfNode, type FileError } from '../workspace/json';
import type { Span, TextFile } from '../workspace/text';

export interface IndexFacts {
  entries: IndexEntryFacts[];
  error?: FileError;
}

export interface IndexEntryFacts {
  kind: 'index' | 'override';
  span: Span;
  /** A collection ID: it stands for every collection of that name, at any depth. */
  collection: string;
  fields: string[];
}

export function indexFactsOf(file: TextFile): IndexFacts {
  const { tree, error } = parseJson(file);
  const entry = (kind: IndexEntryFacts['kind'], node: Node, fields: Node[]): IndexEntryFacts[] => {
    const collection = textAt(node, 'collectionGroup') ?? textAt(node, 'collectionId');
    const names = fields.flatMap((field) => textAt(field, 'fieldPath') ?? []);
    return collection ? [{ kind, span: spanOfNode(node), collection, fields: names }] : [];
  };
  const entries = [
    ...listAt(tree, 'indexes').flatMap((node) => entry('index', node, listAt(node, 'fields'))),
    ...listAt(tree, 'fieldOverrides').flatMap((node) => entry('override', node, [node])),
  ];
  return { entries, error };
}

function listAt(node: Node | undefined, key: string): Node[] {
  const list = node && findNodeAtLocation(node, [key]);
  return (list?.type === 'array' && list.children) || [];
}

function textAt(node: Node, key: string): string | undefined {
  const value: unknown = findNodeAtLocation(node, [key])?.value;
  return typeof value === 'string' ? value : undefined;
}
