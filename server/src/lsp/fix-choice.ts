import type { Command } from 'vscode-languageserver';
import type { Analysis, Finding } from '../engine';
import type { Fix, FixId, OfferedFix } from '../fixes/fix';
import type { OpenDocument } from './documents';
import { inertText } from './escape';
import { COMMANDS } from './messages';
import type { Session } from './session';

/** Travels to the client and back, to find the same fix again. */
export interface FixReference {
  fix: FixId;
  variant: Fix['variant'];
  uri: string;
  version: number;
  lines: [first: number, last: number];
  /** Among the fixes of its ID and variant on these lines. */
  index: number;
}

export interface FixChoice {
  fix: Fix;
  finding?: Finding;
  reference: FixReference;
}

/** Its message is for the user. */
export class FixUnavailable extends Error {}

/** Lines are 1-based. */
export function fixesOnLines({ projects }: Session, document: OpenDocument, first: number, last: number): FixChoice[] {
  const { path } = document.file;
  return withReferences(projects.owner(path).engine.fixesAt(path, first, last), document, [first, last]);
}

/** For the findings on one line. Lenses ask on each keystroke, so no other fix is worked out. */
export function shardChoices(document: OpenDocument, onLine: Finding[], analysis: Analysis): FixChoice[] {
  const choices = onLine.flatMap((finding) =>
    analysis.fixesOf(finding, 'shard-counter').map((fix) => ({ fix, finding })),
  );
  const line = onLine[0]?.place.start.line ?? 0;
  return withReferences(choices, document, [line, line]);
}

function withReferences(
  choices: Omit<FixChoice, 'reference'>[],
  { uri, version }: OpenDocument,
  lines: FixReference['lines'],
): FixChoice[] {
  const counts = new Map<string, number>();
  return choices.map((choice) => {
    const { id, variant } = choice.fix;
    const index = counts.get(`${id} ${variant}`) ?? 0;
    counts.set(`${id} ${variant}`, index + 1);
    return { ...choice, reference: { fix: id, variant, uri, version, lines, index } };
  });
}

export function findFix(session: Session, reference: FixReference): OfferedFix {
  const document = session.documents.atUri(reference.uri);
  const choices = document?.version === reference.version ? fixesOnLines(session, document, ...reference.lines) : [];
  const isAlike = ({ fix }: FixChoice): boolean => fix.id === reference.fix && fix.variant === reference.variant;
  const fix = choices.filter(isAlike)[reference.index]?.fix;
  if (!fix) throw new FixUnavailable('The code has changed since this fix was offered. Choose it again.');
  if (fix.kind === 'refused') throw new FixUnavailable(fix.reason);
  return fix;
}

export function applyFixCommand({ fix, reference }: FixChoice): Command {
  return { title: inertText(fix.title), command: COMMANDS.applyFix, arguments: [reference] };
}
