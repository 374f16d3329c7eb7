import { contains, outerSpan } from '../../facts/navigate';
import type { ReadTrace, WriteTrace } from '../../model/trace/traces';
import { partsOfCall } from './call-parts';
import type { Dialect } from './dialect';
import { at, type FileEditor } from './file-editor';
import { commentsIn } from './syntax';
import { Refusal, type TextChange } from '../fix';

/** Makes a direct read or write through a writer. Its arguments are left in place, so other edits can lie in them. */
export function throughWriter(
  trace: ReadTrace | WriteTrace,
  writer: string,
  editor: FileEditor,
  dialect: Dialect,
): TextChange[] {
  const { call } = trace.site;
  const { reference, args } = partsOfCall(trace);
  if (dialect.sdk.wrapsReferences)
    throw new Refusal(`${at(trace.site)} uses a wrapper, whose references a transaction does not take.`);
  const isAdd = trace.kind === 'write' && trace.op === 'add';
  const method = trace.kind === 'read' ? 'get' : isAdd ? 'set' : trace.op;
  const [before, after] = isAdd ? dialect.newDocument() : ['', ''];
  const target = outerSpan(reference);
  const next = args[0] && outerSpan(args[0]);

  const gaps = [
    { start: call.start, end: target.start, text: `${writer}.${method}(${before}` },
    { start: target.end, end: next?.start ?? call.end, text: next ? `${after}, ` : `${after})` },
  ];
  if (gaps.some((gap) => commentsIn(editor.source, gap).length))
    throw new Refusal(`A comment inside the call at ${at(trace.site)} would be lost.`);
  // Arguments on lines of their own stay there.
  const keepsLayout = !isAdd && dialect.sdk.style === 'functions' && contains(call, target);
  return keepsLayout ? [{ start: call.start, end: outerSpan(call.callee).end, text: `${writer}.${method}` }] : gaps;
}

/** A transaction's write is not a promise, so the `await` before it goes. */
export function withoutAwait({ site: { call } }: WriteTrace, { file }: FileEditor): TextChange[] {
  const outer = outerSpan(call);
  const prefix = { start: outer.start, end: call.start };
  return outer.end === call.end && /^await\s+$/.test(file.slice(prefix)) ? [{ ...prefix, text: '' }] : [];
}
