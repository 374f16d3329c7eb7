import * as ts from 'typescript';
import {
  contains,
  enclosuresOf,
  isModuleBody,
  isSeenOutside,
  loopsAround,
  receiverOf,
  someWithin,
  stepsWithin,
} from '../../facts/navigate';
import type { Call, FunctionTerm, Step, Term, Variable } from '../../facts/terms';
import type { ReadTrace, WriteTrace } from '../../model/trace/traces';
import type { Span } from '../../workspace/text';
import type { FileEditor } from '../code/file-editor';
import { hasMarkup, mentions, spanOf, statementAt } from '../code/syntax';
import { Refusal } from '../fix';
import { where } from '../places';

/** Calls that change nothing outside the values they are made on, and so can run again on a retry. */
export const HARMLESS_CALLS = new Set(
  `data get exists map filter find findIndex some every reduce forEach includes indexOf concat slice splice push unshift
  pop shift sort reverse join keys values entries fromEntries from isArray assign has min max round floor ceil abs toFixed
  toString toISOString toDate toMillis getTime trim toLowerCase toUpperCase Number String Boolean parseInt parseFloat Date
  now Error Set Map serverTimestamp increment arrayUnion arrayRemove deleteField doc collection`.split(/\s+/),
);

const PICKING_OPERATORS = new Set(['??', '||', '&&', '?:']);
const CHANGING_CALLS = /^(sort|reverse|push|pop|shift|unshift|splice)$/;

/** The statements that go into the callback, and the constants among them that later code needs. */
export interface Range extends Span {
  results: string[];
}

/** Whole statements of one block, with a variable just above that they assign and a `return` just below that needs them. */
export function rangeOf(read: ReadTrace, write: WriteTrace, editor: FileEditor): Range {
  const { source, facts, file } = editor;
  const first = statementAt(source, read.site.call);
  const siblings = [...(first.parent as ts.Block).statements];
  const last = siblings.find((one) => contains(spanOf(one), write.site.call));
  if (!last || last.end < first.end || loopsAround(write.site.call).length > loopsAround(read.site.call).length)
    throw new Refusal('The read and the write are not in one block.');

  const usesOutside = (range: Span, variable: Variable): Term[] =>
    isSeenOutside(variable) || (hasMarkup(file) && isModuleBody(variable.owner))
      ? variable.definitions
      : [...variable.references, ...variable.definitions].filter((use) => !contains(range, use));
  const leaksFrom = (range: Span): Variable[] =>
    facts.variables.filter(
      (variable) =>
        variable.definitions[0] && contains(range, variable.definitions[0]) && usesOutside(range, variable).length,
    );
  const core = { start: first.getStart(), end: last.end };
  const above = siblings[siblings.indexOf(first) - 1];
  const isAssigned = ({ definitions: [declared, next] }: Variable): boolean =>
    !!above && !!next && contains(spanOf(above), declared!) && contains(core, next);
  const range = facts.variables.some(isAssigned) ? { ...core, start: above!.getStart() } : core;
  const next = siblings[siblings.indexOf(last) + 1];
  const longer = next && ts.isReturnStatement(next) ? { ...range, end: next.end } : range;
  const holds = (form: Step['form']): boolean =>
    stepsWithin(write.site.call.owner).some((step) => step.form === form && contains(range, step));
  const returnsEarly = holds('return');
  const leaks = leaksFrom(range);
  if (!leaks.length || !leaksFrom(longer).length)
    return { ...(leaks.length || returnsEarly ? longer : range), results: [] };

  const canBeResult = ({ owner, definitions: [definition] }: Variable): boolean => {
    const statement = statementAt(source, definition!);
    const isConstant = ts.isVariableStatement(statement) && !!(statement.declarationList.flags & ts.NodeFlags.Const);
    // What a test before a `throw` has shown of a result's properties, the compiler would forget.
    return isConstant && !returnsEarly && !isModuleBody(owner) && !(editor.style.isTyped && holds('throw'));
  };
  const stuck = leaks.find((variable) => !canBeResult(variable));
  if (stuck)
    throw new Refusal(
      `${where(facts, usesOutside(range, stuck)[0]!)} uses a value from between the read and the write, which would be inside the transaction.`,
    );
  return { ...range, results: leaks.map(({ name }) => name) };
}

export function checkCanRunAgain(range: Span, owner: FunctionTerm, own: Call[], { facts }: FileEditor): void {
  const isFromOutside = ({ definitions }: Variable): boolean =>
    !definitions[0] || !contains(range, definitions[0]) || definitions.some(({ value }) => isOutside(value));
  const seen = new Set<Term>();
  const isOutside = (term: Term | undefined): boolean => {
    if (term?.kind === 'member') return isOutside(term.object);
    if (term?.kind === 'operation') return PICKING_OPERATORS.has(term.operator) && term.operands.some(isOutside);
    if (term?.kind !== 'name') return term?.kind === 'this';
    if (!term.variable) return true;
    if (seen.has(term)) return false;
    seen.add(term);
    const isOut = isFromOutside(term.variable);
    seen.delete(term);
    return isOut;
  };
  const acts = (call: Call): boolean =>
    !own.includes(call) &&
    (!!call.awaited ||
      !HARMLESS_CALLS.has(call.name ?? '') ||
      (CHANGING_CALLS.test(call.name!) && isOutside(receiverOf(call))));
  const changed = facts.variables.flatMap((variable) => {
    const { definitions, mutations } = variable;
    if (!definitions[0] || !contains(range, definitions[0])) return [...definitions, ...mutations];
    return isFromOutside(variable) ? mutations : [];
  });
  const steps = stepsWithin(owner).filter((step) => contains(range, step));
  const endsInside = (jump: Step): boolean =>
    steps.some((one) => ['loop', 'switch'].includes(one.form) && contains(one, jump));
  const jump = steps.find((step) => step.form === 'jump' && !endsInside(step));
  if (jump) throw new Refusal(`${where(facts, jump)} leaves a loop or a pass of it, which a callback cannot do.`);
  const found = [...facts.calls.filter(acts), ...changed].find((one) => contains(range, one));
  if (found)
    throw new Refusal(
      `${where(facts, found)} does other work between the read and the write, which a retry would repeat.`,
    );
}

/** TypeScript forgets inside a callback what a test has shown of a property or of a variable that is assigned again. */
export function checkTypesSurvive(range: Span, read: Call, { file, style, facts }: FileEditor): void {
  const text = file.slice(range);
  const isNarrowed = (term: Term): boolean =>
    term.kind === 'member'
      ? term.parent?.kind !== 'call' && term.parent?.kind !== 'member' && text.includes(file.slice(term))
      : term.kind === 'name' && (term.variable?.definitions.length ?? 0) > 1 && mentions(text, term.name);
  const tests = enclosuresOf(read).flatMap((one) => (one.kind === 'branch' && one.decision.test) || []);
  const test = style.isTyped ? tests.find((one) => someWithin(one, isNarrowed)) : undefined;
  if (test)
    throw new Refusal(
      `Inside a callback, the compiler would forget the test at ${where(facts, test)}. Put that value in a constant first.`,
    );
}
