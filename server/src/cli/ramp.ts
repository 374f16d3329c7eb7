import { prettyExplanation } from '../report/pretty';
import { explainRamp } from '../report/ramp';
import { Exit } from './exit';

export function ramp(target: string): number {
  console.log(prettyExplanation(explainRamp(target), ''));
  return Exit.done;
}
