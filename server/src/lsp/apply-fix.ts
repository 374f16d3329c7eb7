import { MessageType, type Location } from 'vscode-languageserver';
import { SUPPRESSION_REASON } from '../engine';
import type { FixPlan, OfferedFix } from '../fixes/fix';
import { TextFile } from '../workspace/text';
import { inertText } from './escape';
import { inBackground } from './failures';
import { findFix, FixUnavailable, type FixReference } from './fix-choice';
import { tell, type PagePresenter } from './page-presenter';
import { pageText, planPage } from './pages';
import type { Session } from './session';
import { workspaceEdit } from './workspace-edit';

/** What is left to do once a fix's edit is in. */
export interface FollowUp {
  select?: Location;
  message?: string;
}

export async function applyFix(session: Session, presenter: PagePresenter, reference: FixReference): Promise<void> {
  try {
    const fix = findFix(session, reference);
    const plan = fix.plan();
    if (fix.changesLayout && !(await presentPlan(session, presenter, fix, plan))) return;
    const edit = workspaceEdit(session, fix, plan);
    const rest = followUp(session, fix, plan);
    const { applied } = await session.connection.workspace.applyEdit({
      label: inertText(fix.title),
      edit,
      metadata: { isRefactoring: fix.changesLayout },
    });
    if (applied) await finishFix(session, rest);
  } catch (error) {
    if (!(error instanceof FixUnavailable)) throw error;
    await tell(session, error.message, MessageType.Warning);
  }
}

export function followUp(session: Session, fix: OfferedFix, plan: FixPlan): FollowUp {
  if (fix.id === 'suppress') return { select: reasonLocation(session, plan) };
  if (!fix.changesLayout) return { message: plan.notes.join(' ') };
  return session.support.pages ? {} : { message: pageText(planPage(fix.title, plan)) };
}

export async function finishFix(session: Session, { select, message }: FollowUp): Promise<void> {
  // VS Code cuts a notification down to one line unless it has a button.
  if (message && session.support.pages) {
    inBackground(session, session.connection.window.showInformationMessage(inertText(message), { title: 'OK' }));
  } else if (message) await tell(session, message);
  if (select && session.support.showDocument) {
    await session.connection.window.showDocument({ uri: select.uri, selection: select.range, takeFocus: true });
  }
}

/** False if the user turned the plan down. A client with change annotations asks by itself, with the edit. */
async function presentPlan(
  session: Session,
  presenter: PagePresenter,
  fix: OfferedFix,
  plan: FixPlan,
): Promise<boolean> {
  const page = planPage(fix.title, plan);
  if (session.support.pages) await presenter.show(() => Promise.resolve(page));
  if (session.support.annotatedEdits) return true;
  const apply = { title: 'Apply' };
  const answer = await session.connection.window.showInformationMessage(inertText(pageText(page)), apply, {
    title: 'Cancel',
  });
  return answer?.title === apply.title;
}

/** Where the placeholder stands after a suppression's one change. */
function reasonLocation({ documents }: Session, plan: FixPlan): Location | undefined {
  const [edit] = plan.edits;
  const change = edit?.changes[0];
  if (!edit || !change?.text.includes(SUPPRESSION_REASON)) return undefined;
  const edited = new TextFile(edit.file.path, edit.file.text.slice(0, change.start) + change.text);
  const start = edited.text.lastIndexOf(SUPPRESSION_REASON);
  return documents.location(edited.place({ start, end: start + SUPPRESSION_REASON.length }));
}
