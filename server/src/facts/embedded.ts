import * as ts from 'typescript';
import { isAstro, isComponentFile, isPage } from '../workspace/file-kinds';
import { memoized } from '../workspace/memo';
import type { TextFile } from '../workspace/text';
import type { Variable } from './terms';

export interface Binding {
  /** Undefined for a prop that names none. */
  event: string | undefined;
  /** In JSX, where it decides whether `change` means every keystroke. */
  tag?: string;
  /** Set where a component is handed the handler, and decides when it runs. */
  prop?: { component: Variable; name: string };
}

export interface Script {
  /** As long as the file, with all but its scripts and handlers blanked, so that every offset stays the same. */
  code: string;
  isTypeScript: boolean;
  /** The handlers of the template, each a block in `code`, by where the block starts. */
  handlers: Map<number, Binding>;
}

const ATTRIBUTES = String.raw`(?:=>|[^>"']|"[^"]*(?:"|$)|'[^']*(?:'|$))*`;
const BLOCK = new RegExp(
  String.raw`<!--[^]*?(?:-->|$)|<style\b[^]*?(?:<\/style\s*>|$)|(<script\b${ATTRIBUTES}(?:>|$))([^]*?)(?:<\/script\s*>|$)`,
  'gi',
);
const FRONT_MATTER = /^(\s*---)([^]*?)(?:(?<=[\r\n])---|$)/;
const INLINE_SCRIPT = /<script\b(?![^>]*\bsrc\s*=)[^>]*/gi;
const OTHER_LANGUAGE = /\stype\s*=\s*["']?(?!module|(text|application)\/(javascript|babel|typescript)|["'])/i;
/** `@click.prevent=`, `v-on:click=`, `on:click|once=`, `onclick=`, `(click)=` and `{onclick}`. */
const HANDLER = /(?<=\s)(?:(?:@|v-on:|on:?|\()([a-zA-Z][\w-]*)[\w.|]*\)?\s*=\s*(?=["'{])|(?=\{on([a-z]+)\}))/g;

/** The JavaScript of a file: all of it, or for a component or a page the scripts and the handlers. */
export const scriptOf = memoized(({ path, text }: TextFile): Script => {
  if (!isComponentFile(path)) return { code: text, isTypeScript: /\.[cm]?tsx?$/.test(path), handlers: new Map() };

  let isTypeScript = isAstro(path);
  const [front = '', fence = '', frontCode = ''] = (isAstro(path) && FRONT_MATTER.exec(text)) || [];
  const pieces = front ? [{ start: fence.length, code: frontCode }] : [];
  const body = text.slice(front.length).padStart(text.length);
  const markup = body.replace(BLOCK, (block, open: string | undefined, code: string, start: number) => {
    if (open && !OTHER_LANGUAGE.test(open))
      pieces.push({ start: start + open.length, code: block.length > open.length + code.length ? `${code}\n;` : code });
    isTypeScript ||= /\slang\s*=\s*["']?(ts|typescript)/i.test(open ?? '');
    return ' '.repeat(block.length);
  });

  const handlers = new Map<number, Binding>();
  for (const { start, code, ...binding } of pieces.length ? handlersIn(markup) : []) {
    // A handler in the framework's own syntax would spoil the parse of the script after it.
    if (!isWellFormed(`{${code}}`)) continue;
    handlers.set(start, binding);
    pieces.push({ start, code: `{${code}}` });
  }
  const code = pieces
    .sort((a, b) => a.start - b.start)
    .reduce((done, piece) => done.padEnd(piece.start) + piece.code, '');
  return { code: code.padEnd(text.length), isTypeScript, handlers };
});

/** Each has imports of its own, though they are analysed as one. */
export function inlineModulesIn({ path, text }: TextFile): number {
  if (isAstro(path)) return Number(FRONT_MATTER.test(text)) + (text.match(INLINE_SCRIPT)?.length ?? 0);
  const scripts = (isPage(path) && text.match(INLINE_SCRIPT)) || [];
  return scripts.filter((tag) => /\btype\s*=\s*["']?module/i.test(tag)).length;
}

/** `start` is the handler's opening quote or brace. */
export function handlersIn(markup: string): { event: string; start: number; code: string }[] {
  let readUpTo = 0;
  return [...markup.matchAll(HANDLER)].flatMap(({ 0: attribute, 1: named, 2: event = named!, index }) => {
    const start = index + attribute.length;
    const end =
      index < readUpTo
        ? -1
        : markup[start] === '{'
          ? closingBrace(markup, start)
          : markup.indexOf(markup[start]!, start + 1);
    // One that is never closed takes in the rest.
    if (index >= readUpTo) readUpTo = end < 0 ? markup.length : end;
    if (end < 0) return [];
    return [
      {
        event: /\.(enter|esc)/.test(attribute) ? 'submit' : event,
        start,
        code: markup.slice(start + 1, end),
      },
    ];
  });
}

function closingBrace(text: string, open: number): number {
  for (let index = open, depth = 0; index < text.length; index++) {
    depth += text[index] === '{' ? 1 : text[index] === '}' ? -1 : 0;
    if (!depth) return index;
  }
  return -1;
}

function isWellFormed(code: string): boolean {
  return !syntaxErrors(ts.createSourceFile('handler.ts', code, ts.ScriptTarget.Latest)).length;
}

export function syntaxErrors(source: ts.SourceFile): ts.DiagnosticWithLocation[] {
  return (source as unknown as { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}
