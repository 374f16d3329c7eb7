import { ProgressLocation, SnippetString, Uri, window, workspace, WorkspaceEdit, type WorkspaceFolder } from 'vscode';
import { ExecuteCommandRequest } from 'vscode-languageclient/node';
import { COMMANDS, type MeasureArguments } from '../../server/src/lsp/messages';
import type { Server } from './server';

// The other keys are left out: one that is written down counts as declared, even if nobody chose its value.
const TRAFFIC_SNIPPET = `{
  "traffic": {
    // People using the app at the same moment, at peak.
    "activeUsers": \${1:1000}
    // Also set "viewsPerMinute", "actionsPerMinute" and "hottestShare": each is assumed until you do.
  }
}
`;

export async function measure(server: Server): Promise<void> {
  const folder = await pickFolder();
  const logs =
    folder &&
    (await window.showOpenDialog({
      title: 'Exports of Data Access audit logs',
      openLabel: 'Measure',
      canSelectMany: true,
      defaultUri: folder.uri,
    }));
  if (!folder || !logs) return;
  const client = await server.start();
  const request: MeasureArguments = { folder: folder.uri.toString(), logs: logs.map(String) };
  await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Firebreak: reading the audit logs', cancellable: true },
    (_, token) =>
      client.sendRequest(ExecuteCommandRequest.type, { command: COMMANDS.measure, arguments: [request] }, token),
  );
}

/** Opens the folder's config, and starts one if there is none. */
export async function setTraffic(): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const config = Uri.joinPath(folder.uri, 'firebreak.json');
  const creation = new WorkspaceEdit();
  creation.createFile(config, { ignoreIfExists: true });
  await workspace.applyEdit(creation);
  const editor = await window.showTextDocument(config);
  if (!editor.document.getText().trim()) await editor.insertSnippet(new SnippetString(TRAFFIC_SNIPPET));
}

async function pickFolder(): Promise<WorkspaceFolder | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (!folders.length) void window.showInformationMessage("Firebreak: open your project's folder first.");
  return folders.length > 1 ? window.showWorkspaceFolderPick() : folders[0];
}
