import { throughNames } from '../../facts/navigate';
import type { Call, FileFacts } from '../../facts/terms';
import type { Layout } from '../../workspace/layout';
import { memoized } from '../../workspace/memo';
import type { Place, TextFile } from '../../workspace/text';
import { FIRESTORE_TEXT, sdkOfModule } from '../sdk';
import { startsWith, type QueryTrace } from './collections';

/** What looks like a filter or an ordering, but is in no query that was followed. Its collection is not known. */
export interface StrayClause {
  place: Place;
  /** Undefined if it is not written out. */
  field: string[] | undefined;
}

const CLAUSE_NAMES = new Set(['where', 'orderBy', 'sum', 'average']);
const WRITTEN_CLAUSE = /\b(?:where|orderBy|sum|average)\s*\(\s*(['"`])([^'"`\n$]+?)\.?(?:\1|\$\{)/g;

/** A query that is handed to a library, or built far from any read, leaves no trace. This is the net under those. */
export function strayClauses(layout: Layout, files: FileFacts[], queries: QueryTrace[]): StrayClause[] {
  const traced = new Set(queries.flatMap(({ query }) => query.clauses.map(({ site }) => site?.call)));
  const analysed = new Map(files.map((facts) => [facts.file.path, facts]));
  return layout.sources.flatMap((path) => {
    const facts = analysed.get(path);
    if (facts) return clauseCalls(facts).flatMap(({ call, ...clause }) => (traced.has(call) ? [] : [clause]));
    const file = layout.files.read(path);
    return file ? clausesInText(file) : [];
  });
}

export function isOnField({ field }: StrayClause, path: string[]): boolean {
  return !!field && startsWith(field, path);
}

const clauseCalls = memoized(({ calls, file }: FileFacts): (StrayClause & { call: Call })[] =>
  calls.flatMap((call) => {
    const key = CLAUSE_NAMES.has(call.name ?? '') && call.args[0] && throughNames(call.args[0]);
    if (!key || key.kind === 'object' || key.kind === 'function' || key.kind === 'call') return [];
    const field = key.kind === 'literal' ? String(key.value).split('.') : undefined;
    return field || mayBeFirestores(call, file) ? [{ call, field, place: file.place(call.nameSpan) }] : [];
  }),
);

/** Other libraries have `orderBy` and `sum` too. */
function mayBeFirestores({ callee, name, args }: Call, file: TextFile): boolean {
  const source = throughNames(callee);
  const holder = source.kind === 'member' ? throughNames(source.object) : undefined;
  if (holder?.kind === 'module') return !!sdkOfModule(holder.specifier, 'functions');
  const hasShape = name === 'where' ? args.length === 3 : name === 'orderBy';
  return !!holder && hasShape && FIRESTORE_TEXT.test(file.text);
}

const clausesInText = memoized((file: TextFile): StrayClause[] =>
  [...file.text.matchAll(WRITTEN_CLAUSE)].map(({ index, 2: field }) => ({
    place: file.place({ start: index, end: index }),
    field: field!.split('.'),
  })),
);
