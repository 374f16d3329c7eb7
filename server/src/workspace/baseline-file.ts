import * as z from 'zod/mini';
import { SEVERITIES } from './config';
import type { StoredKind } from './stored';

const schema = z.object({
  findings: z.array(
    z.object({
      /** Relative to the baseline's folder. */
      file: z.string(),
      rule: z.string(),
      subject: z.string(),
      severity: z.enum(SEVERITIES),
    }),
  ),
});

export type Baseline = z.infer<typeof schema>;

export const BASELINE_FILE: StoredKind<Baseline> = {
  name: 'firebreak.baseline.json',
  command: 'baseline',
  version: 1,
  schema,
};
