import {
  CreateFile,
  TextDocumentEdit,
  type AnnotatedTextEdit,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { FileEdit, FixPlan, OfferedFix } from '../fixes/fix';
import { Files } from '../workspace/files';
import { basename } from '../workspace/paths';
import { FILE_START } from './documents';
import { inertText } from './escape';
import { FixUnavailable } from './fix-choice';
import { pageText, planPage } from './pages';
import type { Session } from './session';

const CONFIRM = 'confirm';

/** Throws FixUnavailable where the plan would land on other text than it was made for, or the client cannot apply it. */
export function workspaceEdit(session: Session, fix: OfferedFix, plan: FixPlan): WorkspaceEdit {
  const { documents, support } = session;
  checkApplicable(session, plan);
  if (!support.versionedEdits) {
    return {
      changes: Object.fromEntries(plan.edits.map((edit) => [documents.uri(edit.file.path), textEdits(session, edit)])),
    };
  }

  const annotationId = fix.changesLayout && support.annotatedEdits ? fix.id : undefined;
  const inFile = (path: string, edits: TextEdit[]): TextDocumentEdit =>
    TextDocumentEdit.create(
      { uri: documents.uri(path), version: documents.atPath(path)?.version ?? null },
      edits.map((edit): TextEdit | AnnotatedTextEdit => (annotationId ? { ...edit, annotationId } : edit)),
    );
  // New files come first: if one cannot be created, nothing else has been touched.
  const documentChanges = [
    ...plan.newFiles.flatMap(({ path, text }) => [
      CreateFile.create(documents.uri(path), { overwrite: false, ignoreIfExists: false }, annotationId),
      inFile(path, [{ range: FILE_START, newText: text }]),
    ]),
    ...plan.edits.map((edit) => inFile(edit.file.path, textEdits(session, edit))),
  ];
  if (!annotationId) return { documentChanges };

  const label = inertText(fix.title);
  if (!support.pages) {
    const description = pageText(planPage(fix.title, plan));
    return { documentChanges, changeAnnotations: { [annotationId]: { label, description, needsConfirmation: true } } };
  }
  // VS Code previews an edit if any part needs confirmation, but leaves such parts unticked, which invites applying
  // half a fix. So the part that needs it is one that does nothing and is not listed: creating a file that exists.
  const previewTrigger = plan.edits
    .slice(0, 1)
    .map(({ file }) => CreateFile.create(documents.uri(file.path), { ignoreIfExists: true }, CONFIRM));
  return {
    documentChanges: [...documentChanges, ...previewTrigger],
    changeAnnotations: { [annotationId]: { label }, [CONFIRM]: { label, needsConfirmation: true } },
  };
}

function textEdits({ documents }: Session, { file, changes }: FileEdit): TextEdit[] {
  return changes.map((change) => ({ range: documents.range(file.place(change)), newText: change.text }));
}

function checkApplicable({ documents, projects, support }: Session, plan: FixPlan): void {
  // Read afresh, since a file watcher can be late or absent.
  const disk = new Files();
  const outOfDate = (path: string): FixUnavailable => {
    projects.changedOnDisk(path);
    return new FixUnavailable(`${basename(path)} has changed since it was read. Choose the fix again.`);
  };
  for (const { file } of plan.edits) {
    if ((documents.atPath(file.path)?.file ?? disk.read(file.path))?.text !== file.text) throw outOfDate(file.path);
  }
  for (const { path } of plan.newFiles) {
    if (!support.createFiles) {
      throw new FixUnavailable('This fix adds a file, which this editor cannot do. Apply it with `firebreak fix`.');
    }
    if (documents.atPath(path) || disk.exists(path)) throw outOfDate(path);
  }
}
