import * as z from 'zod/mini';
import type { StoredKind } from './stored';

const amount = z.number().check(z.nonnegative());

const measurement = z.object({
  /** A template such as `posts/{postId}`, never a document's own name. */
  path: z.string(),
  /** Left out for the default database. */
  database: z.optional(z.string()),
  /** Per second, as the mean of the busiest 60 seconds. */
  documentRate: amount,
  collectionRate: amount,
  writes: amount,
  /** By the name of the gRPC code. */
  errors: z.record(z.string(), amount),
});

const schema = z.object({ from: z.iso.datetime(), to: z.iso.datetime(), paths: z.array(measurement) });

export type Measurement = z.infer<typeof measurement>;
export type Measurements = z.infer<typeof schema>;

export const MEASURED_FILE: StoredKind<Measurements> = {
  name: 'firebreak.measured.json',
  command: 'measure',
  version: 1,
  schema,
};
