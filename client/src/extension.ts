import { commands, window, type ExtensionContext } from 'vscode';
import { PLAN_RAMP } from '../../server/src/lsp/messages';
import { findFirestore, whenFirestoreAppears } from './firestore-signs';
import { measure, setTraffic } from './folder-commands';
import { Overview, SHOW_WRITE_MAP } from './overview';
import { PagePanel } from './page-panel';
import { planRamp } from './plan-ramp';
import { ReportPanel } from './report-panel';
import { scanWorkspace } from './scan-workspace';
import { Server } from './server';

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel('Firebreak', { log: true });
  const panel = new PagePanel();
  const firebreak = new Server(context, log, (params) => panel.show(params));
  server = firebreak;
  const report = new ReportPanel();
  const overview = new Overview(firebreak);
  firebreak.onChange(() => overview.refreshSoon());

  const whenInUse = (run: () => Promise<unknown>) => async (): Promise<void> => {
    if (firebreak.wanted || (await findFirestore())) await run();
    else void window.showInformationMessage('Firebreak is idle: no file in this workspace mentions Firestore.');
  };
  context.subscriptions.push(
    log,
    panel,
    report,
    overview,
    whenFirestoreAppears(() => void firebreak.start().catch((error: unknown) => log.error(String(error)))),
    commands.registerCommand(
      'firebreak.scanWorkspace',
      whenInUse(async () => scanWorkspace(await firebreak.start())),
    ),
    commands.registerCommand(
      'firebreak.restart',
      whenInUse(() => firebreak.restart()),
    ),
    commands.registerCommand(
      SHOW_WRITE_MAP,
      whenInUse(() => overview.showWriteMap()),
    ),
    commands.registerCommand(
      'firebreak.showReport',
      whenInUse(() => report.show(firebreak)),
    ),
    commands.registerCommand(
      'firebreak.measureFromLogs',
      whenInUse(() => measure(firebreak)),
    ),
    commands.registerCommand('firebreak.setTraffic', setTraffic),
    commands.registerCommand(PLAN_RAMP, () => planRamp(() => firebreak.start())),
    commands.registerCommand('firebreak.showLog', () => log.show()),
  );
  log.info('Idle until a file mentions Firestore.');
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
