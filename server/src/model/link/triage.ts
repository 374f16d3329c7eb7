// What a file's text says about whether to parse it.
import { mayHaveDirective } from '../../facts/directives';
import { scriptOf } from '../../facts/embedded';
import { factsOf } from '../../facts/file-facts';
import { isComponentFile, reasonToSkip } from '../../workspace/file-kinds';
import { describeFault } from '../../workspace/listing';
import { memoized } from '../../workspace/memo';
import type { TextFile } from '../../workspace/text';
import { FIREBASE_TEXT, FIRESTORE_TEXT } from '../sdk';
import { mayHoldSeed } from './seeds';

interface Triage {
  looksLikeFirestore: boolean;
  /** `.collection()` is Firestore's only in a workspace where some file also names it. */
  namesFirebase: boolean;
  /** It is parsed for its own sake, and not only if another leads to it. */
  isSeed: boolean;
}

export const triage = memoized((file: TextFile): Triage => {
  const { text } = file;
  // Text in an encoding that was misread would hide its mentions.
  const plain = text.includes('\0') ? text.replaceAll('\0', '') : text;
  const looksLikeFirestore = FIRESTORE_TEXT.test(plain);
  return {
    looksLikeFirestore,
    namesFirebase: looksLikeFirestore && FIREBASE_TEXT.test(plain),
    isSeed: mayHaveDirective(text) || (looksLikeFirestore && (plain !== text || mayHoldSeed(scriptOf(file).code))),
  };
});

export const reasonNotToLoad = memoized((file: TextFile): string | undefined => {
  try {
    const code = isComponentFile(file.path) ? scriptOf(file).code.replace(/ {80,}/g, '\n') : file.text;
    return reasonToSkip(file.path, code) ?? void factsOf(file);
  } catch (error) {
    return describeFault(error);
  }
});
