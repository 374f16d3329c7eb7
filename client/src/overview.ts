import { StatusBarAlignment, window, type Disposable } from 'vscode';
import { inertText } from '../../server/src/lsp/escape';
import { WRITE_MAP, type WriteMap } from '../../server/src/lsp/messages';
import type { Server } from './server';
import { WriteMapView } from './write-map';

export const SHOW_WRITE_MAP = 'firebreak.showWriteMap';
/** The overview waits for a pause, so that typing pays nothing for it. */
const PAUSE_MS = 700;

/** Keeps the Write Map and the status item current. */
export class Overview implements Disposable {
  private readonly server: Server;
  private readonly view = new WriteMapView();
  private readonly status = window.createStatusBarItem('firebreak.status', StatusBarAlignment.Left);
  private timer: NodeJS.Timeout | undefined;

  constructor(server: Server) {
    this.server = server;
    this.status.name = 'Firebreak';
    this.status.command = SHOW_WRITE_MAP;
    this.view.showMessage('Reading the workspace…');
  }

  async showWriteMap(): Promise<void> {
    await this.server.start();
    await this.view.focus();
  }

  refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), PAUSE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.view.dispose();
    this.status.dispose();
  }

  private async refresh(): Promise<void> {
    await this.view.enable();
    try {
      const map = await this.server.ask<WriteMap>(WRITE_MAP);
      this.view.show(map);
      this.showStatus(statusText(map), `${map.headline}.\n${map.summary}`);
    } catch {
      const message = 'The workspace could not be analysed. "Firebreak: Show Log" has the details.';
      this.view.showMessage(message);
      this.showStatus('Firebreak failed', message);
    }
  }

  private showStatus(text: string, tooltip: string): void {
    this.status.text = `$(flame) ${text}`;
    this.status.tooltip = inertText(tooltip);
    this.status.show();
  }
}

function statusText({ spots, breakEvenUsers, isComplete }: WriteMap): string {
  const hot = spots.filter(({ isHot }) => isHot).length;
  const first = breakEvenUsers
    ? [`first at ${breakEvenUsers.toLocaleString('en')} ${breakEvenUsers === 1 ? 'user' : 'users'}`]
    : [];
  return [`${hot} over budget`, ...first, ...(isComplete ? [] : ['partial'])].join(' · ');
}
