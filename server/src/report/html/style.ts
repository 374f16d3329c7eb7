const LIGHT = `color-scheme: light; --paper: #fff; --ink: #1f2328; --faint: #59636e; --line: #d1d9e0; --well: #f3f5f7;
  --calm: #2f74c0; --hot: #c2410c; --error: #c01c28; --link: #0969da;`;
const DARK = `color-scheme: dark; --paper: #16191d; --ink: #e6edf3; --faint: #a2abb5; --line: #3d444d; --well: #ffffff0f;
  --calm: #62a5ee; --hot: #ff9254; --error: #ff8078; --link: #62a5ee;`;

/** A browser says which theme applies by a media query, and VS Code by a class on the body. */
export const STYLE = `
body { ${LIGHT} }
@media (prefers-color-scheme: dark) { body { ${DARK} } }
body.vscode-dark, body.vscode-high-contrast { ${DARK} }
body.vscode-light, body.vscode-high-contrast-light { ${LIGHT} }
body { --mono: var(--vscode-editor-font-family, ui-monospace), monospace; margin: 0; padding: 0; color: var(--ink);
  background: var(--vscode-editor-background, var(--paper)); overflow-wrap: anywhere;
  font: 14px/1.5 var(--vscode-font-family, system-ui), sans-serif; }
main { max-width: 1040px; margin: auto; padding: 16px 24px 48px; }
h1 { margin: 4px 0 8px; font-size: 1.7em; line-height: 1.25; font-weight: 650; }
h2 { margin: 32px 0 8px; font-size: 1.2em; font-weight: 650; }
h3, h4, h5 { margin: 0; font-size: 1em; font-weight: 600; }
h3 { margin: 22px 0 -4px; font-size: 1.05em; }
h5 { margin-top: 10px; }
p, ul, ol { margin: 6px 0; }
ul, ol { padding-left: 22px; }
small, .note, thead th, span.place { color: var(--faint); }
small { display: block; font-size: 0.86em; font-weight: 400; }
.note { font-size: 0.92em; }
.place { font-weight: 400; }
a { color: var(--vscode-textLink-foreground, var(--link)); text-decoration: underline dotted; text-underline-offset: 3px; }
:focus-visible { outline: 2px solid var(--vscode-focusBorder, var(--link)); outline-offset: 2px; }
.card { margin: 14px 0; padding: 14px 18px; border: 1px solid var(--line); border-radius: 8px; }
.card h2 { margin-top: 0; }

.controls { display: flex; flex-wrap: wrap; gap: 4px 16px; align-items: center; margin-bottom: 8px; font-weight: 600; }
.controls label, .controls output { flex: 0 0 13.5em; }
.controls output { text-align: right; }
.controls input { flex: 1 1 10em; accent-color: var(--calm); }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font-variant-numeric: tabular-nums; }
th, td { padding: 7px 16px 7px 0; text-align: left; border-bottom: 1px solid var(--line); }
thead th { font-size: 0.86em; font-weight: 400; }
th.plot { width: 27%; }
th.figures { width: 13.5em; }
th.break-even { width: 11.5em; padding-right: 0; }
.name { font: 600 0.95em var(--mono); }
.axis { display: grid; grid-template-columns: 1fr auto 1fr; white-space: nowrap; }
.axis :last-child { text-align: right; }
.plot svg { display: block; width: 100%; height: 28px; }
.patterns { position: absolute; width: 0; height: 0; fill: var(--hot); }
.track { fill: var(--well); }
.bar { fill: var(--calm); }
line { stroke: var(--ink); stroke-width: 2; }
.over .bar { fill: url(#stripes); }
.over .standing { color: var(--hot); font-weight: 600; }

.severity { margin-right: 6px; padding: 1px 8px; border: 1px solid; border-radius: 10px; font-size: 0.86em; color: var(--calm); }
.severity.warning { color: var(--hot); }
.severity.error { color: var(--error); }
h3 .note { margin-left: 6px; font-size: 0.88em; font-weight: 400; }
pre, code { font: 0.9em/1.6 var(--mono); color: inherit; background: var(--well); border-radius: 6px; }
code { padding: 2px 6px; }
pre { margin: 10px 0; padding: 8px 12px; white-space: pre-wrap; tab-size: 2; }
pre > span { display: block; padding-left: 6ch; }
pre > span::before { content: attr(data-line); display: inline-block; width: 6ch; margin-left: -6ch; color: var(--faint); }
mark { color: inherit; background: none; font-weight: 700; text-decoration: underline wavy var(--hot); text-underline-offset: 4px; }
summary { padding: 3px 0; cursor: pointer; }
details > div { margin: 0 0 10px 5px; padding-left: 14px; border-left: 2px solid var(--line); }

@media (max-width: 720px) {
  main { padding: 12px 12px 32px; }
  .card { padding: 12px; }
  .controls input { order: 1; flex-basis: 100%; }
  .controls label, .controls output { flex: 1 1 auto; }
  tr { display: grid; grid-template-columns: 3fr 2fr; padding: 6px 0; border-bottom: 1px solid var(--line); }
  th, td { padding: 0; border: 0; }
  tbody th, td.plot, th.plot { grid-column: 1 / -1; width: auto; }
  thead th:not(.plot) { position: absolute; width: 1px; height: 1px; overflow: hidden; }
}
`;
