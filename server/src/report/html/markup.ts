import type { Place } from '../../workspace/text';
import { placeText } from '../places';
import { printable } from '../printable';

/** HTML that is safe as it stands. Only `markup` and the page's own constants make it. */
export class Markup {
  readonly html: string;

  constructor(html: string) {
    this.html = html;
  }
}

type Content = Markup | string | number | false | undefined | Content[];

/** Where paths start from, and where a place leads, if anywhere. */
export interface Links {
  base: string;
  hrefOf?(place: Place): string;
}

/** A template in which every string is text. */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((html, part, index) => html + htmlOf(contents[index - 1]) + part));
}

export function placeLink(place: Place, { base, hrefOf }: Links, shownFrom = base): Markup {
  const [text, title] = [placeText(place, shownFrom), placeText(place, base)];
  const attributes = markup`class="place" ${text !== title && markup`title="${title}"`}`;
  return hrefOf
    ? markup`<a ${attributes} href="${hrefOf(place)}">${text}</a>`
    : markup`<span ${attributes}>${text}</span>`;
}

/** Shows the first few, and folds the rest away. */
export function folded(items: Markup[], shown: number, wrap: (items: Markup[]) => Markup): Markup {
  const rest = items.slice(shown);
  const more =
    rest.length > 0 && markup`<details class="more"><summary>${rest.length} more</summary>${wrap(rest)}</details>`;
  return markup`${items.length > 0 && wrap(items.slice(0, shown))}${more}`;
}

export function list(items: Markup[]): Markup {
  return markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

function htmlOf(content: Content): string {
  if (content instanceof Markup) return content.html;
  if (Array.isArray(content)) return content.map(htmlOf).join('');
  if (content === false || content === undefined) return '';
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
