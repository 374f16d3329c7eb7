import {
  CodeActionKind,
  CodeActionTriggerKind,
  MessageType,
  type CancellationToken,
  type CodeAction,
  type CodeActionContext,
  type CodeActionParams,
} from 'vscode-languageserver';
import type { OfferedFix } from '../fixes/fix';
import { followUp } from './apply-fix';
import { findingDiagnostic } from './diagnostics';
import { inertText } from './escape';
import {
  applyFixCommand,
  findFix,
  fixesOnLines,
  FixUnavailable,
  type FixChoice,
  type FixReference,
} from './fix-choice';
import { COMMANDS, PLAN_RAMP } from './messages';
import { tell } from './page-presenter';
import type { Session } from './session';
import { workspaceEdit } from './workspace-edit';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.firebreak`;

export async function codeActions(
  session: Session,
  params: CodeActionParams,
  token: CancellationToken,
): Promise<CodeAction[]> {
  const { documents, projects, support } = session;
  const { textDocument, range, context } = params;
  // Saving asks for source actions, and must not wait for an analysis.
  const wantsAll = asksForFixAll(context);
  if (context.only && !context.only.includes(CodeActionKind.QuickFix) && !wantsAll) return [];
  const document = documents.atUri(textDocument.uri);
  if (!document) return [];
  await projects.owner(document.file.path).analyze();
  // Each move of the cursor during an analysis leaves a request behind.
  if (token.isCancellationRequested || documents.atUri(textDocument.uri) !== document) return [];
  if (wantsAll) return fixAllActions(session, document.file.path);
  const choices = fixesOnLines(session, document, range.start.line + 1, range.end.line + 1);
  return [...choices.map((choice) => codeAction(session, choice)), ...rampActions(session, choices)].filter(
    (action) => support.disabledActions || !action.disabled,
  );
}

export async function resolveCodeAction(session: Session, action: CodeAction): Promise<CodeAction> {
  if (action.edit || action.command || action.disabled) return action;
  try {
    return withEdit(session, action, findFix(session, action.data as FixReference));
  } catch (error) {
    if (!(error instanceof FixUnavailable)) throw error;
    await tell(session, error.message, MessageType.Warning);
    return action;
  }
}

/** On save, only a setting that names Firebreak counts: one for all linters should not rewrite transactions unasked. */
function asksForFixAll({ only = [], triggerKind }: CodeActionContext): boolean {
  const isGeneral = only.includes(CodeActionKind.SourceFixAll) || only.includes(CodeActionKind.Source);
  return only.includes(FIX_ALL) || (isGeneral && triggerKind !== CodeActionTriggerKind.Automatic);
}

function fixAllActions(session: Session, file: string): CodeAction[] {
  const fix = session.projects.owner(file).engine.fixAll(file);
  if (!fix) return [];
  return [
    {
      title: `Firebreak: ${fix.title}`,
      kind: FIX_ALL,
      data: { fix: fix.id },
      edit: workspaceEdit(session, fix, fix.plan()),
    },
  ];
}

function codeAction(session: Session, choice: FixChoice): CodeAction {
  const { fix, finding, reference } = choice;
  const action: CodeAction = {
    title: inertText(fix.title),
    kind: CodeActionKind.QuickFix,
    diagnostics: finding && [findingDiagnostic(session.documents, finding)],
    isPreferred: fix.kind === 'offered' && !fix.changesLayout && fix.id !== 'suppress',
    data: reference,
  };
  const refused = (reason: string): CodeAction => ({
    ...action,
    isPreferred: false,
    disabled: { reason: inertText(reason) },
  });
  if (fix.kind === 'refused') return refused(fix.reason);
  // VS Code checks an edit's versions only when the server applies it, and a plan has to open before its preview.
  if (session.support.pages) return { ...action, command: applyFixCommand(choice) };
  if (session.support.lazyEdits) return action;
  try {
    return withEdit(session, action, fix);
  } catch (error) {
    if (!(error instanceof FixUnavailable)) throw error;
    return refused(error.message);
  }
}

/** It asks for a rate, which only Firebreak's own client can. */
function rampActions({ support }: Session, choices: FixChoice[]): CodeAction[] {
  const command = { title: 'Plan a ramp', command: PLAN_RAMP };
  const isBulk = choices.some(({ finding }) => finding?.rule === 'unthrottled-bulk-write');
  return support.pages && isBulk ? [{ title: command.title, kind: CodeActionKind.QuickFix, command, data: {} }] : [];
}

function withEdit(session: Session, action: CodeAction, fix: OfferedFix): CodeAction {
  const plan = fix.plan();
  return {
    ...action,
    edit: workspaceEdit(session, fix, plan),
    command: { title: action.title, command: COMMANDS.finishFix, arguments: [followUp(session, fix, plan)] },
  };
}
