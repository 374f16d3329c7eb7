import { prettyExplanation } from '../report/pretty-explanation';
import { explainRamp } from '../report/ramp';
import { Exit } from './exit';

export function ramp(target: string): number {
  const plan = explainRamp(target);
  if (typeof plan === 'string') throw new Error(plan);
  console.log(prettyExplanation(plan, ''));
  return Exit.done;
}
