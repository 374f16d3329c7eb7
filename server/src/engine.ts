import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Fix, FixId, OfferedFix } from './fixes/fix';
import { fixAll } from './fixes/fix-all';
import { candidatesFor, fixesForTransaction, type Candidate } from './fixes/fixes';
import { suppress } from './fixes/suppress';
import { Modules, type Progress } from './model/link/modules';
import { buildModel, type Model } from './model/model';
import type { Analysis, Finding } from './report/analysis';
import { acceptedAmong } from './rules/baseline';
import type { RuleFinding } from './rules/finding';
import { runRules } from './rules/run-rules';
import { CONFIG_NAME } from './workspace/config';
import { indexFilesOf } from './workspace/firebase-project';
import { memoized } from './workspace/memo';
import { join, normalizePath } from './workspace/paths';
import type { Place } from './workspace/text';
import { Workspace, type WorkspaceOptions } from './workspace/workspace';

export { SUPPRESSION_REASON } from './fixes/suppress';
export type { Analysis, Finding } from './report/analysis';
export { WATCHED_FILES } from './workspace/file-kinds';
export { normalizePath } from './workspace/paths';
export type { WorkspaceOptions as EngineOptions } from './workspace/workspace';

const SLICE_MILLISECONDS = 12;
/** In source files. A smaller one is analysed whole about as soon. */
const LARGE_WORKSPACE = 150;

interface Result {
  model: Model;
  analysis: Analysis;
  candidatesOf(finding: RuleFinding): Candidate[];
}

/** The analysis of one root folder. The command and the language server are both thin layers over this. */
export class Engine {
  readonly root: string;
  private readonly workspace: Workspace;
  private modules: Modules | undefined;
  private hasFinished = false;
  private run: { version: number; steps: Generator<Progress, Result>; result?: Result } | undefined;

  constructor(root: string, options?: WorkspaceOptions) {
    this.root = normalizePath(root);
    this.workspace = new Workspace(this.root, options);
  }

  /** Unsaved text, which overrides the disk. */
  setText(file: string, text: string): void {
    this.workspace.setText(normalizePath(file), text);
  }

  clearText(file: string): void {
    this.workspace.clearText(normalizePath(file));
  }

  /** A file or a folder was created, changed or deleted. */
  changedOnDisk(path: string): void {
    this.workspace.changedOnDisk(normalizePath(path));
  }

  /** Forgets everything that was read from disk. */
  rescan(): void {
    this.workspace.rescan();
  }

  /** The same object until something changes. */
  analyze(): Analysis {
    return this.finish().analysis;
  }

  /** Leaves room for other work. If an input changes meanwhile it starts again, keeping what still holds. */
  async analyzeInSlices(
    options: { signal?: AbortSignal; onProgress?(progress: Progress): void } = {},
  ): Promise<Analysis> {
    for (let sliceEnd = performance.now() + SLICE_MILLISECONDS; ;) {
      options.signal?.throwIfAborted();
      const step = this.step();
      if ('analysis' in step) return step.analysis;
      if (performance.now() < sliceEnd) continue;
      options.onProgress?.(step);
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MILLISECONDS;
    }
  }

  /**
   * What a file and its imports say by themselves, for as long as a large workspace has had no full analysis. Callers
   * and other writers are missing from it.
   */
  firstLook(file: string): Analysis | undefined {
    if (this.hasFinished || this.workspace.layout().sources.length < LARGE_WORKSPACE) return undefined;
    // Two runs cannot take turns, so the full one starts again, keeping what it has parsed.
    this.run = undefined;
    const steps = this.steps(new Modules(this.workspace, normalizePath(file)));
    for (;;) {
      const { done, value } = steps.next();
      if (done) return value.analysis;
    }
  }

  /** The fixes, offered and refused, for the findings and the transactions on some lines. */
  fixesAt(file: string, firstLine: number, lastLine = firstLine): { fix: Fix; finding?: Finding }[] {
    const { model, analysis, candidatesOf } = this.finish();
    const path = normalizePath(file);
    const isHere = ({ place }: { place: Place }): boolean =>
      place.file === path && place.start.line >= firstLine && place.start.line <= lastLine;
    const findings = [...analysis.findings, ...analysis.accepted].filter(isHere);
    const others = model.transactions.filter(
      (transaction) => isHere(transaction) && !findings.some((finding) => finding.transaction === transaction),
    );
    const fixesOf = (finding: Finding): Fix[] => candidatesOf(finding).flatMap((one) => [one.fix(), ...one.variants()]);
    return [
      ...findings.flatMap((finding) => fixesOf(finding).map((fix) => ({ fix, finding }))),
      ...others.flatMap((transaction) => fixesForTransaction(transaction, model).map((fix) => ({ fix }))),
      ...findings.flatMap((finding) => (finding.site ? [{ fix: suppress(finding, finding.site), finding }] : [])),
    ];
  }

  /** Every rewrite that changes no stored layout, as one fix: in one file, or in all. */
  fixAll(file?: string): OfferedFix | undefined {
    const { model, analysis } = this.finish();
    return fixAll(
      analysis.findings.filter(({ place }) => !file || place.file === normalizePath(file)),
      model,
    );
  }

  private finish(): Result {
    for (;;) {
      const step = this.step();
      if ('analysis' in step) return step;
    }
  }

  private step(): Progress | Result {
    const { version } = this.workspace;
    const run = this.run?.version === version ? this.run : { version, steps: this.steps(this.currentModules()) };
    if (run.result) return run.result;
    // A generator that has thrown cannot go on, so the run is kept only once this step is through.
    this.run = undefined;
    const { done, value } = run.steps.next();
    this.run = done ? { ...run, result: value } : run;
    this.hasFinished ||= !!done;
    return value;
  }

  private currentModules(): Modules {
    if (this.modules?.layout !== this.workspace.layout()) this.modules = new Modules(this.workspace);
    return this.modules;
  }

  private *steps(modules: Modules): Generator<Progress, Result> {
    const model = yield* buildModel(modules);
    const candidatesOf = memoized((finding: RuleFinding) => candidatesFor(finding, model));
    const fixesOf = (finding: RuleFinding, only?: FixId): Fix[] =>
      candidatesOf(finding).flatMap(({ id, fix }) => (only && id !== only ? [] : fix()));

    const findings = runRules(model, (reason) => model.skipped.push({ file: this.root, reason })).map(
      (found): Finding => ({
        // Worked out only when asked for, which the editor does not do on each keystroke.
        get fixes(): FixId[] {
          return fixesOf(this).flatMap((fix) => (fix.kind === 'offered' ? [fix.id] : []));
        },
        ...found,
      }),
    );
    const { layout, writes, transactions, indexes, skipped, partial } = model;
    const accepted = acceptedAmong(findings, layout);
    const analysis: Analysis = {
      root: this.root,
      config: layout.configFor(join(this.root, CONFIG_NAME)),
      measurements: layout.activeUsers ? undefined : layout.measurements.in(this.root)?.value,
      usesFirestore: model.files.length + indexes.entries.length > 0,
      fileCount: layout.sources.length,
      writes,
      transactions,
      indexes,
      findings: findings.filter((finding) => !accepted.has(finding)),
      accepted: [...accepted],
      fixesOf,
      skipped,
      partial,
      configErrors: layout.configErrors,
      textOf: (file) => layout.files.read(file),
      covers: (file) => layout.sources.includes(file) || indexFilesOf(layout.firebase).includes(file),
    };
    return { model, analysis, candidatesOf };
  }
}
