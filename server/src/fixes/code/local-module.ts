import type { Layout } from '../../workspace/layout';
import { dirname, extname, relative } from '../../workspace/paths';
import type { FileEditor } from './file-editor';

/** The extension for a new module that a file is to import. */
export function extensionLike({ file, style }: FileEditor): string {
  return /^\.[cm]/.test(extname(file.path)) ? extname(file.path) : style.isTyped ? '.ts' : '.js';
}

/** Node's own ES modules, and browsers, need the extension; a file's other imports show whether it is wanted. */
export function specifierOf(path: string, { file, facts, style }: FileEditor, layout: Layout): string {
  const local = facts.modules.map((module) => module.specifier).filter((specifier) => specifier.startsWith('.'));
  const written = local.map((specifier) => /\.[cm]?[jt]s$/.exec(specifier)?.[0]).find(Boolean);
  const isNative =
    style.modules === 'esm' &&
    (!!layout.packages.around(file.path)[0]?.isModule ||
      facts.modules.some((module) => module.specifier.startsWith('https:')));
  const needsExtension =
    !!written || /\.[cm].s$/.test(path) || (isNative && !local.some((specifier) => !/\.\w+$/.test(specifier)));
  const withExtension = written?.endsWith('ts') ? path : path.replace(/ts$/, 'js');
  const target = needsExtension ? withExtension : path.replace(/\.\w+$/, '');
  return relative(dirname(file.path), target).replace(/^(?!\.\.\/)/, './');
}
