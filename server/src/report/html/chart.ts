import { counted, isOver } from '../../model/rates/factors';
import { rateAt } from '../../model/rates/what-if';
import { dirname } from '../../workspace/paths';
import { firstToBreak, type HotSpot } from '../hot-spots';
import { estimatesOf, loadText, percentText } from '../wording';
import { folded, markup, placeLink, type Links, type Markup } from './markup';

const ROWS_SHOWN = 10;
const STOPS = [1, 2, 3, 4, 5, 6]
  .flatMap((power) => [1, 1.5, 2, 3, 5, 7].map((step) => step * 10 ** power))
  .slice(0, -5);
/** The axis runs from a hundredth of the budget to a hundred times it. */
const DECADES = 4;

/** What one row shows at one stop of the slider. */
type Frame = [width: string, load: string, standing: string, isOver: boolean, estimate: string];

/** The engine works out every stop, so the page's script only picks one. */
export const CHART_SCRIPT = `
const slider = document.getElementById('users');
const stops = slider && JSON.parse(slider.dataset.stops);
const rows = [...document.querySelectorAll('[data-frames]')].map((row) => [row, JSON.parse(row.dataset.frames)]);
function show() {
  const [users, verdict] = stops[slider.value];
  slider.setAttribute('aria-valuetext', users);
  document.getElementById('users-text').textContent = users;
  document.getElementById('verdict').textContent = verdict;
  for (const [row, frames] of rows) {
    const [width, load, standing, isOver, estimate] = frames[slider.value];
    row.querySelector('.bar').setAttribute('width', width);
    row.querySelector('.load').textContent = load;
    row.querySelector('.standing').textContent = standing;
    row.querySelector('.estimate').textContent = estimate;
    row.classList.toggle('over', isOver);
  }
}
slider?.addEventListener('input', show);
`;

/** Each load against its budget. All the spots have a rate. */
export function chart(spots: HotSpot[], activeUsers: number, links: Links): Markup {
  const stops = [...new Set([...STOPS, activeUsers, firstToBreak(spots)?.breakEvenUsers || activeUsers])].sort(
    (a, b) => a - b,
  );
  const now = stops.indexOf(activeUsers);
  const frames = spots.map((spot) => stops.map((users) => frameOf(spot, users, users === activeUsers)));
  const labels = stops.map((users, stop) => {
    const over = frames.filter((own) => own[stop]![3]).length;
    return [counted(users, 'active user'), `${over || 'None'} of ${spots.length} over budget`] as const;
  });
  const rows = spots.map((spot, index) => row(spot, frames[index]!, now, links));
  const [users, verdict] = labels[now]!;
  return markup`
<section class="card" aria-labelledby="chart">
  <h2 id="chart">Load against budget</h2>
  <div class="controls">
    <label for="users" id="users-text">${users}</label>
    <input id="users" type="range" min="0" max="${stops.length - 1}" value="${now}" autocomplete="off"
      aria-label="Active users" aria-valuetext="${users}" data-stops="${JSON.stringify(labels)}">
    <output id="verdict" for="users">${verdict}</output>
  </div>
  <svg class="patterns" aria-hidden="true"><pattern id="stripes" width="7" height="7" patternUnits="userSpaceOnUse"
    patternTransform="rotate(45)"><rect width="7" height="7" opacity="0.55"/><rect width="4" height="7"/></pattern></svg>
  ${folded(rows, ROWS_SHOWN, table)}
  <p class="note">Each row is the busiest document of a path, or the busiest end of an index. The scale is logarithmic.
    Budgets are planning figures: a load over one gets slow before it fails.</p>
</section>`;
}

function table(rows: Markup[]): Markup {
  return markup`
<table><thead><tr>
  <th scope="col">Document or index range</th>
  <th scope="col" class="plot"><span class="axis"><span>1%</span><b>budget</b><span>100×</span></span></th>
  <th scope="col" class="figures">Load</th><th scope="col" class="break-even">Break-even</th>
</tr></thead><tbody>${rows}</tbody></table>`;
}

function row(spot: HotSpot, frames: Frame[], now: number, links: Links): Markup {
  const { name, kind, writers, breakEvenUsers, basis, flows } = spot;
  const [width, load, standing, over, estimate] = frames[now]!;
  const moves = new Set(frames.map(String)).size > 1;
  const { place } = writers[0]!;
  const others = writers.length > 1 && ` and ${writers.length - 1} more`;
  const date = basis === 'measured' && flows.find((flow) => flow.measured)?.measured!.date;
  return markup`
<tr class="${over && 'over'}" ${moves && markup`data-frames="${JSON.stringify(frames)}"`}>
  <th scope="row"><span class="name">${name.split(/(?<=\/)/).map((part) => markup`${part}<wbr>`)}</span>
    <small>${kind !== 'document' && `${kind} · `}${placeLink(place, links, dirname(place.file))}${others}</small></th>
  <td class="plot"><svg aria-hidden="true"><rect class="track" y="20%" width="100%" height="60%" rx="3"/>
    <rect class="bar" y="20%" width="${width}" height="60%" rx="3"/><line x1="50%" x2="50%" y2="100%"/></svg></td>
  <td><span class="load">${load}</span><small class="standing">${standing}</small><small class="estimate">${estimate}</small></td>
  <td>${breakEvenUsers ? counted(breakEvenUsers, 'user') : over ? 'already over' : 'none'}<small>${basis} ${date}</small></td>
</tr>`;
}

function frameOf(spot: HotSpot, users: number, isNow: boolean): Frame {
  const moved = isNow ? undefined : rateAt(spot.flows, users);
  const rate = moved ?? spot.rate!;
  const usage = rate / spot.budget;
  const position = Math.min(1, Math.max(0.01, Math.log10(usage) / DECADES + 0.5));
  const over = moved === undefined ? spot.isHot : isOver(rate, spot.budget);
  const times = `${Number(usage.toFixed(usage < 1.1 ? 3 : usage < 10 ? 1 : 0)).toLocaleString('en')}× the budget`;
  // Only one user's own document can add up to more than its budget and not be hot.
  const standing = over
    ? `▲ ${times}`
    : isOver(rate, spot.budget)
      ? 'at one user’s pace'
      : `${percentText(usage)} of the budget`;
  return [`${(position * 100).toFixed(1)}%`, loadText({ ...spot, rate }), standing, over, estimateText(spot, users)];
}

/** A measured rate stays where it is, and the estimate beside it moves. */
function estimateText({ flows, basis }: HotSpot, users: number): string {
  const rate = basis === 'measured' ? rateAt(estimatesOf(flows), users) : undefined;
  return rate === undefined ? '' : `estimate ${loadText({ rate, basis, isLowerBound: false })}`;
}
