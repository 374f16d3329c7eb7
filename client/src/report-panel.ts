import { ProgressLocation, ViewColumn, window, type Disposable, type WebviewPanel } from 'vscode';
import { OPEN_PLACE, REPORT } from '../../server/src/lsp/messages';
import type { Server } from './server';

/** The report as it stood when it was last asked for. Following edits would lose the reader's place. */
export class ReportPanel implements Disposable {
  private panel: WebviewPanel | undefined;

  async show(server: Server): Promise<void> {
    const html = await window.withProgress(
      { location: ProgressLocation.Window, title: 'Firebreak: writing the report' },
      async () => {
        await server.start();
        return server.ask<string>(REPORT);
      },
    );
    this.panel ??= this.createPanel();
    this.panel.webview.html = html;
    this.panel.reveal();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private createPanel(): WebviewPanel {
    const panel = window.createWebviewPanel('firebreak.report', 'Firebreak Report', ViewColumn.Active, {
      enableScripts: true,
      enableForms: false,
      enableFindWidget: true,
      enableCommandUris: [OPEN_PLACE],
      localResourceRoots: [],
      retainContextWhenHidden: true,
    });
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}
