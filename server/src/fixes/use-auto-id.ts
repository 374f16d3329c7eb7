import {
  contains,
  isModuleBody,
  loopsAround,
  outerSpan,
  receiverOf,
  soleValue,
  someWithin,
  sourcesOf,
  throughNames,
} from '../facts/navigate';
import type { Call, FileFacts, Term } from '../facts/terms';
import { usesOf } from '../model/document-uses';
import { CLOCK_CALLS } from '../model/known-names';
import type { Model } from '../model/model';
import { allowsOn } from '../model/security';
import { collectionId, hasKnownCollections, mayOverlap } from '../model/trace/paths';
import type { Path, ReadTrace, WriteTrace } from '../model/trace/traces';
import { basename } from '../workspace/paths';
import type { Rewrite } from './attempt';
import { addField } from './code/add-field';
import { partsOfCall } from './code/call-parts';
import type { ChangeSet } from './code/change-set';
import { Dialect } from './code/dialect';
import type { FileEditor } from './code/file-editor';
import { IndexFileEditor } from './code/index-file-editor';
import { quoted } from './code/style';
import { freeName, mentions } from './code/syntax';
import { Refusal, type Advice } from './fix';
import { at, where } from './places';
import { looksAtId, wholeRulesFor } from './security';

/** Gives new documents automatic IDs, and keeps the rising value as a field. */
export function useAutoId(traces: WriteTrace[], model: Model): Rewrite {
  const title = 'Use an automatic ID, and keep this one as a field';
  return { id: 'use-auto-id', title, changesLayout: true, apply: (changes) => replaceId(traces, model, changes) };
}

function replaceId(traces: WriteTrace[], model: Model, changes: ChangeSet): Advice {
  const [trace] = traces as [WriteTrace];
  const { site, path, payload } = trace;
  const collection = collectionId(path);
  if (
    !collection ||
    !hasKnownCollections(path) ||
    model.writeTraces.some((one) => one.site.call === site.call && !traces.includes(one))
  )
    throw new Refusal('This call writes other documents too, or its collection is not known.');
  if (payload.merges || path.hasConverter)
    throw new Refusal(
      'The write merges into its document or goes through a converter, so its ID or its fields matter.',
    );
  checkNothingNeedsId(trace, model);

  const editor = changes.source(site.facts);
  const { reference, args } = partsOfCall(trace);
  const [data] = args;
  const maker = throughNames(reference);
  if (maker.kind !== 'call' || maker.name !== 'doc' || maker.owner !== site.call.owner || !data)
    throw new Refusal('The reference is made elsewhere. Make it in this function first.');
  const id = dropId(maker, editor, new Dialect(editor, trace, changes.layout.packages));
  checkIdIsOnlyHere(id.terms, reference, trace, editor);
  checkIsNotIdempotent(id.terms, site.call);

  const field = freeName(['sequenceId'], (name) => model.files.some(({ file }) => mentions(file.text, name)));
  addField(`${field}: ${id.text}`, data, editor);
  const indexes = new IndexFileEditor(changes, site.facts.file.path, path.database);
  indexes.override(collection, field, []);
  return {
    notes: [
      `New documents get random IDs, and the old value goes into "${field}". Existing documents keep their IDs and lack the field.`,
      `"${field}" is exempt from indexing, since an index on it would be as hot as the IDs were.`,
      'Two writes with the same value now make two documents. Other apps, and the console, no longer see them in order of ID.',
    ],
    steps: [{ text: indexes.deployText() }, { text: 'Deploy the code.' }],
    undo: `Revert the code. To get the old IDs back, copy each document that has "${field}" to that ID, and delete it.`,
  };
}

function checkNothingNeedsId({ site, path, sdk, payload }: WriteTrace, { reads, writeTraces, layout }: Model): void {
  const isHere = (other: Path): boolean =>
    other.segments.some(({ text }) => text === collectionId(path)) &&
    mayOverlap(other.unknown ? other : { ...other, segments: other.segments.slice(0, path.segments.length) }, path);
  const isQueried = (write: WriteTrace): boolean =>
    [write.site.call.args[0], receiverOf(write.site.call)].some(
      (term) => term?.kind === 'member' && term.name === 'ref',
    );
  const writer = writeTraces.find(
    (one) =>
      one.site.call !== site.call &&
      isHere(one.path) &&
      one.path.segments[path.segments.length - 1]?.kind !== 'new' &&
      !isQueried(one),
  );
  if (writer) throw new Refusal(`${at(writer.site)} finds these documents by their IDs.`);
  const storesId = payload.fields.some(({ path: [name] }) => /^_?id$/i.test(name!));
  const byAnyId =
    storesId && [...writeTraces, ...reads.filter(({ query }) => !query)].find((one) => !collectionId(one.path));
  if (byAnyId) throw new Refusal(`The data holds the ID, and ${at(byAnyId.site)} may find the document by it.`);
  for (const read of reads.filter((one) => isHere(one.path))) {
    const need = needOf(read);
    if (need) throw new Refusal(`${at(read.site)} ${need}.`);
  }
  for (const rules of sdk?.side === 'client' ? wholeRulesFor(layout, path) : []) {
    const strict = allowsOn(rules, path, 'create').some(
      (allow) => /\b(keys|size|diff)\s*\(/.test(allow.code) || looksAtId(allow),
    );
    if (strict)
      throw new Refusal(`A rule in ${basename(rules.file.path)} looks at the ID or at which fields there are.`);
  }
}

function needOf(read: ReadTrace): string | undefined {
  const { query, mode } = read;
  if (!query && mode !== 'trigger') return 'looks these documents up by their IDs';
  if (query && (query.isById || query.fields.some((field) => field === '{}' || field === '__name__')))
    return 'may filter or order these documents by their IDs';
  if (mode === 'get' && read.shape === 'other') return 'lists these documents in the order of their IDs';
  const uses = usesOf(read, { throughCallers: true });
  if (
    query &&
    mode !== 'aggregate' &&
    !query.clauses.some((clause) => clause.kind === 'order' && !clause.isOptional) &&
    uses.some(({ kind }) => kind !== 'size' && kind !== 'exists')
  )
    return 'has no orderBy, so it gets these documents in the order of their IDs';
  const usesId = uses.some(
    ({ kind, term }) => kind === 'identity' && term.kind === 'member' && ['id', 'params'].includes(term.name ?? ''),
  );
  const takesParams = ({ facts, term }: { facts: FileFacts; term: Term }): boolean =>
    mentions(facts.file.slice(term.owner), 'params');
  if (usesId || (mode === 'trigger' && read.arrivals?.some(takesParams))) return 'uses the IDs of these documents';
  const passesOnId = uses.some(({ kind, shape }) => kind === 'whole' && shape !== 'data' && shape !== 'records');
  return passesOnId ? 'passes these documents on with their IDs' : undefined;
}

/** Rewrites a `doc(...)` call to make a new ID. Returns the old one as code, and its terms. */
function dropId(maker: Call, editor: FileEditor, dialect: Dialect): { text: string; terms: Term[] } {
  const { file, style } = editor;
  const isFunction = dialect.sdk.style === 'functions';
  const last = maker.args.at(-1)!;
  const written = file.slice(outerSpan(last));
  const [, folder, rest] = /^`(.*)\/([^/]*\$\{.*)`$/s.exec(written) ?? [];
  if (
    dialect.sdk.wrapsReferences ||
    maker.callee.outer ||
    (!folder &&
      someWithin(throughNames(last), (part) => part.kind === 'literal' && String(part.value).includes('/'))) ||
    (folder && folder.split('${').length !== folder.split('}').length)
  )
    throw new Refusal('The ID cannot be told from the rest of its path. Give it an argument of its own first.');

  const path = [
    ...maker.args.slice(0, -1).map((arg) => file.slice(outerSpan(arg))),
    ...(folder ? [folder.includes('${') ? `\`${folder}\`` : quoted(folder, style)] : []),
  ];
  if (isFunction) {
    const list = path.length > 1 ? `${dialect.sdkFunction('collection')}(${path.join(', ')})` : path[0]!;
    editor.replace({ start: outerSpan(maker.args[0]!).start, end: outerSpan(last).end }, list);
  } else if (receiverOf(maker))
    editor.replace({ start: maker.nameSpan.start, end: maker.end }, `${folder ? `collection(${path[0]}).` : ''}doc()`);
  const terms = folder && last.kind === 'operation' ? last.operands.slice(2 * folder.split('${').length - 1) : [last];
  return { text: folder ? `\`${rest}\`` : written, terms };
}

/** An ID or a reference that goes anywhere else can be used to find the document. */
function checkIdIsOnlyHere(id: Term[], reference: Term, { site: { call } }: WriteTrace, { facts }: FileEditor): void {
  const maker = throughNames(reference);
  const names = [...sourcesOf([...id, reference])].filter((term) => term.kind === 'name');
  const own = names.filter(
    (term) =>
      term.variable?.owner === call.owner &&
      soleValue(term.variable)?.kind !== 'parameter' &&
      (term === reference || sourcesOf(id).has(term)),
  );
  const other = own
    .flatMap((term) => term.variable!.references)
    .find((use) => !contains(call, use) && !contains(maker, use) && !names.includes(use));
  const inData = reference.kind === 'name' && reference.variable?.references.find((use) => use !== reference);
  if (other ?? inData)
    throw new Refusal(
      `${where(facts, (other ?? inData) as Term)} uses the ID too, and may look the document up by it.`,
    );
}

/** A second run must come to a new ID: one from the clock, or from a count in memory that this function raises. */
function checkIsNotIdempotent(id: Term[], call: Call): void {
  const loops = loopsAround(call);
  const runsWithWrite = (term: Term): boolean =>
    term.owner === call.owner && loops.every((loop) => loopsAround(term).includes(loop));
  const isFresh = (term: Term): boolean => {
    if (term.kind === 'call') return CLOCK_CALLS.has(term.name ?? '') && !term.args.length && runsWithWrite(term);
    const variable = term.kind === 'name' ? term.variable : undefined;
    return (
      !!variable &&
      isModuleBody(variable.owner) &&
      !isModuleBody(call.owner) &&
      variable.definitions.slice(1).some(runsWithWrite)
    );
  };
  if (![...sourcesOf(id)].some(isFresh))
    throw new Refusal(
      'A second run may come to the same ID and overwrite its document, where an automatic ID would make another.',
    );
}
