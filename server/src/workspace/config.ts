import { findNodeAtLocation, type Node } from 'jsonc-parser';
import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { parseJson, spanOfNode, type FileError } from './json';
import type { Place, TextFile } from './text';

export const CONFIG_NAME = 'firebreak.json';

export const RULE_IDS = [
  'hot-document',
  'transaction-to-increment',
  'lost-update',
  'transaction-broad-read',
  'transaction-side-effect',
  'transaction-escape',
  'transaction-read-after-write',
  'sequential-id',
  'hot-index-range',
  'index-fanout',
  'index-file',
  'unthrottled-bulk-write',
  'trigger-loop',
  'count-by-reading',
  'shard-misuse',
  'directive',
] as const;
export type RuleId = (typeof RULE_IDS)[number];
export const SEVERITIES = ['info', 'warning', 'error'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function isAtLeast(severity: Severity, other: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(other);
}

const DEFAULTS = {
  traffic: { activeUsers: 1000, viewsPerMinute: 2, actionsPerMinute: 1, inputsPerSecond: 5, hottestShare: 0.1 },
  budgets: { document: 1, indexRange: 500 },
  prices: { reads: 0.06, writes: 0.18 },
};

export type TrafficKey = keyof typeof DEFAULTS.traffic;

function described<T extends z.ZodMiniType>(schema: T, description: string, preset?: number): z.ZodMiniOptional<T> {
  const optional = z.optional(schema);
  z.globalRegistry.add(optional, preset === undefined ? { description } : { description, default: preset });
  return optional;
}

const positive = z.number().check(z.positive());
const amount = z.number().check(z.nonnegative());
const share = z.number().check(z.positive(), z.lte(1));
const { traffic, budgets, prices } = DEFAULTS;

const schema = z.strictObject({
  $schema: z.optional(z.string()),
  traffic: described(
    z.strictObject({
      activeUsers: described(positive, 'People using the app at the same moment, at peak.', traffic.activeUsers),
      viewsPerMinute: described(amount, 'Page loads, mounts and GET requests per user.', traffic.viewsPerMinute),
      actionsPerMinute: described(amount, 'Uses of one button, form or callable per user.', traffic.actionsPerMinute),
      inputsPerSecond: described(amount, 'Typing, pointer and scroll events per user.', traffic.inputsPerSecond),
      hottestShare: described(share, 'The part of the traffic that the busiest document gets.', traffic.hottestShare),
    }),
    'How much the app is used. A key counts as assumed until it is set here.',
  ),
  budgets: described(
    z.strictObject({
      document: described(positive, 'Sustained writes per second to one document.', budgets.document),
      indexRange: described(positive, 'Sustained writes per second to one end of an index.', budgets.indexRange),
    }),
    'Planning budgets.',
  ),
  paths: described(
    z.record(
      z.string().check(z.regex(/^\/?[^/]+\/[^/]+(\/[^/]+\/[^/]+)*$/)),
      z.strictObject({
        sharing: described(z.enum(['global', 'shared', 'single', 'fresh']), 'Who writes one such document.'),
        hottestShare: described(share, 'The part of the traffic that the busiest such document gets.'),
      }),
    ),
    'Corrections by document path, such as "teams/{id}".',
  ),
  rules: described(
    z.partialRecord(z.enum(RULE_IDS), z.enum(['off', 'info', 'warning', 'error'])),
    'Turns a rule off, or sets its severity.',
  ),
  prices: described(
    z.strictObject({
      reads: described(amount, 'USD per 100,000 reads.', prices.reads),
      writes: described(amount, 'USD per 100,000 writes.', prices.writes),
    }),
    'Prices for the costs that a fix states.',
  ),
  edition: described(z.enum(['standard', 'enterprise']), 'The Firestore edition. Default: from firebase.json.'),
  exclude: described(z.array(z.string()), 'Files to leave out, as .gitignore patterns relative to this file.'),
});

type Written = z.infer<typeof schema>;

export interface Config {
  traffic: typeof traffic;
  budgets: typeof budgets;
  prices: typeof prices;
  paths: NonNullable<Written['paths']>;
  rules: NonNullable<Written['rules']>;
  edition: Written['edition'];
  exclude: string[];
  /** The traffic keys that are set, and so are not assumed. */
  declared: string[];
  /** Where the file sets a key; undefined means that the default applies. */
  placeOf(...key: string[]): Place | undefined;
}

export const DEFAULT_CONFIG: Config = withDefaults({}, () => undefined);

export function parseConfig(file: TextFile): Config | FileError {
  const { tree, value, error } = parseJson(file);
  if (error) return error;
  const nodeAt = (key: PropertyKey[]): Node | undefined => tree && findNodeAtLocation(tree, key as string[]);
  const placeOf = (node: Node | undefined): Place | undefined => node && file.place(spanOfNode(node.parent ?? node));

  const parsed = schema.safeParse(tree ? value : {}, { error: english().localeError });
  if (parsed.success) return withDefaults(parsed.data, (...key) => placeOf(nodeAt(key)));

  const issue = parsed.error.issues[0]!;
  const key = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path;
  const cause = issue.code === 'invalid_key' ? 'Expected a document path such as "teams/{id}"' : issue.message;
  return {
    place: placeOf(nodeAt(key)) ?? file.place({ start: 0, end: 0 }),
    message: issue.path.length ? `${issue.path.join('.')}: ${cause}.` : `${cause}.`,
  };
}

/** For a what-if run. */
export function withActiveUsers(config: Config, activeUsers: number | undefined): Config {
  if (activeUsers === undefined) return config;
  return { ...config, traffic: { ...config.traffic, activeUsers }, declared: [...config.declared, 'activeUsers'] };
}

export function configJsonSchema(): object {
  return { ...z.toJSONSchema(schema, { target: 'draft-7' }), allowComments: true, allowTrailingCommas: true };
}

function withDefaults(written: Written, placeOf: Config['placeOf']): Config {
  return {
    traffic: { ...DEFAULTS.traffic, ...written.traffic },
    budgets: { ...DEFAULTS.budgets, ...written.budgets },
    prices: { ...DEFAULTS.prices, ...written.prices },
    paths: written.paths ?? {},
    rules: written.rules ?? {},
    edition: written.edition,
    exclude: written.exclude ?? [],
    declared: Object.keys(written.traffic ?? {}),
    placeOf,
  };
}
