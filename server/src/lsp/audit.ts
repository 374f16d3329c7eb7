import { RequestType0, type CancellationToken } from 'vscode-languageserver';
import type { Analysis } from '../engine';
import { gapsIn } from '../report/gaps';
import { firstToBreak, headline, hotSpotsIn, standingText, type HotSpot } from '../report/hot-spots';
import { htmlReport } from '../report/html/page';
import { placeText } from '../report/places';
import { printable } from '../report/printable';
import { summaryLine } from '../report/summary';
import { loadText } from '../report/wording';
import { basename, dirname } from '../workspace/paths';
import type { Place } from '../workspace/text';
import { unlessCancelled } from './cancellation';
import { placeHref, REPORT, WRITE_MAP, type MapSpot, type WriteMap } from './messages';
import type { Session } from './session';

/** Views of the whole workspace. They are worked out only when the client asks. */
export function serveAudit(session: Session): void {
  const { connection, documents } = session;
  const analysesFor = (token: CancellationToken): Promise<Analysis[]> => unlessCancelled(token, analyzeAll(session));
  connection.onRequest(new RequestType0(WRITE_MAP), async (token) => writeMap(session, await analysesFor(token)));
  connection.onRequest(new RequestType0(REPORT), async (token) => {
    const analyses = await analysesFor(token);
    const hrefOf = (place: Place): string => placeHref(documents.location(place));
    return htmlReport(analyses, { base: baseOf(analyses), hrefOf });
  });
}

/** A stray file that is open beside the workspace is no part of its audit. */
async function analyzeAll({ projects }: Session): Promise<Analysis[]> {
  const roots = projects.roots();
  return Promise.all((roots.length ? roots : projects.all()).map((project) => project.analyze()));
}

function baseOf(analyses: Analysis[]): string {
  const root = analyses[0]?.root ?? '/';
  return analyses.length > 1 ? dirname(root) : root;
}

function writeMap({ documents }: Session, analyses: Analysis[]): WriteMap {
  const spots = hotSpotsIn(...analyses);
  const first = firstToBreak(spots);
  const base = baseOf(analyses);
  const mapSpot = (spot: HotSpot): MapSpot => ({
    kind: spot.kind,
    name: printable(spot.name),
    isHot: spot.isHot,
    load: loadText(spot),
    standing: standingText(spot),
    writers: spot.writers.map((writer) => ({
      label: printable(`${basename(writer.place.file)}:${writer.place.start.line}`),
      path: placeText(writer.place, base),
      load: `${writer.op} · ${loadText(writer)}`,
      location: documents.location(writer.place),
    })),
  });
  return {
    headline: printable(headline(spots)),
    summary: summaryLine(analyses),
    breakEvenUsers: first?.breakEvenUsers || undefined,
    isComplete: analyses.every((analysis) => !gapsIn(analysis).length && !analysis.configErrors.length),
    spots: spots.map(mapSpot),
  };
}
