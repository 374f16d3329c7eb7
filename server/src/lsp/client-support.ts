import type { InitializeParams } from 'vscode-languageserver';
import type { InitializationOptions } from './messages';

/** The optional parts of the protocol that the client declared. */
export interface ClientSupport {
  pages: boolean;
  folderChanges: boolean;
  fileWatching: boolean;
  settingsRequests: boolean;
  settingsRegistration: boolean;
  lensRefresh: boolean;
  hintRefresh: boolean;
  markdownHover: boolean;
  disabledActions: boolean;
  lazyEdits: boolean;
  applyEdit: boolean;
  versionedEdits: boolean;
  createFiles: boolean;
  annotatedEdits: boolean;
  showDocument: boolean;
}

export function clientSupport(params: InitializeParams): ClientSupport {
  const { workspace, textDocument, window } = params.capabilities;
  const options = params.initializationOptions as InitializationOptions | null | undefined;
  const edit = workspace?.workspaceEdit;
  const action = textDocument?.codeAction;
  // Either capability implies the `documentChanges` form, and Neovim declares only the second.
  const versionedEdits = !!(edit?.documentChanges || edit?.resourceOperations?.length);
  return {
    pages: !!options?.pages,
    folderChanges: !!workspace?.workspaceFolders,
    fileWatching: !!workspace?.didChangeWatchedFiles?.dynamicRegistration,
    settingsRequests: !!workspace?.configuration,
    settingsRegistration: !!workspace?.didChangeConfiguration?.dynamicRegistration,
    lensRefresh: !!workspace?.codeLens?.refreshSupport,
    hintRefresh: !!workspace?.inlayHint?.refreshSupport,
    markdownHover: !!textDocument?.hover?.contentFormat?.includes('markdown'),
    disabledActions: !!action?.disabledSupport,
    lazyEdits: !!action?.resolveSupport?.properties.includes('edit'),
    applyEdit: !!workspace?.applyEdit,
    versionedEdits,
    createFiles: !!edit?.resourceOperations?.includes('create'),
    annotatedEdits: versionedEdits && !!edit?.changeAnnotationSupport,
    showDocument: !!window?.showDocument?.support,
  };
}
