import { scriptOf } from '../../facts/embedded';
import { isSpread, moduleOf, throughNames } from '../../facts/navigate';
import { mentions } from '../../facts/skim';
import type { Call, FileFacts } from '../../facts/terms';
import type { Layout } from '../../workspace/layout';
import { startsWith } from '../../workspace/lists';
import { cached, memoized } from '../../workspace/memo';
import type { Place, TextFile } from '../../workspace/text';
import { FIRESTORE_TEXT, sdkOfModule } from '../sdk';
import type { QueryTrace } from './collections';

/** What looks like a filter or an ordering, but is in no query that was followed. Its collection is not known. */
export interface StrayClause {
  place: Place;
  /** Undefined if it is not written out. */
  field: string[] | undefined;
}

const CLAUSE_NAMES = new Set(['where', 'orderBy', 'sum', 'average']);
/** `orderBy('at')`, or `orderBy: ['at', 'desc']` in a query that is given as data. */
const WRITTEN_CLAUSE =
  /\b(?:(?:where|orderBy|sum|average)\s*\(|(?:where|orderBy)\s*(:)[\s[]*\[)\s*(['"`])([^'"`\n$]+?)\.?(?:\2|\$\{)/g;

/** A query that is handed to a library, or built far from any read, leaves no trace. This is the net under those. */
export function strayClauses(layout: Layout, files: FileFacts[], queries: QueryTrace[]): StrayClause[] {
  const traced = new Set(queries.flatMap(({ query }) => query.clauses.map(({ site }) => site?.call)));
  const analysed = new Map(files.map((facts) => [facts.file.path, facts]));
  const untraced: StrayClause[] = [];
  for (const path of layout.sources) {
    const facts = analysed.get(path);
    const file = facts ? undefined : layout.files.read(path);
    for (const clause of facts ? clauseCalls(facts) : []) if (!traced.has(clause.call)) untraced.push(clause);
    for (const clause of facts ? clausesOutsideCalls(facts.file) : file ? clausesInText(file) : [])
      untraced.push(clause);
  }
  return [...untraced, ...untracedBuilds(files, queries)];
}

export function isOnField({ field }: StrayClause, path: string[]): boolean {
  return !!field && startsWith(field, path);
}

/** A function that returns a query or its clauses may have been followed from only some of its calls. */
function untracedBuilds(files: FileFacts[], queries: QueryTrace[]): StrayClause[] {
  const built = queries.flatMap(({ query, route }) =>
    query.clauses.filter(
      ({ site, caller }) =>
        caller?.name && caller.name === site!.call.owner.name && !route.hops.some(({ fn }) => fn === site!.call.owner),
    ),
  );
  const followed = new Set(built.map(({ caller }) => caller));
  const builders = new Map<string | undefined, Set<Call>>();
  for (const { site, caller } of built) cached(builders, caller!.name, () => new Set()).add(site!.call);
  const names = [...builders.keys()];
  const candidates = files.filter(({ file }) => names.some((name) => mentions(file, name!)));
  return candidates.flatMap(({ calls, file }) =>
    calls
      .filter((call) => builders.has(call.name) && !followed.has(call))
      .flatMap((call) =>
        [...builders.get(call.name)!].map((clause) => ({
          place: file.place(call.nameSpan),
          field: writtenField(clause),
        })),
      ),
  );
}

function writtenField({ args: [first] }: Call): string[] | undefined {
  const key = first && throughNames(first);
  return key?.kind === 'literal' ? String(key.value).split('.') : undefined;
}

const clauseCalls = memoized(({ calls, file }: FileFacts): (StrayClause & { call: Call })[] =>
  calls.flatMap((call) => {
    const key = CLAUSE_NAMES.has(call.name ?? '') && call.args[0] && throughNames(call.args[0]);
    if (!key || key.kind === 'object' || key.kind === 'function') return [];
    if (key.kind === 'call' && key.name === 'documentId') return [];
    const field = writtenField(call);
    return field || mayBeFirestores(call, file) ? [{ call, field, place: file.place(call.nameSpan) }] : [];
  }),
);

/** Other libraries have `orderBy` and `sum` too. */
function mayBeFirestores({ callee, name, args }: Call, file: TextFile): boolean {
  const source = throughNames(callee);
  const specifier = moduleOf(source);
  if (specifier) return !!sdkOfModule(specifier, 'functions');
  const hasShape = name === 'where' ? args.length === 3 || args.some(isSpread) : name === 'orderBy';
  return source.kind === 'member' && hasShape && FIRESTORE_TEXT.test(file.text);
}

const clausesInText = memoized((file: TextFile): StrayClause[] => matchesIn(file, () => true));

const clausesOutsideCalls = memoized((file: TextFile): StrayClause[] =>
  matchesIn(file, ({ index, 1: colon }) => !!colon || scriptOf(file).code[index] === ' '),
);

function matchesIn(file: TextFile, counts: (match: RegExpExecArray) => boolean): StrayClause[] {
  return [...file.text.matchAll(WRITTEN_CLAUSE)].filter(counts).map(({ index, 3: field }) => ({
    place: file.place({ start: index, end: index }),
    field: field!.split('.'),
  }));
}
