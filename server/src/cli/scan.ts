import { withoutBaseline, type Analysis } from '../report/analysis';
import { githubReport } from '../report/github';
import { htmlReport } from '../report/html/page';
import { jsonReport } from '../report/json';
import { markdownReport } from '../report/markdown';
import { prettyReport } from '../report/pretty';
import { sarifReport } from '../report/sarif';
import { isAtLeast, type Severity } from '../workspace/config';
import { isWithin } from '../workspace/paths';
import { Exit } from './exit';
import { openProject, workingDirectory } from './project';

const REPORTS = {
  pretty: (analysis) => prettyReport(analysis, workingDirectory),
  json: jsonReport,
  sarif: sarifReport,
  github: githubReport,
  markdown: markdownReport,
  html: (analysis) => htmlReport([analysis], { base: analysis.root }),
} satisfies Record<string, (analysis: Analysis, base: string) => string>;

interface Options {
  format: keyof typeof REPORTS;
  failOn: Severity | 'never';
  activeUsers?: number;
  baseline: boolean;
}

export function scan(folder: string, { format, failOn, activeUsers, baseline }: Options): number {
  const { analysis: found } = openProject(folder, { activeUsers });
  const analysis = baseline ? found : withoutBaseline(found);
  // CI runs at the root of the repository, and needs paths from there.
  const base = isWithin(workingDirectory, analysis.root) ? workingDirectory : analysis.root;
  console.log(REPORTS[format](analysis, base));
  const fails = failOn !== 'never' && analysis.findings.some(({ severity }) => isAtLeast(severity, failOn));
  return fails ? Exit.negative : Exit.done;
}
