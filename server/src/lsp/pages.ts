import type { Fix, FixPlan } from '../fixes/fix';
import type { Explanation } from '../report/explanation';
import { escapeMarkdown } from '../report/markdown';
import { basename } from '../workspace/paths';
import type { Documents } from './documents';
import type { Page, PageLine } from './messages';

/** Refusals are repeated here because VS Code's quick-fix menu leaves disabled actions out. */
export function explanationPage(documents: Documents, { title, sections }: Explanation, fixes: Fix[]): Page {
  const derivation = sections.map(({ heading, lines }) => ({
    heading,
    lines: lines.map(({ text, place }) => ({
      text,
      link: place && { label: `${basename(place.file)}:${place.start.line}`, location: documents.location(place) },
    })),
  }));
  const refusals = fixes
    .filter((fix) => fix.kind === 'refused')
    .map((fix) => ({ heading: `Not offered: ${fix.title}`, lines: [{ text: fix.reason }] }));
  return { title, sections: [...derivation, ...refusals] };
}

export function planPage(title: string, { notes, steps, undo }: FixPlan): Page {
  const sections = [
    { heading: 'What changes', lines: notes.map((text) => ({ text })) },
    { heading: 'Deploy in this order', numbered: true, lines: steps },
    { heading: 'To undo', lines: undo ? [{ text: undo }] : [] },
  ];
  return { title, sections: sections.filter(({ lines }) => lines.length > 0) };
}

export function pageText({ title, sections }: Page): string {
  const blocks = sections.map(({ heading, numbered, lines }) => {
    const items = lines.map(({ text, link, code }, index) => {
      const marker = numbered ? `${index + 1}.` : '-';
      return `${marker} ${text}${link ? ` (${link.label})` : ''}${code ? `\n${code}` : ''}`;
    });
    return [heading, ...items].join('\n');
  });
  return [title, ...blocks].join('\n\n');
}

/** For explanations, which hold links but no code. */
export function pageMarkdown({ title, sections }: Page): string {
  const blocks = sections.map(
    ({ heading, lines }) => `**${escapeMarkdown(heading)}**\n\n${lines.map(markdownItem).join('\n')}`,
  );
  return [`### ${escapeMarkdown(title)}`, ...blocks].join('\n\n');
}

function markdownItem({ text, link }: PageLine): string {
  if (!link) return `- ${escapeMarkdown(text)}`;
  const { uri, range } = link.location;
  const target = `${uri}#L${range.start.line + 1},${range.start.character + 1}`;
  return `- ${escapeMarkdown(text)} [${escapeMarkdown(link.label)}](<${target}>)`;
}
