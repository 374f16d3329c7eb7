import { contains, outerSpan } from '../../facts/navigate';
import type { ReadTrace, WriteTrace } from '../../model/trace/traces';
import { at } from '../places';
import { partsOfCall } from './call-parts';
import type { Dialect } from './dialect';
import type { FileEditor } from './file-editor';
import { indentAt, joinedChain } from './style';
import { commentsIn, operandText } from './syntax';
import { Refusal } from '../fix';

/** Makes a direct read or write through a writer. Its data is left in place, so other edits can lie in it. */
export function sendThrough(writer: string, trace: ReadTrace | WriteTrace, editor: FileEditor, dialect: Dialect): void {
  const { file, source } = editor;
  const { site } = trace;
  const { call } = site;
  const { reference, args } = partsOfCall(trace);
  if (dialect.sdk.wrapsReferences)
    throw new Refusal(`${at(site)} uses a wrapper, whose references a transaction does not take.`);
  const isAdd = trace.kind === 'write' && trace.op === 'add';
  const method = `${writer}.${trace.kind === 'read' ? 'get' : isAdd ? 'set' : trace.op}`;
  if (!isAdd && dialect.sdk.style === 'functions') return editor.replace(outerSpan(call.callee), method);

  const data = args[0] && outerSpan(args[0]);
  const head = { start: call.start, end: data?.start ?? call.end };
  if (commentsIn(source, head).some((comment) => !contains(reference, comment)))
    throw new Refusal(`A comment inside the call at ${at(site)} would be lost.`);
  const written = joinedChain(operandText(file, reference));
  editor.replace(head, `${method}(${isAdd ? dialect.newDocument(written) : written}${data ? ', ' : ')'}`);
  if (data)
    editor.reindentLines({ start: data.start, end: call.end }, indentAt(file, data.start), indentAt(file, call.start));
}

/** A transaction's write is not a promise, so the `await` or `return` before it goes. */
export function dropWaiting({ site: { call } }: WriteTrace, editor: FileEditor): void {
  const prefix = { start: call.parent!.start, end: call.start };
  if (/^(return\s+)?(await\s+)?$/.test(editor.file.slice(prefix))) editor.replace(prefix, '');
}
