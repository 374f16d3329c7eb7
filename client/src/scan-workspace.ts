import { randomUUID } from 'node:crypto';
import { commands, ProgressLocation, window, type CancellationToken, type Progress } from 'vscode';
import { ExecuteCommandRequest, WorkDoneProgress, type LanguageClient } from 'vscode-languageclient/node';
import { COMMANDS } from '../../server/src/lsp/messages';

export async function scanWorkspace(client: LanguageClient): Promise<void> {
  const summary = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Firebreak', cancellable: true },
    (progress, token) => requestScan(client, progress, token),
  );
  if (summary === null) return;
  await commands.executeCommand('workbench.panel.markers.view.focus');
  void window.showInformationMessage(`Firebreak: ${summary}`);
}

/** The summary, or null if the user cancelled. */
async function requestScan(
  client: LanguageClient,
  progress: Progress<{ message?: string; increment?: number }>,
  token: CancellationToken,
): Promise<string | null> {
  const workDoneToken = randomUUID();
  let reported = 0;
  const subscription = client.onProgress(WorkDoneProgress.type, workDoneToken, (step) => {
    if (step.kind === 'end') return;
    const increment = Math.max(0, (step.percentage ?? 0) - reported);
    reported += increment;
    progress.report({ message: step.message, increment });
  });
  try {
    return await client.sendRequest(ExecuteCommandRequest.type, { command: COMMANDS.scan, workDoneToken }, token);
  } catch (error) {
    if (token.isCancellationRequested) return null;
    throw error;
  } finally {
    subscription.dispose();
  }
}
