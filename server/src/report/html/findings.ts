import type { Fix } from '../../fixes/fix';
import { counted } from '../../model/rates/factors';
import type { RuleId } from '../../workspace/config';
import { indexedBy } from '../../workspace/lists';
import type { Place, TextFile } from '../../workspace/text';
import { worstFirst, type Analysis, type Finding } from '../analysis';
import type { Section } from '../explanation';
import { lensesAt } from '../lens';
import { fixCommand } from '../places';
import { remedySections } from '../remedies';
import { RULE_TITLES } from '../rule-titles';
import { folded, list, markup, placeLink, type Links, type Markup } from './markup';

const CONTEXT_LINES = 2;
const FRAME_WIDTH = 200;
const CARDS_SHOWN = 3;
const RELATED_SHOWN = 3;

/** Grouped by rule: errors, then the rules about load, then the rest by severity. */
export function findingsSection(analyses: Analysis[], activeUsers: number | undefined, links: Links): Markup {
  const owners = new Map(analyses.flatMap((analysis) => analysis.findings.map((one) => [one, analysis] as const)));
  const busiestFirst = [...owners.keys()].sort((a, b) => loadOf(b) - loadOf(a));
  const byRule = indexedBy(worstFirst(busiestFirst), (finding) => finding.rule);
  const rank = ([rule, [worst]]: [RuleId, Finding[]]): number =>
    worst!.severity === 'error' ? 0 : rule.startsWith('hot-') ? 1 : 2;
  const groups = [...byRule]
    .sort((a, b) => rank(a) - rank(b))
    .map(([rule, findings]) => {
      const cards = findings.map((finding) => findingCard(finding, owners.get(finding)!, links));
      return markup`<h3>${RULE_TITLES[rule]} <span class="note">${rule} · ${findings.length}</span></h3>
      ${folded(cards, CARDS_SHOWN, (some) => markup`${some}`)}`;
    });
  const isBaselined = analyses.some(({ accepted }) => accepted.length);
  return markup`
<section>
  <h2>${isBaselined ? 'New findings' : 'Findings'}${activeUsers !== undefined && ` at ${counted(activeUsers, 'active user')}`}</h2>
  ${groups.length ? groups : markup`<p>None in what was analysed.</p>`}
</section>`;
}

function loadOf({ rule, write }: Finding): number {
  return (rule === 'hot-document' && write?.rate) || 0;
}

function findingCard(finding: Finding, analysis: Analysis, links: Links): Markup {
  const { severity, rule, place, message, related, write } = finding;
  const file = analysis.textOf(place.file);
  const remedies = write && rule === 'hot-document' ? remedySections(write) : [];
  const lenses = lensesAt(analysis, place.file, place.start.line);
  const lens = lenses.find((one) => one.place.start.column === place.start.column) ?? lenses[0];
  const derivation = lens?.explain().sections.filter(({ heading }) => heading !== remedies[0]?.heading) ?? [];
  const fixes = analysis.fixesOf(finding);
  return markup`
<article class="card">
  <h4><span class="severity ${severity}">${severity}</span> ${placeLink(place, links)}</h4>
  <p>${message}</p>
  ${file && codeFrame(file, place)}
  ${folded(
    related.map((one) => markup`${one.message} ${placeLink(one.place, links)}`),
    RELATED_SHOWN,
    list,
  )}
  ${lens && disclosure('How the rate is worked out', sectionsOf(derivation, links))}
  ${remedies.length > 0 && disclosure('Remedies and their cost', sectionsOf(remedies, links))}
  ${fixes.map((fix) => fixDisclosure(fix, fixCommand(place, analysis.root, fix.id)))}
</article>`;
}

function fixDisclosure(fix: Fix, command: string): Markup {
  if (fix.kind === 'refused') return disclosure(`Not offered: ${fix.title}`, markup`<p>${fix.reason}</p>`);
  const { notes, steps } = fix.plan();
  const order = markup`<h5>Deploy in this order</h5><ol>${steps.map(({ text }) => markup`<li>${text}</li>`)}</ol>`;
  return disclosure(
    `Fix: ${fix.title}`,
    markup`${list(notes.map((note) => markup`${note}`))}${steps.length > 0 && order}
      <p>For the diff, use the quick fix in the editor, or run <code>${command}</code></p>`,
  );
}

function disclosure(summary: string, body: Markup): Markup {
  return markup`<details><summary>${summary}</summary><div>${body}</div></details>`;
}

function sectionsOf(sections: Section[], links: Links): Markup {
  const lineOf = ({ text, place }: Section['lines'][number]): Markup =>
    markup`${text} ${place && placeLink(place, links)}`;
  return markup`${sections.map(({ heading, lines }) => markup`<h5>${heading}</h5>${list(lines.map(lineOf))}`)}`;
}

function codeFrame(file: TextFile, { start, end }: Place): Markup {
  const numbers = Array.from(
    { length: 2 * CONTEXT_LINES + 1 },
    (_, index) => start.line - CONTEXT_LINES + index,
  ).filter((line) => line > 0 && file.lineText(line).trim());
  const indent = Math.min(...numbers.map((line) => file.lineText(line).search(/\S/)));
  const from = start.column > FRAME_WIDTH ? start.column - FRAME_WIDTH / 4 : Math.min(indent, start.column - 1);
  const lines = numbers.map((line) => {
    const text = file.lineText(line).slice(0, from + FRAME_WIDTH);
    const markEnd = end.line === line ? end.column - 1 : text.length;
    const code =
      line === start.line
        ? markup`${text.slice(from, start.column - 1)}<mark>${text.slice(start.column - 1, markEnd)}</mark>${text.slice(markEnd)}`
        : text.slice(from);
    return markup`<span data-line="${line}">${code}</span>`;
  });
  return markup`<pre>${lines}</pre>`;
}
