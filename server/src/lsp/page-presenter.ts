import { MessageType, ShowMessageNotification } from 'vscode-languageserver';
import { inertText } from './escape';
import { SHOW_PAGE, type Page, type ShowPageParams } from './messages';
import { pageText } from './pages';
import type { Session } from './session';

type PageSource = () => Promise<Page | undefined>;

/** Shows one page at a time: in the client's panel, where it follows edits, or else as a message. */
export class PagePresenter {
  private readonly session: Session;
  private showing: { source: PageSource; state: string } | undefined;

  constructor(session: Session) {
    this.session = session;
  }

  async show(source: PageSource): Promise<void> {
    const page = await source();
    if (!page) return;
    if (!this.session.support.pages) return tell(this.session, pageText(page));
    this.showing = { source, state: JSON.stringify(page) };
    await this.send({ page, reason: 'request' });
  }

  async update(): Promise<void> {
    const { showing } = this;
    const page = await showing?.source();
    const state = JSON.stringify(page);
    if (!showing || !page || showing !== this.showing || showing.state === state) return;
    showing.state = state;
    await this.send({ page, reason: 'update' });
  }

  private send(params: ShowPageParams): Promise<void> {
    return this.session.connection.sendNotification(SHOW_PAGE, params);
  }
}

export function tell({ connection }: Session, message: string, type: MessageType = MessageType.Info): Promise<void> {
  return connection.sendNotification(ShowMessageNotification.type, { type, message: inertText(message) });
}
