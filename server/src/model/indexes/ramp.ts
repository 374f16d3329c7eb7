/** Google's 500/50/5 rule: start at 500 operations a second, and add half every five minutes. */
export const RAMP = { start: 500, growth: 1.5, minutes: 5 };

export interface RampStep {
  minute: number;
  /** Operations per second, reads included. */
  rate: number;
  /** How many have been made when the step starts. */
  done: number;
}

/** The last step is at the target. */
export function rampTo(target: number): RampStep[] {
  const steps: RampStep[] = [];
  for (let index = 0, done = 0; steps.at(-1)?.rate !== target; index++) {
    const rate = Math.min(target, Math.floor(RAMP.start * RAMP.growth ** index));
    steps.push({ minute: index * RAMP.minutes, rate, done });
    done += rate * RAMP.minutes * 60;
  }
  return steps;
}
