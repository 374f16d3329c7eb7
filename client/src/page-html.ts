import { placeHref, type Page, type PageLine, type PageSection } from '../../server/src/lsp/messages';

const STYLE = `
  body { max-width: 52em; padding: 0 20px 20px; line-height: 1.5; overflow-wrap: anywhere; }
  h1 { font-size: 1.25em; font-weight: 600; }
  h2 { margin: 1.4em 0 0.4em; font-size: 1em; font-weight: 600; }
  ul, ol { margin: 0; padding-left: 1.5em; }
  li { margin: 0.25em 0; }
  a { white-space: nowrap; text-decoration: none; }
  a:hover { text-decoration: underline; }
  pre { padding: 8px 12px; overflow-x: auto; border-radius: 4px; background: var(--vscode-textCodeBlock-background);
        font-family: var(--vscode-editor-font-family); font-size: 0.92em; }
`;

export function pageHtml({ title, sections }: Page): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>${STYLE}</style>
</head>
<body><h1>${escapeHtml(title)}</h1>${sections.map(sectionHtml).join('')}</body>
</html>`;
}

function sectionHtml({ heading, numbered, lines }: PageSection): string {
  const list = numbered ? 'ol' : 'ul';
  return `<h2>${escapeHtml(heading)}</h2><${list}>${lines.map(lineHtml).join('')}</${list}>`;
}

function lineHtml({ text, link, code }: PageLine): string {
  let html = escapeHtml(text);
  if (link)
    html += ` <a href="${escapeHtml(placeHref(link.location))}" title="Go to this line">${escapeHtml(link.label)}</a>`;
  if (code) html += `<pre>${escapeHtml(code)}</pre>`;
  return `<li>${html}</li>`;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
