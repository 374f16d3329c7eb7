import type { Config } from '../../workspace/config';
import { ExportError, readRecords } from '../../workspace/exports';
import { isRecord } from '../../workspace/json';
import type { Measurement, Measurements } from '../../workspace/measured-file';
import { cached } from '../../workspace/memo';
import { counted, isOver, rounded } from '../rates/factors';
import type { Path } from '../trace/traces';
import { loggedCall, type LoggedCall } from './audit-log';
import { isLoadCode } from './codes';
import { Pages } from './pages';
import { Peaks, Seen } from './peaks';
import { templateMatcher, type Template } from './templates';

export const WINDOW_SECONDS = 60;
/** Less than this shows a burst, and says nothing of a sustained rate. */
const MIN_SECONDS = 10;

export interface MeasureResult {
  measurements: Measurements;
  /** What the rates are means over, which is less than the usual window for a short export. */
  seconds: number;
  counts: { writes: number; duplicates: number; unnamed: number };
}

export interface MeasureOptions {
  /** The paths that the code writes. */
  paths: Path[];
  /** Other paths are kept only if they are strained. */
  budgets: Config['budgets'];
  signal?: AbortSignal;
}

/** Reads Data Access audit logs. Throws an ExportError unless every file is usable. */
export async function measureLogs(files: string[], { paths, budgets, signal }: MeasureOptions): Promise<MeasureResult> {
  const tally = new Tally(paths);
  const pages = new Pages();
  for (const file of files) {
    let [entries, calls] = [0, 0];
    const take = (record: unknown): void => {
      for (const call of entriesOf(record, file, pages).map(loggedCall)) {
        entries++;
        if (!call) continue;
        calls++;
        tally.add(call);
      }
    };
    await readRecords(file, take, signal);
    if (entries && !calls)
      throw new ExportError(`${file}: it has no entry of Firestore's Data Access audit log. ${TURN_ON}`);
  }
  pages.checkComplete();
  return tally.result(files.length === 1 ? files[0]! : counted(files.length, 'export'), budgets);
}

const TURN_ON = 'Turn on Data Write logging for the Firestore/Datastore API, and check the filter of the export.';

/** A record is an entry, or a page of them from the Logging API. An empty page is `{}`. */
function entriesOf(record: unknown, file: string, pages: Pages): unknown[] {
  if (!isRecord(record)) return [record];
  if ('timeSeries' in record || 'points' in record)
    throw new ExportError('these are Cloud Monitoring metrics, not an audit log. Give them to "firebreak diagnose".');
  const isPage = 'entries' in record || Object.keys(record).every((key) => key === 'nextPageToken');
  if (!isPage) return [record];
  pages.add('log', file, record.nextPageToken);
  return Array.isArray(record.entries) ? record.entries : [];
}

class Tally {
  private readonly templateOf: ReturnType<typeof templateMatcher>;
  private readonly byTemplate = new Map<Template, Pick<Measurement, 'writes' | 'errors'> & { peaks: Peaks }>();
  private readonly seen = new Seen();
  private readonly counts = { writes: 0, duplicates: 0, unnamed: 0 };
  private first = Infinity;
  private last = -Infinity;

  constructor(paths: Path[]) {
    this.templateOf = templateMatcher(paths);
  }

  add({ second, identity, code, documents }: LoggedCall): void {
    this.first = Math.min(this.first, second);
    this.last = Math.max(this.last, second);
    if (!documents) return;
    if (identity && !this.seen.add(identity)) return void this.counts.duplicates++;
    if (!documents.length) this.counts.unnamed++;
    for (const document of documents) {
      const template = this.templateOf(document);
      const own = cached(this.byTemplate, template, () => ({ writes: 0, errors: {}, peaks: new Peaks() }));
      this.counts.writes++;
      own.writes++;
      if (code !== 'OK') own.errors[code] = (own.errors[code] ?? 0) + 1;
      // Without the writes that it turns away, a saturated document would look calm.
      if (code === 'OK' || isLoadCode(code)) own.peaks.add(document.name, second);
    }
  }

  result(source: string, budgets: Config['budgets']): MeasureResult {
    const { counts, first, last } = this;
    const seconds = Math.min(WINDOW_SECONDS, last - first + 1);
    if (first > last) throw new ExportError(`${source}: it is empty. ${TURN_ON}`);
    if (!counts.writes) throw new ExportError(`${source}: no entry is a write that names its document. ${TURN_ON}`);
    if (seconds < MIN_SECONDS)
      throw new ExportError(
        `${source}: it covers only ${seconds} s, which shows no sustained rate. Export a minute or more.`,
      );

    const paths = [...this.byTemplate].flatMap(([{ path, database, isInCode }, { peaks, writes, errors }]) => {
      const measurement = {
        path,
        database,
        documentRate: rounded(peaks.onOneDocument(seconds) / seconds),
        collectionRate: rounded(peaks.onAll(seconds) / seconds),
        writes,
        errors: Object.fromEntries(Object.entries(errors).sort()),
      };
      return isInCode || isStrained(measurement, budgets) ? [measurement] : [];
    });
    paths.sort((a, b) => `${a.path} ${a.database}`.localeCompare(`${b.path} ${b.database}`, 'en'));
    return { measurements: { from: isoTime(first), to: isoTime(last), paths }, seconds, counts };
  }
}

/** Over a budget, or failing as an overloaded path does. */
export function isStrained({ documentRate, collectionRate, errors }: Measurement, budgets: Config['budgets']): boolean {
  return (
    isOver(documentRate, budgets.document) ||
    isOver(collectionRate, budgets.indexRange) ||
    Object.keys(errors).some(isLoadCode)
  );
}

function isoTime(second: number): string {
  return new Date(second * 1000).toISOString().replace('.000', '');
}
