import { measure as measureProject } from '../measure';
import { prettyExplanation } from '../report/pretty-explanation';
import { Exit } from './exit';
import { openProject, workingDirectory } from './project';

export async function measure(logs: string[]): Promise<number> {
  const { engine } = openProject(workingDirectory);
  console.log(prettyExplanation(await measureProject(engine, logs), workingDirectory));
  return Exit.done;
}
