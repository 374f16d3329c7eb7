import { basename } from './paths';
import { SOURCE_EXTENSIONS } from './source-extensions';

const SOURCE = new RegExp(`\\.(${SOURCE_EXTENSIONS.join('|')})$`);
const DECLARATIONS = /\.d\.[cm]?ts$/;
const PROJECT_FILE = /\.(jsonc?|rules)$|^\.(gitignore|firebaserc)$/;

const TEST_FILE = /(^|[._-])(tests?|spec|e2e|mocks?)\.\w+$|\.(stories|cy)\.\w+$/i;
const TEST_FOLDER = /^(__\w+__|tests?|specs?|e2e|cypress|mocks?)$|[-_](e2e|tests)$/i;
const FOREIGN_FOLDER = /^(node_modules|bower_components|vendor|third[-_]party|\.[^.].*)$/;

// Generated code has lines far longer than anything typed; one data URI in a typed file does not lift the mean.
const MINIFIED_MEAN_LINE = 300;
const BUNDLER_MARK = /\b__webpack_require__\b|\bwebpackJsonp\b|[."]webpackChunk(?!Name)|\b__commonJS\(/;

const MAX_SOURCE_LENGTH = 2_000_000;
export const WATCHED_FILES = `**/{*.{${SOURCE_EXTENSIONS.join(',')},json,jsonc,rules},.gitignore,.firebaserc}`;

export function isSource(path: string): boolean {
  return SOURCE.test(path) && !DECLARATIONS.test(path);
}

/** Markup with scripts in it. */
export function isComponentFile(path: string): boolean {
  return /\.(vue|svelte|astro|html?)$/.test(path);
}

/** Its front matter runs on the server, for each view of the page. */
export function isAstro(path: string): boolean {
  return path.endsWith('.astro');
}

export function isPage(path: string): boolean {
  return /\.html?$/.test(path);
}

export function isProjectFile(path: string): boolean {
  return PROJECT_FILE.test(basename(path));
}

export function isTestFile(name: string): boolean {
  return TEST_FILE.test(name);
}

/** Tests, other people's code, and the hidden folders that tools keep their output in. */
export function isLeftOutFolder(name: string): boolean {
  return TEST_FOLDER.test(name) || FOREIGN_FOLDER.test(name);
}

/** Why a source file is not worth parsing, if it is not. */
export function reasonToSkip(path: string, text: string): string | undefined {
  if (text.length > MAX_SOURCE_LENGTH) return `It is longer than ${MAX_SOURCE_LENGTH.toLocaleString('en')} characters.`;
  if (text.includes('\0')) return 'It is not text in UTF-8, or in UTF-16 with a byte-order mark.';
  const isMinified = /[.-]min\.\w+$/.test(path) || (text.length > 2000 && hasLongLines(text));
  return isMinified || BUNDLER_MARK.test(text) ? 'It is minified or bundled.' : undefined;
}

function hasLongLines(text: string): boolean {
  const hasFewLines = (code: string): boolean => {
    const breaks = /[\r\n]+/g;
    let lines = 1;
    while (lines * MINIFIED_MEAN_LINE < code.length && breaks.test(code)) lines++;
    return lines * MINIFIED_MEAN_LINE < code.length;
  };
  return hasFewLines(text) && hasFewLines(text.replace(/[\w+/=]{200,}/g, ''));
}
