import { createScanner, findNodeAtLocation, type JSONPath, type Node } from 'jsonc-parser';
import { parseJson, spanOfNode } from '../../workspace/json';
import { memoized } from '../../workspace/memo';
import { basename } from '../../workspace/paths';
import { TextFile, type Span } from '../../workspace/text';
import { applyChanges, Refusal, type TextChange } from '../fix';
import { placeName } from '../places';
import { indentAt, newlineOf } from './style';

const SHORT_OBJECT = 80;

const parsed = memoized((file: TextFile) => parseJson(file));

/** Edits JSON one step at a time. Whatever a step does not touch keeps its comments, order and layout. */
export class JsonEditor {
  private current: TextFile;
  private readonly newline: string;
  private readonly indent: string;

  constructor(file: TextFile) {
    const { tree, error } = parsed(file);
    if (error) throw new Refusal(`${placeName(error.place)} is not valid JSON. Mend that first.`);
    if (tree && tree.type !== 'object') throw new Refusal(`${basename(file.path)} does not hold a JSON object.`);
    this.newline = newlineOf(file.text);
    this.indent = /^([ \t]+)"/m.exec(file.text)?.[1] ?? '  ';
    this.current = tree ? file : new TextFile(file.path, `${file.text}${file.text && this.newline}{}${this.newline}`);
  }

  get text(): string {
    return this.current.text;
  }

  get(path: JSONPath): unknown {
    return path.reduce((value, key) => (value as Record<string, unknown> | null)?.[key], parsed(this.current).value);
  }

  /** Makes the objects on the way, if they are missing. */
  set(path: JSONPath, value: unknown): void {
    const node = this.nodeAt(path);
    if (node) return this.change([{ ...spanOfNode(node), text: this.format(value, this.indentOf(node)) }]);
    const [above, key] = [path.slice(0, -1), String(path.at(-1))];
    const object = this.nodeAt(above);
    if (object?.type !== 'object') return this.set(above, { [key]: value });
    this.addTo(object, (indent) => `${JSON.stringify(key)}: ${this.format(value, indent)}`);
  }

  /** A value that is not a list yet becomes the list's first item. */
  append(path: JSONPath, value: unknown): void {
    const node = this.nodeAt(path);
    if (!node || node.type === 'null') return this.set(path, [value]);
    if (node.type === 'array') return this.addTo(node, (indent) => this.format(value, indent));
    const lineBreak = this.newline + this.indentOf(node);
    const item = this.current.slice(spanOfNode(node)).replaceAll('\n', `\n${this.indent}`);
    this.change([{ ...spanOfNode(node), text: `[${lineBreak}${this.indent}${item}${lineBreak}]` }]);
    this.append(path, value);
  }

  /** Takes out a list's item or an object's key, with one comma. */
  remove(path: JSONPath): void {
    const value = this.nodeAt(path);
    const node = value?.parent?.type === 'property' ? value.parent : value;
    if (!node?.parent?.children) return;
    const { start, end } = spanOfNode(node);
    const comma = this.commaAfter(node) ?? this.commaAfter(node.parent.children.at(-2));
    const blank = /\s*$/.exec(this.text.slice(0, start))![0];
    const removals = [{ start: start - blank.length, end }, ...(comma ? [comma] : [])];
    this.change(removals.map((span) => ({ ...span, text: '' })));
  }

  private addTo(container: Node, item: (indent: string) => string): void {
    const last = container.children?.at(-1);
    const outer = this.indentOf(container);
    const isOneLine = last && !this.current.slice(spanOfNode(container)).includes('\n') && !item('').includes('\n');
    if (isOneLine)
      return this.change([{ start: spanOfNode(last).end, end: spanOfNode(last).end, text: `, ${item('')}` }]);
    const indent = last && this.indentOf(last) !== outer ? this.indentOf(last) : outer + this.indent;
    const end = spanOfNode(container).end - 1;
    const start = this.text.slice(0, end).trimEnd().length;
    const comma = last && !this.commaAfter(last) ? [spanOfNode(last).end] : [];
    this.change([
      ...comma.map((offset) => ({ start: offset, end: offset, text: ',' })),
      { start, end, text: this.newline + indent + item(indent) + this.newline + outer },
    ]);
  }

  private commaAfter(node: Node | undefined): Span | undefined {
    if (!node) return undefined;
    const scanner = createScanner(this.text, true);
    scanner.setPosition(spanOfNode(node).end);
    scanner.scan();
    const start = scanner.getTokenOffset();
    return this.text[start] === ',' ? { start, end: start + 1 } : undefined;
  }

  /** A short object in a list takes one line, as the fields of an index usually do. */
  private format(value: unknown, indent: string): string {
    return JSON.stringify(value, undefined, this.indent)
      .replace(/(?<=\n\s*)\{\n[^{}[\]]*\}/g, (object) => {
        const line = object.replace(/\n\s*/g, ' ');
        return line.length > SHORT_OBJECT ? object : line;
      })
      .replaceAll('\n', this.newline + indent);
  }

  private indentOf(node: Node): string {
    return indentAt(this.current, node.offset);
  }

  private nodeAt(path: JSONPath): Node | undefined {
    return findNodeAtLocation(parsed(this.current).tree!, path);
  }

  private change(changes: TextChange[]): void {
    const sorted = changes.toSorted((a, b) => a.start - b.start);
    this.current = new TextFile(this.current.path, applyChanges(this.text, sorted));
  }
}
