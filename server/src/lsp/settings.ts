import * as z from 'zod/mini';

const rateSettings = z.object({
  show: z.catch(z.enum(['all', 'hot', 'none']), 'all'),
  style: z.catch(z.enum(['lens', 'inlayHint']), 'lens'),
});

export type RateSettings = z.infer<typeof rateSettings>;

/** Reads the client's `firebreak` section. Whatever is missing or invalid takes its default. */
export function parseRateSettings(section: unknown): RateSettings {
  return z.object({ rates: rateSettings }).safeParse(section).data?.rates ?? rateSettings.parse({});
}
