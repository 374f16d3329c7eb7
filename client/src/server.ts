import { workspace, type ExtensionContext, type LogOutputChannel } from 'vscode';
import { LanguageClient, State, TransportKind, type DocumentSelector } from 'vscode-languageclient/node';
import { CHANGED, SHOW_PAGE, type InitializationOptions, type ShowPageParams } from '../../server/src/lsp/messages';

const LANGUAGES = [
  'javascript',
  'javascriptreact',
  'typescript',
  'typescriptreact',
  'vue',
  'svelte',
  'html',
  'json',
  'jsonc',
];

const DOCUMENTS: DocumentSelector = [
  ...LANGUAGES.map((language) => ({ scheme: 'file', language })),
  // These have a language only if another extension gives them one.
  { scheme: 'file', pattern: '**/*.{rules,vue,svelte,astro}' },
  { scheme: 'file', pattern: '**/.gitignore' },
];

/** The language server's process, which exists only once it is asked for. */
export class Server {
  /** Whether it was ever started. */
  wanted = false;
  private readonly client: LanguageClient;

  constructor(context: ExtensionContext, log: LogOutputChannel, showPage: (params: ShowPageParams) => void) {
    const run = { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio };
    const debug = { ...run, options: { execArgv: ['--inspect=6009'] } };
    this.client = new LanguageClient(
      'firebreak',
      'Firebreak',
      { run, debug },
      {
        documentSelector: DOCUMENTS,
        outputChannel: log,
        initializationOptions: (): InitializationOptions => ({
          pages: true,
          settings: workspace.getConfiguration().get('firebreak'),
        }),
      },
    );
    this.client.onNotification(SHOW_PAGE, showPage);
  }

  /** Calls back when the server has started, and whenever its results may have changed. */
  onChange(listener: () => void): void {
    this.client.onNotification(CHANGED, listener);
    this.client.onDidChangeState(({ newState }) => newState === State.Running && listener());
  }

  ask<T>(request: string): Promise<T> {
    return this.client.sendRequest<T>(request);
  }

  async start(): Promise<LanguageClient> {
    this.wanted = true;
    await this.client.start();
    return this.client;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }
}
