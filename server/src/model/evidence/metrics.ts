import * as z from 'zod/mini';
import { ExportError, readRecords } from '../../workspace/exports';
import { isRecord } from '../../workspace/json';
import { codeOf, isWriteMethod, type Code } from './codes';
import { Pages } from './pages';
import { secondOf } from './time';

export interface Point {
  /** Seconds since the epoch. */
  start: number;
  end: number;
  count: number;
}

export interface Requests extends Point {
  /** Undefined if the series does not say. */
  code: Code | undefined;
  /** Undefined for a method that is missing or not known. */
  side: 'write' | 'read' | 'other' | undefined;
}

export interface Metrics {
  requests: Requests[];
  documentWrites: Point[];
}

export const REQUEST_COUNT = 'firestore.googleapis.com/api/request_count';
const API_REQUEST_COUNT = 'serviceruntime.googleapis.com/api/request_count';
const WRITE_COUNTS = ['write_ops_count', 'write_count'].map((name) => `firestore.googleapis.com/document/${name}`);
const READ_METHOD = /(^|[./])(Get|BatchGet|List|Run|Listen|Lookup|Partition)\w*$/i;

const OTHER_METHOD = /(^|[./])(BeginTransaction|Rollback|\w*Pipeline)$/i;

const labels = z.optional(z.record(z.string(), z.unknown()));
const time = z.pipe(z.pipe(z.string(), z.transform(secondOf)), z.number());
const amount = z.optional(z.coerce.number().check(z.nonnegative()));
const seriesSchema = z.object({
  metric: z.object({ type: z.string(), labels }),
  resource: z.optional(z.object({ labels })),
  metricKind: z.optional(z.string()),
  points: z.optional(
    z.array(
      z.object({
        interval: z.object({ startTime: z.optional(time), endTime: time }),
        value: z.object({ int64Value: amount, doubleValue: amount }),
      }),
    ),
  ),
});
type Series = z.infer<typeof seriesSchema>;

/** Reads answers of Cloud Monitoring's timeSeries.list. Throws an ExportError unless every file is usable. */
export async function readMetrics(files: string[]): Promise<Metrics> {
  const pages = new Pages();
  const all: Series[] = [];
  for (const file of files) {
    const before = all.length;
    await readRecords(file, (record) => {
      for (const series of seriesIn(record, file, pages)) if (series.points?.length) all.push(series);
    });
    if (all.length === before)
      throw new ExportError(
        `${file}: it has no time series with points. Check the filter and the interval of the export.`,
      );
  }
  pages.checkComplete();

  // Two metrics that count the same thing must not be added up.
  const firstOf = (wanted: string[]): Series[] =>
    wanted
      .map((type) => all.filter((one) => one.metric.type === type && isOfFirestore(one)))
      .find((found) => found.length) ?? [];
  if (!all.some(isOfFirestore))
    throw new ExportError(`${files.join(', ')}: none of the metrics is Firestore's. Export ${REQUEST_COUNT}.`);
  return {
    requests: distinctPoints(firstOf([REQUEST_COUNT, API_REQUEST_COUNT])).map(([series, point]) => ({
      ...point,
      ...requestLabels(series),
    })),
    documentWrites: distinctPoints(firstOf(WRITE_COUNTS)).map(([, point]) => point),
  };
}

/** A record is one series, or a page of them. */
function seriesIn(record: unknown, file: string, pages: Pages): Series[] {
  const page = isRecord(record) ? record : { metric: undefined };
  if ('protoPayload' in page || 'entries' in page || 'logName' in page)
    throw new ExportError('this is a log, not Cloud Monitoring metrics. Give audit logs to "firebreak measure".');
  if (Array.isArray(page.executionErrors) && page.executionErrors.length)
    throw new ExportError('it has executionErrors, so its data is incomplete. Export it again.');
  if ('metric' in page) return [parseSeries(record)];

  const series = (Array.isArray(page.timeSeries) ? page.timeSeries : []).map(parseSeries);
  for (const type of series.length ? series.map(({ metric }) => metric.type) : [''])
    pages.add(type, file, page.nextPageToken);
  return series;
}

function parseSeries(record: unknown): Series {
  const { data, error } = seriesSchema.safeParse(record);
  if (!data)
    throw new ExportError(
      `this is not a Cloud Monitoring time series: ${error.issues[0]!.path.join('.') || 'its metric'} is missing or wrong.`,
    );
  const isCount = [REQUEST_COUNT, API_REQUEST_COUNT, ...WRITE_COUNTS].includes(data.metric.type);
  if (isCount && (data.metricKind ?? 'DELTA') !== 'DELTA')
    throw new ExportError(
      `${data.metric.type} is not given as counts (DELTA). Export it with no aligner, or with ALIGN_SUM.`,
    );
  return data;
}

function isOfFirestore({ metric, resource }: Series): boolean {
  const service = String(resource?.labels?.service ?? 'firestore.googleapis.com');
  return (metric.type === API_REQUEST_COUNT ? service : metric.type).startsWith('firestore.googleapis.com');
}

/** Exports that overlap repeat points. */
function distinctPoints(all: Series[]): [Series, Point][] {
  const entries = all.flatMap((series) => {
    const name = JSON.stringify(
      [series.metric.labels, series.resource?.labels].map((own) => Object.entries(own ?? {}).sort()),
    );
    return series.points!.map(({ interval: { startTime, endTime: end }, value }): [string, [Series, Point]] => {
      const start = startTime !== undefined && startTime < end ? startTime : end - 60;
      return [`${name} ${end}`, [series, { start, end, count: value.int64Value ?? value.doubleValue ?? 0 }]];
    });
  });
  return [...new Map(entries).values()];
}

function requestLabels({ metric, resource }: Series): Pick<Requests, 'code' | 'side'> {
  const method = metric.labels?.api_method ?? resource?.labels?.method;
  // The other metric's `response_code` is an HTTP status.
  const code = codeOf(
    metric.type === API_REQUEST_COUNT ? metric.labels?.grpc_status_code : metric.labels?.response_code,
  );
  return { code, side: sideOf(String(method).trim()) };
}

function sideOf(method: string): Requests['side'] {
  if (isWriteMethod(method)) return 'write';
  return READ_METHOD.test(method) ? 'read' : OTHER_METHOD.test(method) ? 'other' : undefined;
}
