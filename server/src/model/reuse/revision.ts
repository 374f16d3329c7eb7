import { isDeepStrictEqual } from 'node:util';
import { isModuleBody } from '../../facts/navigate';
import { partitionOf, pieceAt, type Part } from '../../facts/parts';
import type { Definition, FileFacts, Term, Variable } from '../../facts/terms';
import { append } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import { fileTraits } from '../interpret/file-traits';
import type { Module } from '../link/modules';

/** For each part of a module that means what it did, the same part in the module's new version. */
export type Unchanged = ReadonlyMap<Part, Part>;

export function unchangedParts(before: Module, after: Module): Unchanged {
  if (!isDeepStrictEqual(fileTraits(before.facts), fileTraits(after.facts))) return new Map();
  const aligned = align(before, after);
  const unchanged = new Map([...aligned].filter(([a, b]) => signatures(before).get(a) === signatures(after).get(b)));
  const change = (terms: Term[] = []): void => {
    for (const term of terms) unchanged.delete(pieceAt(before.facts, term.start)?.part as Part);
  };

  // The same text means something else once a variable in it is defined, changed or exported in other places.
  const [old, current] = [sharedVariables(before.facts), sharedVariables(after.facts)];
  for (const [name, variables] of old) {
    const places = placesOf(variables, before.facts).map((one) => (typeof one === 'object' ? aligned.get(one) : one));
    const now = placesOf(current.get(name) ?? [], after.facts);
    if (places.length === now.length && places.every((one, index) => one && one === now[index])) continue;
    for (const { references, definitions } of variables) change([...references, ...definitions]);
  }
  for (const name of current.keys()) if (!old.has(name)) change(before.facts.globals.get(name));
  return unchanged;
}

/** Pairs the statements that are the same apart from their functions, in order, and then those functions. */
function align(before: Module, after: Module): Map<Part, Part> {
  const { statements } = partitionOf(after.facts);
  const candidates = new Map<string, number[]>();
  statements.forEach((statement, index) => append(candidates, signatures(after).get(statement)!, index));
  const aligned = new Map<Part, Part>();
  let last = -1;
  for (const statement of partitionOf(before.facts).statements) {
    const index = candidates.get(signatures(before).get(statement)!)?.find((one) => one > last);
    if (index === undefined) continue;
    const same = statements[(last = index)]!;
    aligned.set(statement, same);
    statement.functions.forEach((fn, position) => aligned.set(fn, same.functions[position]!));
  }
  return aligned;
}

/** A part's text, what is marked in it, and for a class the members that its methods make. */
const signatures = memoized(({ facts, reach }: Module): Map<Part, string> => {
  const notes = new Map<object | undefined, string[]>();
  const note = ({ start, kind }: Term, text: string): void => {
    const piece = pieceAt(facts, start);
    append(notes, piece, `${start - (piece?.start ?? 0)}${kind}${text}`);
  };
  for (const term of reach.writes.keys()) note(term, 'w');
  for (const term of reach.handles.keys()) note(term, 'h');
  for (const owner of facts.classes) note(owner, [...owner.members.keys()].join());

  const signed = new Map<Part, string>();
  for (const piece of partitionOf(facts).pieces) {
    const own = `${facts.file.slice(piece)}\0${notes.get(piece)?.sort().join() ?? ''}\0`;
    signed.set(piece.part, (signed.get(piece.part) ?? '') + own);
  }
  return signed;
});

/** The variables that more than one part can use, by name. */
function sharedVariables(facts: FileFacts): Map<string, Variable[]> {
  const shared = new Map<string, Variable[]>();
  const topLevel = facts.variables.filter((variable) => isModuleBody(variable.owner));
  for (const variable of new Set([...topLevel, ...facts.exports.values(), ...facts.shared.values()]))
    append(shared, variable.name, variable);
  for (const { name: owner, members } of facts.classes) {
    for (const [name, variable] of members) append(shared, `${owner}.${name}`, variable);
  }
  return shared;
}

/** The parts that give variables their values or other names, and the names that they are exported by. */
function placesOf(variables: Variable[], facts: FileFacts): (Part | string | undefined)[] {
  return variables.flatMap(({ definitions, mutations, references, exportedAs = [], isShared }) => {
    const aliases = references.filter(({ parent, owner }) => parent?.kind === 'definition' && isModuleBody(owner));
    const parts = [...definitions, ...mutations, ...aliases].map((term) => pieceAt(facts, term.start)?.part);
    const aliasNames = aliases.flatMap(({ parent }) => (parent as Definition).variable?.exportedAs ?? []);
    return [...parts, ...exportedAs, ...aliasNames, `${isShared}`];
  });
}
