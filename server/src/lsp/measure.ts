import { MessageType, type CancellationToken } from 'vscode-languageserver';
import { measure } from '../measure';
import { printable } from '../report/printable';
import { signalOf } from './cancellation';
import { pathOf } from './documents';
import type { MeasureArguments } from './messages';
import { tell, type PagePresenter } from './page-presenter';
import { explanationPage } from './pages';
import type { Session } from './session';

export async function measureFolder(
  session: Session,
  presenter: PagePresenter,
  { folder, logs }: MeasureArguments,
  token: CancellationToken,
): Promise<void> {
  try {
    const { engine } = session.projects.owner(pathOf(folder)!);
    const result = await measure(
      engine,
      logs.flatMap((uri) => pathOf(uri) ?? []),
      signalOf(token),
    );
    await presenter.show(async () => explanationPage(session.documents, result, []));
  } catch (error) {
    if (token.isCancellationRequested) return;
    await tell(session, printable(`Firebreak measured nothing. ${(error as Error).message}`), MessageType.Error);
  }
}
