import type { Layout } from '../../workspace/layout';
import { dirname, isWithin, join } from '../../workspace/paths';

/** The firebase.json that deploys a file: the nearest above it, else any, else where a new one would go. */
export function firebaseConfigFor({ firebase, root }: Layout, file: string): string {
  const above = firebase.configFiles.filter((path) => isWithin(dirname(path), file));
  return above.toSorted((a, b) => b.length - a.length)[0] ?? firebase.configFiles[0] ?? join(root, 'firebase.json');
}
