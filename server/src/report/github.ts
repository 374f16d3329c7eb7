import { relative } from '../workspace/paths';
import type { Place } from '../workspace/text';
import { worstFirst, type Analysis } from './analysis';
import { gapsIn } from './gaps';
import { printable } from './printable';
import { summaryLine } from './summary';

const COMMANDS = { info: 'notice', warning: 'warning', error: 'error' } as const;

/** Workflow commands, which GitHub Actions shows as annotations. It shows only the first few, so the worst lead. */
export function githubReport(analysis: Analysis, base: string): string {
  const annotation = (command: string, title: string, text: string, file: string, place?: Place): string => {
    const properties = Object.entries({ file: relative(base, file), ...positionOf(place), title });
    return `::${command} ${properties.map(([key, value]) => `${key}=${escapeProperty(String(value))}`).join(',')}::${escapeData(text)}`;
  };
  return [
    ...worstFirst(analysis.findings).map(({ severity, rule, message, place }) =>
      annotation(COMMANDS[severity], `Firebreak ${rule}`, message, place.file, place),
    ),
    ...gapsIn(analysis).map(({ text, file, place }) => annotation('notice', 'Firebreak', text, file, place)),
    summaryLine([analysis]),
  ].join('\n');
}

/** GitHub takes columns only for a range within one line. */
function positionOf(place: Place | undefined): Record<string, number> {
  if (!place) return {};
  const { start, end } = place;
  return {
    line: start.line,
    endLine: end.line,
    ...(start.line === end.line && { col: start.column, endColumn: end.column }),
  };
}

function escapeData(text: string): string {
  return printable(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}
