import { join } from 'node:path';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Analysis, Finding } from '../engine';
import { FILE_START, type Documents } from './documents';
import type { Project } from './projects';
import type { Session } from './session';

const SOURCE = 'Firebreak';
const SEVERITIES = {
  info: DiagnosticSeverity.Information,
  warning: DiagnosticSeverity.Warning,
  error: DiagnosticSeverity.Error,
} as const;
// The bundle is in dist/, beside docs/, in both the VSIX and the npm package.
const RULE_PAGES = join(__dirname, '..', 'docs', 'rules');

/** Pushes each file's diagnostics when they change, and clears those that are gone. */
export class DiagnosticPublisher {
  private readonly session: Session;
  private readonly byProject = new WeakMap<Project, Map<string, Diagnostic[]>>();
  private readonly published = new Map<string, string>();

  constructor(session: Session) {
    this.session = session;
  }

  update(project: Project, analysis: Analysis): void {
    const { documents, projects } = this.session;
    const open = new Set(projects.documentsIn(project).map(({ file }) => file.path));
    const byUri = new Map<string, Diagnostic[]>([...open].map((path) => [documents.uri(path), []]));
    const add = (path: string, diagnostic: Diagnostic): void => {
      const uri = documents.uri(path);
      byUri.set(uri, [...(byUri.get(uri) ?? []), diagnostic]);
    };

    for (const finding of analysis.findings) {
      const { file } = finding.place;
      if (project.scanned || open.has(file)) add(file, findingDiagnostic(documents, finding));
    }
    for (const { place, message } of analysis.configErrors) {
      add(place.file, { source: SOURCE, severity: SEVERITIES.error, range: documents.range(place), message });
    }
    for (const { file, reason } of analysis.skipped) {
      const message = `This file was not analysed. ${reason}`;
      if (open.has(file)) add(file, { source: SOURCE, severity: SEVERITIES.info, range: FILE_START, message });
    }
    // Only a hint: these are mostly syntax errors, which the editor already reports.
    for (const { place, reason } of analysis.partial.filter(({ place }) => open.has(place.file))) {
      const message = `This file was analysed only in part. ${reason}`;
      add(place.file, { source: SOURCE, severity: DiagnosticSeverity.Hint, range: documents.range(place), message });
    }
    this.byProject.set(project, byUri);
  }

  forget(project: Project): void {
    this.byProject.delete(project);
  }

  async publish(): Promise<void> {
    const { connection, documents, projects } = this.session;
    const entries = projects.all().flatMap((project) => [...(this.byProject.get(project) ?? [])]);
    // A config above a root is known to several projects. The last entry wins, so that must be one with its error.
    const current = new Map(entries.sort(([, a], [, b]) => a.length - b.length));
    const sent: Promise<void>[] = [];
    for (const uri of new Set([...this.published.keys(), ...current.keys()])) {
      const diagnostics = current.get(uri) ?? [];
      const version = documents.atUri(uri)?.version;
      // Editors move a squiggle along with the text, so an edit needs an answer even when nothing else differs.
      const state = JSON.stringify([version, diagnostics]);
      if (this.published.get(uri) !== state) sent.push(connection.sendDiagnostics({ uri, version, diagnostics }));
      if (current.has(uri)) this.published.set(uri, state);
      else this.published.delete(uri);
    }
    await Promise.all(sent);
  }
}

export function findingDiagnostic(documents: Documents, finding: Finding): Diagnostic {
  return {
    source: SOURCE,
    code: finding.rule,
    codeDescription: { href: URI.file(join(RULE_PAGES, `${finding.rule}.md`)).toString() },
    severity: SEVERITIES[finding.severity],
    range: documents.range(finding.place),
    message: finding.message,
    relatedInformation: finding.related.map(({ place, message }) => ({ location: documents.location(place), message })),
  };
}
