import { diagnose as diagnoseMetrics } from '../model/evidence/diagnose';
import { readMetrics } from '../model/evidence/metrics';
import { explainDiagnosis } from '../report/diagnosis';
import { prettyExplanation } from '../report/pretty-explanation';
import { Exit } from './exit';
import { openProject, workingDirectory } from './project';

export async function diagnose(files: string[]): Promise<number> {
  const metrics = await readMetrics(files);
  const { analysis } = openProject(workingDirectory);
  const diagnosis = diagnoseMetrics(metrics, analysis.config.budgets.indexRange);
  console.log(prettyExplanation(explainDiagnosis(diagnosis, analysis), workingDirectory));
  return Exit.done;
}
