import { createHash } from 'node:crypto';
import { counted, rateText } from '../../model/rates/factors';
import { basename, relative } from '../../workspace/paths';
import type { Analysis } from '../analysis';
import { gapsIn } from '../gaps';
import { firstToBreak, headline, hotSpotsIn, type HotSpot } from '../hot-spots';
import { unexplainedIn } from '../measurement';
import { summaryLine } from '../summary';
import { basisText, loadText, whyUnknown } from '../wording';
import { chart, CHART_SCRIPT } from './chart';
import { findingsSection } from './findings';
import { folded, list, Markup, markup, placeLink, type Links } from './markup';
import { STYLE } from './style';

const GAPS_SHOWN = 10;

/** One page that needs no other file, for a browser or the editor's panel. */
export function htmlReport(analyses: Analysis[], links: Links): string {
  const spots = hotSpotsIn(...analyses);
  const rated = spots.filter(({ rate }) => rate !== undefined);
  const first = firstToBreak(spots);
  const activeUsers = (first ?? rated[0])?.flows[0]!.config.traffic.activeUsers;
  const title = `Firebreak report · ${analyses.map(({ root }) => basename(root)).join(', ')}`;
  const policy = `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(CHART_SCRIPT)}; base-uri 'none'; form-action 'none'`;
  return markup`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body><main>
<header>
  <p class="note">${title}</p>
  <h1>${headline(spots)}</h1>
  ${first && lead(first, links)}
  <p class="note">${summaryLine(analyses)}</p>
</header>
${activeUsers !== undefined && chart(rated, activeUsers, links)}
${unexplainedSection(analyses)}
${findingsSection(analyses, activeUsers, links)}
${gapsSection(analyses, spots, links)}
</main><script>${new Markup(CHART_SCRIPT)}</script></body>
</html>`.html;
}

function lead(spot: HotSpot, links: Links): Markup {
  const { budget, basis, flows, writers, breakEvenUsers } = spot;
  const users =
    breakEvenUsers !== undefined ? ` with ${counted(flows[0]!.config.traffic.activeUsers, 'active user')}` : '';
  const advice =
    basis === 'assumed' && 'To replace the assumptions, set traffic in firebreak.json, or measure from audit logs.';
  return markup`<p>It gets ${loadText(spot)}${users} (${basisText(basis, flows)}), against a budget of ${rateText(budget)}.
    Its ${writers.length > 1 && 'busiest '}writer is ${placeLink(writers[0]!.place, links)}. ${advice}</p>`;
}

function unexplainedSection(analyses: Analysis[]): Markup | undefined {
  const paths = analyses.flatMap(unexplainedIn).map((text) => markup`${text}`);
  if (!paths.length) return undefined;
  return markup`<section><h2>Hot in the audit log, and not written by this code</h2>${folded(paths, GAPS_SHOWN, list)}</section>`;
}

function gapsSection(analyses: Analysis[], spots: HotSpot[], links: Links): Markup {
  const configErrors = analyses.flatMap((analysis) => analysis.configErrors);
  const files = analyses.flatMap(gapsIn).map(({ file, place, text }) => {
    const where = place ? placeLink(place, links) : markup`<span class="place">${relative(links.base, file)}</span>`;
    return markup`${where} ${text}`;
  });
  const unrated = spots
    .filter(({ rate }) => rate === undefined)
    .map(
      (spot) =>
        markup`${placeLink(spot.writers[0]!.place, links)} The rate on ${spot.name} is unknown: ${whyUnknown(spot.flows)}.`,
    );
  const gaps = [
    ...configErrors.map(({ place, message }) => markup`${placeLink(place, links)} ${message}`),
    ...files,
    ...unrated,
  ];
  return markup`
<section>
  <h2>What could not be analysed</h2>
  ${gaps.length ? folded(gaps, GAPS_SHOWN, list) : markup`<p>No file was skipped, and no rate is unknown.</p>`}
  <p class="note">Tests, ignored files and writes inside installed packages are never analysed.</p>
</section>`;
}

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
