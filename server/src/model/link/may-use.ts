import { mayExport, membersAccessed, mentions, namesImported, starExportsOf } from '../../facts/skim';
import { WHOLE_EXPORT } from '../../facts/terms';
import { memoized } from '../../workspace/memo';
import type { TextFile } from '../../workspace/text';
import type { Offer } from './marking';

const VALUE_FOLLOWS = /(?:new|extends[\s\w.(]*|default|return|=>?)\s*$/;

const answersFor = memoized<Offer, Map<string, { file: TextFile; specifier: string; isUsed: boolean }>>(
  () => new Map(),
);

/** Whether a file may use what is marked in a module that it imports. If not, it need not be parsed. */
export function mayUse(file: TextFile, specifier: string, offer: Offer): boolean {
  const answers = answersFor(offer);
  const known = answers.get(file.path);
  if (known?.file === file && known.specifier === specifier) return known.isUsed;
  const isUsed = isNamedIn(file, specifier, offer);
  answers.set(file.path, { file, specifier, isUsed });
  return isUsed;
}

function isNamedIn(file: TextFile, specifier: string, offer: Offer): boolean {
  const imported = namesImported(file, specifier);
  for (const name of offer.exports.keys()) {
    if (name === WHOLE_EXPORT) return true;
    if (!(imported?.has(name) ?? (name === 'default' || mentions(file, name)))) continue;
    const keepsItsName = imported && name !== 'default' && !imported.has('as');
    if (!keepsItsName || !offer.classes.includes(name) || mayUseClass(file, name, offer)) return true;
  }
  return starExportsOf(file).includes(specifier);
}

/** Most files that are handed a service call none of the methods that lead to Firestore. */
function mayUseClass(file: TextFile, name: string, { members }: Offer): boolean {
  const accessed = membersAccessed(file);
  for (const member of members.keys()) if (accessed.has(member)) return true;
  return mayExport(file, name) || isMadeOrPassedOn(file.text, name);
}

function isMadeOrPassedOn(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (text[at + name.length] === '.' || VALUE_FOLLOWS.test(text.slice(Math.max(0, at - 40), at))) return true;
  }
  return false;
}
