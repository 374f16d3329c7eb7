import { mayExport, mentions, namesImported, starExportsOf } from '../../facts/skim';
import { WHOLE_EXPORT } from '../../facts/terms';
import type { TextFile } from '../../workspace/text';
import { Mark, type Marks } from './marks';

/** Whether a file may use what is marked in a module that it imports. If not, it need not be parsed. */
export function mayUse(file: TextFile, specifier: string, exporter: Marks): boolean {
  const imported = namesImported(file, specifier);
  for (const [name, bits] of exporter.exports) {
    if (name === WHOLE_EXPORT) return true;
    if (!(imported?.has(name) ?? (name === 'default' || mentions(file, name)))) continue;
    const isClass = bits === Mark.holds && exporter.facts.exports.get(name)?.definitions[0]?.value.kind === 'class';
    if (!isClass || !imported || name === 'default' || imported.has('as') || mayUseClass(file, name, exporter))
      return true;
  }
  return starExportsOf(file).includes(specifier);
}

/** Most files that are handed a service call none of the methods that lead to Firestore. */
function mayUseClass(file: TextFile, name: string, { members }: Marks): boolean {
  for (const member of members.keys()) if (mentions(file, member)) return true;
  const word = name.replaceAll('$', '\\$');
  const isMadeOrPassedOn = new RegExp(`(?:new|extends|default|return|=>?)\\s*${word}(?!\\w)|${word}\\s*\\.`);
  return mayExport(file, name) || isMadeOrPassedOn.test(file.text);
}
