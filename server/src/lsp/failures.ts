import { MessageType } from 'vscode-languageserver';
import { tell } from './page-presenter';
import type { Session } from './session';

const warned = new WeakSet<Session>();

/** Answers with `fallback` when the work fails, so that one bug ends neither the server nor the other features. */
export async function guarded<T>(session: Session, fallback: T, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    report(session, error);
    return fallback;
  }
}

export function inBackground(session: Session, work: Promise<unknown>): void {
  work.catch((error: unknown) => report(session, error));
}

/** A failure must not pass for a clean result, nor raise a notification on every keystroke. */
function report(session: Session, error: unknown): void {
  session.connection.console.error((error instanceof Error && error.stack) || String(error));
  if (warned.has(session)) return;
  warned.add(session);
  const message = 'Firebreak hit an internal error, so its results may be incomplete. Its log has the details.';
  tell(session, message, MessageType.Error).catch(() => undefined);
}
