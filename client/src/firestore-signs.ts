import { Disposable, FileType, workspace, type TextDocument, type Uri } from 'vscode';
import { SOURCE_EXTENSIONS } from '../../server/src/workspace/source-extensions';

const MANIFESTS = ['package.json', 'firebase.json', 'firebreak.json', 'firestore.indexes.json', 'firestore.rules'];
const UNSEARCHED_FOLDERS = ['node_modules', '.git', '.next', '.nuxt', '.svelte-kit', 'dist', 'coverage'];
/** Bounds what an unrelated project pays at start-up. Open and changed files are always looked at. */
const START_UP_FILE_LIMIT = 2000;
const SEARCH_DELAY_MS = 500;

/** Calls back once, at the first sign of Firestore in an open document or on disk. */
export function whenFirestoreAppears(callback: () => void): Disposable {
  let waiting = true;
  let searchTimer: NodeJS.Timeout | undefined;
  const wakeIf = (found: boolean): void => {
    if (!found || !waiting) return;
    subscription.dispose();
    callback();
  };
  const searchSoon = (delay = SEARCH_DELAY_MS): void => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => void (waiting && findFirestore(START_UP_FILE_LIMIT).then(wakeIf)), delay);
  };
  const checkOnDisk = async (uri: Uri): Promise<void> => {
    if (isSearched(uri)) wakeIf(await fileShowsFirestore(uri));
  };
  const checkCreated = async (uri: Uri): Promise<void> => {
    // A folder that is moved in is reported alone, without its files.
    if (isSearched(uri) && (await isFolder(uri))) searchSoon();
    else await checkOnDisk(uri);
  };

  const watcher = workspace.createFileSystemWatcher('**/*', false, false, true);
  const subscription = Disposable.from(
    watcher,
    watcher.onDidCreate(checkCreated),
    watcher.onDidChange(checkOnDisk),
    workspace.onDidOpenTextDocument((document) => wakeIf(documentShowsFirestore(document))),
    workspace.onDidChangeTextDocument(({ document }) => wakeIf(documentShowsFirestore(document))),
    workspace.onDidChangeWorkspaceFolders(() => searchSoon()),
    new Disposable(() => (waiting = false)),
  );
  searchSoon(0);
  return subscription;
}

/** Looks at open documents, then manifests, then source: an open file may only call a helper that uses Firestore. */
export async function findFirestore(fileLimit?: number): Promise<boolean> {
  if (workspace.textDocuments.some(documentShowsFirestore)) return true;
  const exclude = `**/{${UNSEARCHED_FOLDERS.join()}}/**`;
  for (const include of [`**/{${MANIFESTS.join()}}`, `**/*.{${SOURCE_EXTENSIONS.join()}}`]) {
    for (const uri of await workspace.findFiles(include, exclude, fileLimit)) {
      if (await fileShowsFirestore(uri)) return true;
    }
  }
  return false;
}

function documentShowsFirestore(document: TextDocument): boolean {
  return !!signIn(document.uri)?.test(document.getText());
}

async function fileShowsFirestore(uri: Uri): Promise<boolean> {
  const sign = signIn(uri);
  if (!sign) return false;
  return workspace.fs.readFile(uri).then(
    (bytes) => sign.test(new TextDecoder().decode(bytes)),
    () => false,
  );
}

/** What this kind of file would have to hold, or undefined if it cannot be a sign. */
function signIn({ scheme, path }: Uri): RegExp | undefined {
  if (scheme !== 'file') return undefined;
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (name === 'package.json') return /firebase|firestore/;
  if (MANIFESTS.includes(name)) return name === 'firebase.json' ? /firestore/ : /\S/;
  return SOURCE_EXTENSIONS.some((extension) => name.endsWith(`.${extension}`)) ? /firestore/i : undefined;
}

function isSearched(uri: Uri): boolean {
  const segments = workspace.asRelativePath(uri, false).split('/');
  return !segments.some((segment) => UNSEARCHED_FOLDERS.includes(segment));
}

async function isFolder(uri: Uri): Promise<boolean> {
  return workspace.fs.stat(uri).then(
    ({ type }) => type === FileType.Directory,
    () => false,
  );
}
