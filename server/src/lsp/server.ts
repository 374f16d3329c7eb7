import {
  CodeActionKind,
  createConnection,
  MessageType,
  TextDocumentSyncKind,
  type CancellationToken,
  type InitializeParams,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { explainRamp } from '../report/ramp';
import { applyFix, finishFix, type FollowUp } from './apply-fix';
import { serveAudit } from './audit';
import { unlessCancelled } from './cancellation';
import { clientSupport, type ClientSupport } from './client-support';
import { codeActions, FIX_ALL, resolveCodeAction } from './code-actions';
import { completions } from './completion';
import { Documents } from './documents';
import { guarded } from './failures';
import type { FixReference } from './fix-choice';
import { measureFolder } from './measure';
import { COMMANDS, type InitializationOptions, type MeasureArguments } from './messages';
import { PagePresenter, tell } from './page-presenter';
import { explanationPage } from './pages';
import { Projects } from './projects';
import { Rates, type LensReference } from './rates';
import { Refresher } from './refresher';
import { scan } from './scan';
import type { Session } from './session';
import { followClient, pathsOf } from './synchronize';

/** Speaks the protocol on the transport named on the command line, until the client leaves. */
export function startServer(): void {
  const connection = createConnection();
  connection.onInitialize((params) => {
    const documents = new Documents();
    const session = { connection, support: clientSupport(params), documents, projects: new Projects(documents) };
    session.projects.changeFolders(initialFolders(params), []);
    serve(session, params.initializationOptions as InitializationOptions | null | undefined);
    return { capabilities: capabilities(session.support), serverInfo: { name: 'Firebreak', version } };
  });
  connection.listen();
}

function serve(session: Session, options: InitializationOptions | null | undefined): void {
  const { connection, projects, support } = session;
  const rates = new Rates(session, options?.settings);
  const presenter = new PagePresenter(session);
  const refresher = new Refresher(session, rates, presenter);
  followClient(session, rates, refresher);
  serveAudit(session);

  const answer = <T>(token: CancellationToken, fallback: T, work: () => Promise<T>): Promise<T> =>
    unlessCancelled(token, guarded(session, fallback, work));
  connection.onCodeLens(({ textDocument }, token) => answer(token, [], () => rates.codeLenses(textDocument.uri)));
  connection.languages.inlayHint.on((params, token) => answer(token, [], () => rates.inlayHints(params)));
  connection.onHover((params, token) => answer(token, null, () => rates.hover(params)));
  connection.onCompletion((params, token) => answer(token, [], () => completions(session, params)));
  connection.onCodeAction((params, token) => answer(token, [], () => codeActions(session, params, token)));
  connection.onCodeActionResolve((action) => guarded(session, action, () => resolveCodeAction(session, action)));

  // A command that fails answers with an error, which the client shows to the user who ran it.
  connection.onExecuteCommand(async ({ command, arguments: [argument] = [] }, token, progress) => {
    switch (command) {
      case COMMANDS.explain:
        return presenter.show(() => rates.explanation(argument as LensReference));
      case COMMANDS.applyFix:
        await applyFix(session, presenter, argument as FixReference);
        return refresher.afterTyping();
      case COMMANDS.finishFix:
        refresher.afterTyping();
        return finishFix(session, presenter, argument as FollowUp);
      case COMMANDS.ramp:
        return showRamp(session, presenter, String(argument ?? ''));
      case COMMANDS.measure:
        await measureFolder(session, presenter, argument as MeasureArguments, token);
        return refresher.afterTyping();
      case COMMANDS.scan: {
        const summary = await scan(projects.all(), token, progress);
        if (summary === undefined) return null;
        await refresher.now();
        if (!support.pages) await tell(session, `Firebreak: ${summary}`);
        return summary;
      }
      default:
        throw new Error(`Unknown command: ${command}`);
    }
  });
}

async function showRamp(session: Session, presenter: PagePresenter, target: string): Promise<void> {
  const plan = explainRamp(target);
  if (typeof plan === 'string') return tell(session, plan, MessageType.Error);
  return presenter.show(async () => explanationPage(session.documents, plan, []));
}

function initialFolders({ workspaceFolders, rootUri }: InitializeParams): string[] {
  return pathsOf(workspaceFolders?.length ? workspaceFolders : rootUri ? [{ uri: rootUri }] : []);
}

function capabilities(support: ClientSupport): ServerCapabilities {
  return {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    codeLensProvider: { resolveProvider: false },
    inlayHintProvider: true,
    completionProvider: {},
    // Where a click opens the explanation, repeating it in the hover would bury the call's own documentation.
    hoverProvider: !support.pages,
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL], resolveProvider: true },
    executeCommandProvider: { commands: Object.values(COMMANDS), workDoneProgress: true },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}
