import { window } from 'vscode';
import { ExecuteCommandRequest, type LanguageClient } from 'vscode-languageclient/node';
import { COMMANDS } from '../../server/src/lsp/messages';

export async function planRamp(start: () => Promise<LanguageClient>): Promise<void> {
  const target = await window.showInputBox({
    title: 'Firebreak: Plan a Ramp',
    prompt: 'Writes per second to reach',
    placeHolder: '20000',
  });
  if (target === undefined) return;
  const client = await start();
  await client.sendRequest(ExecuteCommandRequest.type, { command: COMMANDS.ramp, arguments: [target] });
}
