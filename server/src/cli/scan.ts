import { jsonReport } from '../report/json';
import { prettyReport } from '../report/pretty';
import type { Severity } from '../workspace/config';
import { Exit } from './exit';
import { openProject, workingDirectory } from './project';

const LEVELS = ['info', 'warning', 'error', 'never'];

export function scan(
  folder: string,
  { format, failOn }: { format: 'pretty' | 'json'; failOn: Severity | 'never' },
): number {
  const { analysis } = openProject(folder);
  console.log(format === 'json' ? jsonReport(analysis) : prettyReport(analysis, workingDirectory));
  const fails = analysis.findings.some(({ severity }) => LEVELS.indexOf(severity) >= LEVELS.indexOf(failOn));
  return fails ? Exit.negative : Exit.done;
}
