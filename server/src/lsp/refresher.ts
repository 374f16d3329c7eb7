import { DiagnosticPublisher } from './diagnostics';
import { inBackground } from './failures';
import { CHANGED } from './messages';
import type { PagePresenter } from './page-presenter';
import type { Project } from './projects';
import type { Rates } from './rates';
import type { Session } from './session';

/** Long enough to think in the middle of a line, short enough that a removed write's lens is not missed. */
const TYPING_PAUSE_MS = 3000;

/** Brings everything on screen up to date after a change. */
export class Refresher {
  private readonly session: Session;
  private readonly rates: Rates;
  private readonly presenter: PagePresenter;
  private readonly diagnostics: DiagnosticPublisher;
  private readonly analysing = new Set<Project>();
  private scheduled = false;
  private typingPause: NodeJS.Timeout | undefined;

  constructor(session: Session, rates: Rates, presenter: PagePresenter) {
    this.session = session;
    this.rates = rates;
    this.presenter = presenter;
    this.diagnostics = new DiagnosticPublisher(session);
  }

  afterKeystroke(): void {
    this.rates.typing = true;
    clearTimeout(this.typingPause);
    this.typingPause = setTimeout(() => this.afterTyping(), TYPING_PAUSE_MS);
    this.soon();
  }

  afterTyping(): void {
    this.rates.typing = false;
    this.soon();
  }

  /** Changes that arrive together share one refresh. */
  soon(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      inBackground(this.session, this.now());
    });
  }

  async now(): Promise<void> {
    const { projects } = this.session;
    const shown = projects.all().filter((project) => project.scanned || projects.documentsIn(project).length > 0);
    for (const project of projects.all()) if (!shown.includes(project)) this.diagnostics.forget(project);
    // A running analysis takes in later changes by itself.
    await Promise.all(shown.filter((project) => !this.analysing.has(project)).map((project) => this.refresh(project)));
    if (shown.length === 0) await this.diagnostics.publish();
    await this.presenter.update();
    if (this.session.support.pages) await this.session.connection.sendNotification(CHANGED);
  }

  private async refresh(project: Project): Promise<void> {
    this.analysing.add(project);
    const analysis = await project.analyze().finally(() => this.analysing.delete(project));
    this.diagnostics.update(project, analysis);
    inBackground(this.session, this.rates.refreshIfOutdated(this.session.projects.documentsIn(project), analysis));
    await this.diagnostics.publish();
  }
}
