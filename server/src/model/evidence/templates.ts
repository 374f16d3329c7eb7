import { indexedBy } from '../../workspace/lists';
import { cached } from '../../workspace/memo';
import { pathKey, pathText, templateShape } from '../trace/paths';
import type { Path } from '../trace/traces';
import type { LoggedDocument } from './audit-log';

/** Stands for many documents, and holds no name that the code does not. */
export interface Template {
  path: string;
  database: string | undefined;
  isInCode: boolean;
}

interface Pattern extends Template {
  /** For each segment, the constant parts around its variables. */
  segments: string[][];
}

/** Gives each logged document the most specific of the code's paths that fits it, or else one made from its collections. */
export function templateMatcher(paths: Path[]): (document: LoggedDocument) => Template {
  const distinct = new Map(paths.toReversed().map((path) => [pathKey(path), path]));
  const patterns = [...distinct.values()].flatMap(patternOf).sort((a, b) => weightOf(b) - weightOf(a));
  const byDepth = indexedBy(patterns, (pattern) => pattern.segments.length);
  const collections = new Set(patterns.flatMap(({ path }) => path.split('/').filter((_, index) => index % 2 === 0)));
  const others = new Map<string, Template>();

  return ({ database, segments }) => {
    const known = byDepth
      .get(segments.length)
      ?.find((one) => one.database === database && one.segments.every((parts, index) => fits(parts, segments[index]!)));
    if (known) return known;
    const path = segments
      .map((name, index) => (index % 2 ? '{id}' : collections.has(name) || isWords(name) ? name : '{collection}'))
      .join('/');
    return cached(others, `${database}:${path}`, () => ({ path, database, isInCode: false }));
  };
}

/** A path with nothing constant in its collections' names would claim every document. */
function patternOf(path: Path): Pattern[] {
  const text = pathText(path);
  const segments =
    text === undefined
      ? []
      : templateShape(text)
          .split('/')
          .map((segment) => segment.split('{}'));
  const isNamed = segments.some((parts, index) => index % 2 === 0 && parts.some(Boolean));
  return isNamed ? [{ path: text!, database: path.database, isInCode: true, segments }] : [];
}

function weightOf({ segments }: Pattern): number {
  return segments.filter((parts) => parts.length === 1).length * 1000 + segments.flat().join('').length;
}

function fits(parts: string[], name: string): boolean {
  if (parts.length === 1) return name === parts[0];
  if (!name.startsWith(parts[0]!)) return false;
  let offset = parts[0]!.length;
  for (const part of parts.slice(1, -1)) {
    const found = name.indexOf(part, offset);
    if (found < 0) return false;
    offset = found + part.length;
  }
  return name.slice(offset).endsWith(parts.at(-1)!);
}

/** Some apps name collections after users or addresses. Only what reads like `pageViews` or `audit_log_v2` is kept. */
function isWords(name: string): boolean {
  const words = name
    .replace(/[vV]\d$/, '')
    .split(/[_-]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .filter(Boolean);
  const isWord = (word: string): boolean => /^(\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]{2,16}|\p{Lu}{2,12})$/u.test(word);
  return words.length > 0 && words.length <= 4 && words.every(isWord);
}
