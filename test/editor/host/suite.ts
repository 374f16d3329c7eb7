import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const { commands, languages, window, workspace } = vscode;
const uri = (name: string) => vscode.Uri.joinPath(workspace.workspaceFolders![0].uri, name);
const settings = () => workspace.getConfiguration('firebreak.rates');
const write = (name: string, text: string) => workspace.fs.writeFile(uri(name), Buffer.from(text));

async function eventually(check: () => unknown) {
  for (let attemptsLeft = 300; ; attemptsLeft--) {
    try {
      return await check();
    } catch (error) {
      if (attemptsLeft === 0) throw error;
      await sleep(100);
    }
  }
}

function expectRules(name: string, expected: string[]) {
  return eventually(() => {
    const findings = languages.getDiagnostics(uri(name)).filter(({ source }) => source === 'Firebreak');
    assert.deepEqual(
      findings.map(({ code }) => (code as { value: string }).value),
      expected,
    );
  });
}

async function lensTitles(name: string) {
  const lenses = await commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', uri(name));
  return lenses.map(({ command }) => command!.title).join(' | ');
}

async function replace(editor: vscode.TextEditor, from: string, to: string) {
  const start = editor.document.getText().indexOf(from);
  const range = new vscode.Range(editor.document.positionAt(start), editor.document.positionAt(start + from.length));
  assert.ok(await editor.edit((builder) => builder.replace(range, to)));
}

async function quickFix(name: string, line: number, title: RegExp) {
  const range = new vscode.Range(line - 1, 8, line - 1, 8);
  return eventually(async () => {
    const actions = await commands.executeCommand<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      uri(name),
      range,
      'quickfix',
    );
    const { command, arguments: args = [] } = actions.find((action) => title.test(action.title))!.command!;
    return () => commands.executeCommand(command, ...args);
  }) as Promise<() => Thenable<unknown>>;
}

teardown(async () => {
  await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  await workspace.getConfiguration().update('firebreak.rates.style', undefined, true);
});

test('the lens and the finding follow unsaved text', async () => {
  const editor = await window.showTextDocument(uri('src/views.ts'));
  await expectRules('src/views.ts', ['hot-document']);
  assert.match(await lensTitles('src/views.ts'), /3\.5 writes\/s on posts\/\{postId\}.* \| Shard/);

  await replace(editor, '3.5/s', '0.5/s');
  await expectRules('src/views.ts', []);
  assert.match(await lensTitles('src/views.ts'), /0\.5 writes\/s/);
});

test('a setting turns lenses into inlay hints', async () => {
  await window.showTextDocument(uri('src/views.ts'));
  await settings().update('style', 'inlayHint', true);
  await eventually(async () => assert.equal(await lensTitles('src/views.ts'), ''));
  const range = new vscode.Range(0, 0, 10, 0);
  const hints = await commands.executeCommand<vscode.InlayHint[]>(
    'vscode.executeInlayHintProvider',
    uri('src/views.ts'),
    range,
  );
  assert.match(JSON.stringify(hints.map(({ label }) => label)), /3\.5 writes\/s/);
});

test('use-increment rewrites the transaction, but not once the text has moved on', async () => {
  const editor = await window.showTextDocument(uri('src/laps.ts'));
  const outdatedFix = await quickFix('src/laps.ts', 7, /increment\(/);
  await replace(editor, 'addLap', 'addOneLap');
  await outdatedFix();
  assert.match(editor.document.getText(), /runTransaction/);

  const fix = await quickFix('src/laps.ts', 7, /increment\(/);
  await fix();
  assert.match(editor.document.getText(), /laps: increment\(1\)/);
  await expectRules('src/laps.ts', []);
});

test('a suppression leaves its reason selected', async () => {
  const editor = await window.showTextDocument(uri('src/views.ts'));
  const fix = await quickFix('src/views.ts', 6, /hot-document/);
  await fix();
  await editor.edit((builder) => builder.replace(editor.selection, 'launch day only'));
  assert.match(editor.document.getText(), /firebreak-ignore hot-document -- launch day only\n/);
  await expectRules('src/views.ts', []);
});

test('each entry of an index file of any name gets a lens', async () => {
  const fields = [
    { fieldPath: 'views', order: 'DESCENDING' },
    { fieldPath: 'title', order: 'ASCENDING' },
  ];
  await write(
    'db/lookups.json',
    JSON.stringify({ indexes: [{ collectionGroup: 'posts', queryScope: 'COLLECTION', fields }] }),
  );
  await write('firebase.json', '{ "firestore": { "indexes": "db/lookups.json" } }');
  await window.showTextDocument(uri('db/lookups.json'));
  await eventually(async () => assert.match(await lensTitles('db/lookups.json'), /writes\/s.*posts/));
});

test('firebreak.json allows comments and completes from its schema', async () => {
  await write('firebreak.json', '{\n  // a comment\n  \n}');
  const { document } = await window.showTextDocument(uri('firebreak.json'));
  assert.equal(document.languageId, 'jsonc');
  await eventually(async () => {
    const position = new vscode.Position(2, 2);
    const { items } = await commands.executeCommand<vscode.CompletionList>(
      'vscode.executeCompletionItemProvider',
      document.uri,
      position,
    );
    assert.ok(items.some(({ label }) => label === 'budgets'));
  });
});

test('a scan covers unopened files, and follows their folder when it is renamed or deleted', async () => {
  await workspace.fs.copy(uri('src'), uri('copy'));
  await commands.executeCommand('firebreak.scanWorkspace');
  await expectRules('copy/laps.ts', ['transaction-to-increment']);

  await workspace.fs.rename(uri('copy'), uri('moved'));
  await expectRules('moved/laps.ts', ['transaction-to-increment']);
  await expectRules('copy/laps.ts', []);
  await workspace.fs.delete(uri('moved'), { recursive: true });
  await expectRules('moved/laps.ts', []);
});

test('the server comes back from a restart', async () => {
  await window.showTextDocument(uri('src/views.ts'));
  await commands.executeCommand('firebreak.restart');
  await eventually(async () => assert.match(await lensTitles('src/views.ts'), /3\.5 writes\/s/));
});
