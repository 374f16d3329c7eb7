import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  WatchKind,
} from 'vscode-languageserver';
import { WATCHED_FILES } from '../engine';
import { pathOf } from './documents';
import { inBackground } from './failures';
import type { Rates } from './rates';
import type { Refresher } from './refresher';
import type { Session } from './session';

const SETTINGS_SECTION = 'firebreak';

/** Keeps the engines in step with the client's documents, files, folders and settings. */
export function followClient(session: Session, rates: Rates, refresher: Refresher): void {
  followDocuments(session, rates, refresher);
  session.connection.onInitialized(() => {
    followFolders(session, refresher);
    inBackground(session, followDisk(session, refresher));
    inBackground(session, followSettings(session, rates));
  });
}

export function pathsOf(resources: { uri: string }[]): string[] {
  return resources.flatMap(({ uri }) => pathOf(uri) ?? []);
}

function followDocuments(session: Session, rates: Rates, refresher: Refresher): void {
  const { connection, documents, projects, support } = session;
  connection.onDidOpenTextDocument(({ textDocument }) => {
    const document = documents.open(textDocument);
    if (!document) return;
    // Without a watcher, this is the first news of a file that was created meanwhile.
    if (!support.fileWatching) projects.changedOnDisk(document.file.path);
    projects.edited(document);
    refresher.soon();
  });
  connection.onDidChangeTextDocument((params) => {
    const document = documents.change(params);
    if (!document) return;
    projects.edited(document);
    refresher.afterKeystroke();
  });
  connection.onDidSaveTextDocument(({ textDocument }) => {
    const path = pathOf(textDocument.uri);
    if (path) projects.changedOnDisk(path);
    refresher.soon();
  });
  connection.onDidCloseTextDocument(({ textDocument }) => {
    const document = documents.close(textDocument.uri);
    if (!document) return;
    projects.closed(document);
    rates.closed(document);
    refresher.soon();
  });
}

function followFolders({ connection, projects, support }: Session, refresher: Refresher): void {
  if (!support.folderChanges) return;
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    projects.changeFolders(pathsOf(added), pathsOf(removed));
    refresher.soon();
  });
}

async function followDisk({ connection, projects, support }: Session, refresher: Refresher): Promise<void> {
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const path of pathsOf(changes)) projects.changedOnDisk(path);
    refresher.soon();
  });
  if (!support.fileWatching) return;
  await connection.client.register(DidChangeWatchedFilesNotification.type, {
    watchers: [
      { globPattern: WATCHED_FILES, kind: WatchKind.Change },
      // A folder that is moved or deleted is reported alone, under its own name.
      { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
    ],
  });
}

async function followSettings(session: Session, rates: Rates): Promise<void> {
  const { connection, support } = session;
  const update = async (pushed?: Record<string, unknown> | null): Promise<void> => {
    const section: unknown =
      pushed?.[SETTINGS_SECTION] ??
      (support.settingsRequests ? await connection.workspace.getConfiguration(SETTINGS_SECTION) : undefined);
    if (section) await rates.configure(section);
  };
  connection.onDidChangeConfiguration(({ settings }) => inBackground(session, update(settings)));
  if (support.settingsRegistration) {
    await connection.client.register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION });
  }
  await update();
}
