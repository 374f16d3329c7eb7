import type { CancellationToken, WorkDoneProgressReporter } from 'vscode-languageserver';
import type { Analysis } from '../engine';
import { summaryLine } from '../report/summary';
import { signalOf } from './cancellation';
import type { Project } from './projects';

/** Reads every project afresh and returns the summary, or undefined if it was cancelled. */
export async function scan(
  projects: Project[],
  token: CancellationToken,
  progress: WorkDoneProgressReporter,
): Promise<string | undefined> {
  const signal = signalOf(token);
  const analyses: Analysis[] = [];
  progress.begin('Firebreak', 0, 'Scanning', true);
  try {
    for (const { engine } of projects) {
      engine.rescan();
      const analysis = await engine.analyzeInSlices({
        signal,
        onProgress: ({ message, fraction }) =>
          progress.report((100 * (analyses.length + fraction)) / projects.length, message),
      });
      analyses.push(analysis);
    }
  } catch (error) {
    if (!token.isCancellationRequested) throw error;
  } finally {
    progress.done();
  }
  if (token.isCancellationRequested) return undefined;
  for (const project of projects) project.scanned = true;
  return summaryLine(analyses);
}
