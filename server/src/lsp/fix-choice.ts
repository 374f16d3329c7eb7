import type { Command } from 'vscode-languageserver';
import type { Finding } from '../engine';
import type { Fix, FixId, OfferedFix } from '../fixes/fix';
import type { OpenDocument } from './documents';
import { inertText } from './escape';
import { COMMANDS } from './messages';
import type { Session } from './session';

/** Travels to the client and back, to find the same fix again. */
export interface FixReference {
  fix: FixId;
  uri: string;
  version: number;
  lines: [first: number, last: number];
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
  const { uri, version, file } = document;
  return projects
    .owner(file.path)
    .engine.fixesAt(file.path, first, last)
    .map((choice, index) => ({
      ...choice,
      reference: { fix: choice.fix.id, uri, version, lines: [first, last], index },
    }));
}

export function findFix(session: Session, reference: FixReference): OfferedFix {
  const document = session.documents.atUri(reference.uri);
  const fix =
    document?.version === reference.version
      ? fixesOnLines(session, document, ...reference.lines)[reference.index]?.fix
      : undefined;
  if (fix?.id !== reference.fix)
    throw new FixUnavailable('The code has changed since this fix was offered. Choose it again.');
  if (fix.kind === 'refused') throw new FixUnavailable(fix.reason);
  return fix;
}

export function applyFixCommand({ fix, reference }: FixChoice): Command {
  return { title: inertText(fix.title), command: COMMANDS.applyFix, arguments: [reference] };
}
