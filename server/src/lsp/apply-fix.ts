import { MessageType, type Location } from 'vscode-languageserver';
import { SUPPRESSION_REASON } from '../engine';
import type { FixPlan, OfferedFix } from '../fixes/fix';
import { TextFile } from '../workspace/text';
import { inertText } from './escape';
import { inBackground } from './failures';
import { findFix, FixUnavailable, type FixReference } from './fix-choice';
import type { Page } from './messages';
import { tell, type PagePresenter } from './page-presenter';
import { pageText, planPage } from './pages';
import type { Session } from './session';
import { workspaceEdit } from './workspace-edit';

/** What is left to do once a fix's edit is in. */
export interface FollowUp {
  select?: Location;
  plan?: Page;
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
    if (applied) await finishFix(session, presenter, rest);
  } catch (error) {
    if (!(error instanceof FixUnavailable)) throw error;
    await tell(session, error.message, MessageType.Warning);
  }
}

export function followUp(session: Session, fix: OfferedFix, plan: FixPlan): FollowUp {
  if (fix.id === 'suppress') return { select: reasonLocation(session, plan) };
  const isOnShow = fix.changesLayout && session.support.pages;
  const page = planPage(fix.title, plan);
  return isOnShow || page.sections.length === 0 ? {} : { plan: page };
}

export async function finishFix(session: Session, presenter: PagePresenter, { select, plan }: FollowUp): Promise<void> {
  if (plan && session.support.pages) inBackground(session, offerPlan(session, presenter, plan));
  else if (plan) await tell(session, pageText(plan));
  if (select && session.support.showDocument) {
    await session.connection.window.showDocument({ uri: select.uri, selection: select.range, takeFocus: true });
  }
}

/** A notification has room for the first note only. */
async function offerPlan({ connection }: Session, presenter: PagePresenter, plan: Page): Promise<void> {
  const firstNote = inertText(plan.sections[0]!.lines[0]!.text);
  const chosen = await connection.window.showInformationMessage(firstNote, { title: 'Show What Changes' });
  if (chosen) await presenter.show(() => Promise.resolve(plan));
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
