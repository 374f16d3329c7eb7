import type {
  CodeLens,
  Command,
  Hover,
  InlayHint,
  InlayHintParams,
  TextDocumentPositionParams,
} from 'vscode-languageserver';
import type { Analysis, Finding } from '../engine';
import { lensesIn, type Lens } from '../report/lens';
import { append } from '../workspace/lists';
import { comparePlaces } from '../workspace/text';
import { applyFixCommand, fixesOnLines, shardChoices } from './fix-choice';
import type { OpenDocument } from './documents';
import { inertText } from './escape';
import { COMMANDS, type Page } from './messages';
import { explanationPage, pageMarkdown, pageText } from './pages';
import type { Session } from './session';
import { parseRateSettings, type RateSettings } from './settings';
import { SteadyLenses, type ShownLens } from './steady-lenses';

export interface LensReference {
  uri: string;
  id: number;
}

const EARLY = 'so far, still scanning';

interface View {
  steady: SteadyLenses;
  /** What the client last received, so that it is asked to refresh only when that is out of date. */
  served?: { version: number; state: string };
}

/** Shows write rates as lenses, inlay hints and hovers. */
export class Rates {
  typing = false;
  private readonly session: Session;
  private readonly views = new Map<string, View>();
  private settings: RateSettings;

  constructor(session: Session, settings: unknown) {
    this.session = session;
    this.settings = parseRateSettings(settings);
  }

  async configure(section: unknown): Promise<void> {
    const settings = parseRateSettings(section);
    if (settings.show === this.settings.show && settings.style === this.settings.style) return;
    this.settings = settings;
    this.typing = false;
    await this.askForRefresh();
  }

  closed({ file }: OpenDocument): void {
    this.views.delete(file.path);
  }

  async codeLenses(uri: string): Promise<CodeLens[]> {
    if (this.settings.style !== 'lens') return [];
    const early = this.earlyLenses(uri);
    if (early?.length) return early;
    const current = await this.current(uri);
    return current ? this.serve(current.document, current.analysis) : [];
  }

  async inlayHints({ textDocument, range }: InlayHintParams): Promise<InlayHint[]> {
    const current = this.settings.style === 'inlayHint' && (await this.current(textDocument.uri));
    if (!current) return [];
    const { document, analysis } = current;
    this.serve(document, analysis);
    return this.shown(document, analysis)
      .filter(({ place }) => place.start.line > range.start.line && place.start.line <= range.end.line + 1)
      .map((shown) => this.inlayHint(document, shown));
  }

  async hover({ textDocument, position }: TextDocumentPositionParams): Promise<Hover | null> {
    const current = await this.current(textDocument.uri);
    if (!current) return null;
    for (const lens of lensesIn(current.analysis, current.document.file.path)) {
      const range = this.session.documents.range(lens.place);
      const { start, end } = range;
      if (position.line !== start.line || position.character < start.character) continue;
      if (position.line === end.line && position.character > end.character) continue;
      const page = this.page(current.document, { lens, place: lens.place });
      return this.session.support.markdownHover
        ? { range, contents: { kind: 'markdown', value: pageMarkdown(page) } }
        : { range, contents: { kind: 'plaintext', value: pageText(page) } };
    }
    return null;
  }

  async explanation({ uri, id }: LensReference): Promise<Page | undefined> {
    const current = await this.current(uri);
    const shown = current && this.shown(current.document, current.analysis).find((lens) => lens.id === id);
    return shown && this.page(current.document, shown);
  }

  /** The client asks again by itself for a document that it has edited. */
  async refreshIfOutdated(documents: OpenDocument[], analysis: Analysis): Promise<void> {
    const outdated = documents.filter((document) => {
      const { served } = this.view(document);
      return served?.version === document.version && served.state !== JSON.stringify(this.lenses(document, analysis));
    });
    for (const document of outdated) this.view(document).served = undefined;
    if (outdated.length > 0) await this.askForRefresh();
  }

  private async askForRefresh(): Promise<void> {
    const { connection, support } = this.session;
    await Promise.all([
      support.lensRefresh && connection.sendRequest('workspace/codeLens/refresh'),
      support.hintRefresh && connection.languages.inlayHint.refresh(),
    ]);
  }

  /** They hold the lines' places while the first scan runs, so the client must be one that can be told to ask again. */
  private earlyLenses(uri: string): CodeLens[] | undefined {
    const { documents, projects, support } = this.session;
    const document = support.lensRefresh ? documents.atUri(uri) : undefined;
    const analysis = document && projects.owner(document.file.path).engine.firstLook(document.file.path);
    if (!analysis) return undefined;
    const lenses = this.shown(document, analysis).map((shown) => {
      const command = explainCommand(document, shown);
      return { range: documents.range(shown.place), command: { ...command, title: `${command.title} · ${EARLY}` } };
    });
    this.view(document).served = lenses.length ? { version: document.version, state: EARLY } : undefined;
    return lenses;
  }

  private async current(uri: string): Promise<{ document: OpenDocument; analysis: Analysis } | undefined> {
    const { documents, projects } = this.session;
    const path = documents.atUri(uri)?.file.path;
    if (!path) return undefined;
    const analysis = await projects.owner(path).analyze();
    const document = documents.atPath(path);
    return document && { document, analysis };
  }

  private serve(document: OpenDocument, analysis: Analysis): CodeLens[] {
    const lenses = this.lenses(document, analysis);
    this.view(document).served = { version: document.version, state: JSON.stringify(lenses) };
    return lenses;
  }

  private lenses(document: OpenDocument, analysis: Analysis): CodeLens[] {
    const findingsByLine = new Map<number, Finding[]>();
    for (const finding of [...analysis.findings, ...analysis.accepted])
      if (finding.place.file === document.file.path) append(findingsByLine, finding.place.start.line, finding);
    return this.shown(document, analysis).flatMap((shown) => {
      const { lens, place } = shown;
      const onLine = (lens.hot && this.session.support.applyEdit && findingsByLine.get(place.start.line)) || [];
      const shards = shardChoices(document, onLine, analysis).filter(
        ({ fix, finding }) => fix.kind === 'offered' && !comparePlaces(finding!.place, place),
      );
      const range = this.session.documents.range(place);
      return [explainCommand(document, shown), ...shards.map(applyFixCommand)].map((command) => ({ range, command }));
    });
  }

  private inlayHint(document: OpenDocument, shown: ShownLens): InlayHint {
    const { line } = shown.place.start;
    const lineEnd = { line, column: document.file.lineText(line).length + 1 };
    return {
      position: this.session.documents.range({ ...shown.place, end: lineEnd }).end,
      label: [{ value: shown.lens.text, command: { ...explainCommand(document, shown), title: 'Explain this rate' } }],
      tooltip: { kind: 'markdown', value: pageMarkdown(this.page(document, shown)) },
      paddingLeft: true,
    };
  }

  private shown(document: OpenDocument, analysis: Analysis): ShownLens[] {
    const { show } = this.settings;
    const { steady } = this.view(document);
    const fresh = lensesIn(analysis, document.file.path);
    const wanted = (lens: Lens): boolean => show === 'all' || (show === 'hot' && lens.hot);
    return this.typing && show !== 'none'
      ? steady.whileTyping(document.file, fresh, wanted)
      : steady.atRest(document.file, fresh, wanted);
  }

  private page(document: OpenDocument, { lens, place }: Pick<ShownLens, 'lens' | 'place'>): Page {
    const fixes = fixesOnLines(this.session, document, place.start.line, place.start.line).map(({ fix }) => fix);
    return explanationPage(this.session.documents, lens.explain(), fixes);
  }

  private view({ file }: OpenDocument): View {
    const view = this.views.get(file.path) ?? { steady: new SteadyLenses() };
    this.views.set(file.path, view);
    return view;
  }
}

function explainCommand({ uri }: OpenDocument, { id, lens }: ShownLens): Command {
  const reference: LensReference = { uri, id };
  return { title: inertText(lens.text), command: COMMANDS.explain, arguments: [reference] };
}
