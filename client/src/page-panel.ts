import { commands, Range, Uri, ViewColumn, window, type Disposable, type WebviewPanel } from 'vscode';
import type { Location } from 'vscode-languageclient';
import { OPEN_PLACE, type ShowPageParams } from '../../server/src/lsp/messages';
import { pageHtml } from './page-html';

/** One panel beside the code, for the latest explanation or plan. */
export class PagePanel implements Disposable {
  private panel: WebviewPanel | undefined;
  private codeColumn = ViewColumn.One;
  private readonly openCommand = commands.registerCommand(OPEN_PLACE, (location: Location) => this.open(location));

  show({ page, reason }: ShowPageParams): void {
    if (reason === 'request') {
      this.codeColumn = window.activeTextEditor?.viewColumn ?? this.codeColumn;
      this.panel?.reveal(this.panel.viewColumn === this.codeColumn ? ViewColumn.Beside : undefined, true);
      this.panel ??= this.createPanel();
    }
    if (this.panel) this.panel.webview.html = pageHtml(page);
  }

  dispose(): void {
    this.panel?.dispose();
    this.openCommand.dispose();
  }

  private createPanel(): WebviewPanel {
    const panel = window.createWebviewPanel(
      'firebreak.page',
      'Firebreak',
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      { enableCommandUris: [OPEN_PLACE], localResourceRoots: [] },
    );
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  /** Beside a page it opens where the code was, so that the page stays in view. */
  private async open({ uri, range: { start, end } }: Location): Promise<void> {
    const selection = new Range(start.line, start.character, end.line, end.character);
    const viewColumn = this.panel?.visible ? this.codeColumn : ViewColumn.Active;
    await window.showTextDocument(Uri.parse(uri), { viewColumn, selection });
  }
}
