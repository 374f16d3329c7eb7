import {
  outsideStrings,
  readsStored,
  withCalledFunctions,
  type Allow,
  type RuleFunction,
} from '../../facts/security-rules';
import { mentions } from '../code/syntax';
import type { Counter } from '../counter/counter';

const CALL = /(?<![.\w])(\w+)\s*\(([^()]*)\)/g;
const MAX_INLINING_DEPTH = 8;
/** Functions that call one another several times would multiply a condition without end. */
const MAX_CONDITION_LENGTH = 4000;

/** A condition on the parent, as one on its shards that holds for the same requests. Undefined if there is none. */
export function carriedCondition(allow: Allow, functions: RuleFunction[], { field }: Counter): string | undefined {
  if (allow.readsIncoming || /\brequest\s*\.\s*(path|method|query)\b/.test(allow.code)) return undefined;
  if (!allow.readsStored) return allow.condition;
  const parent = parentPath(allow);
  if (!parent || mentions(allow.code, field.at(-1)!)) return undefined;

  let condition = allow.condition;
  for (let depth = 0; depth < MAX_INLINING_DEPTH && condition.length < MAX_CONDITION_LENGTH; depth++)
    condition = inlined(condition, functions);
  const carried = outsideStrings(condition, (code) =>
    code.replace(/(?<![.\w])resource(?=\s*\.\s*(data|id)\b)/g, () => `get(${parent})`),
  );
  return readsStored(withCalledFunctions(carried, functions)) ? undefined : carried;
}

/** The path of the document that a statement's block matches, as rules spell it. */
export function parentPath({ database, pattern }: Allow): string | undefined {
  if (!database || pattern.some((part) => part.endsWith('=**}'))) return undefined;
  return ['', 'databases', database, 'documents', ...pattern]
    .map((part) => part.replace(/^\{(\w+)(=\*)?\}$/, '$($1)'))
    .join('/');
}

/** A function that looks at `resource` would see the shard, so its one expression is put in the place of the call. */
function inlined(condition: string, functions: RuleFunction[]): string {
  const bodies: string[] = [];
  const marked = outsideStrings(condition, (code) =>
    code.replace(CALL, (call, name: string, list: string) => {
      const [fn, other] = functions.filter((one) => one.name === name);
      const body = fn && /^return\s(.*?);?$/.exec(fn.body)?.[1];
      const args = list.split(',').map((arg) => arg.trim());
      const isSimple = args.every((arg) => /^[\w.]*$/.test(arg));
      if (!body || other || !isSimple || !readsStored(withCalledFunctions(body, functions))) return call;
      const bound = outsideStrings(body, (text) =>
        text.replace(/(?<![.\w/])\w+/g, (word) => args[fn.parameters.indexOf(word)] ?? word),
      );
      return `\0${bodies.push(bound) - 1}\0`;
    }),
  );
  return marked.replace(/\0(\d+)\0/g, (_, index: string) => `(${bodies[Number(index)]})`);
}
