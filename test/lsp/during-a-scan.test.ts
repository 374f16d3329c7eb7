import { expect, test } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes, WorkDoneProgress } from 'vscode-languageserver';
import { statsWriter } from './sample-app';
import { startClient } from './test-client';

const FILES = Object.fromEntries(
  Array.from({ length: 1000 }, (_, index) => [`${index}.ts`, statsWriter('2/s').replace('stats', `stats${index}`)]),
);

/** Resolves once the server has reported its first progress. */
async function startScan() {
  const client = await startClient(FILES);
  const cancellation = new CancellationTokenSource();
  const progress = { percentage: 0, isOver: false };
  const begun = new Promise<void>((resolve) =>
    client.connection.onProgress(WorkDoneProgress.type, 'scan', (step) => {
      if (step.kind === 'end') progress.isOver = true;
      if (step.kind !== 'report') return;
      progress.percentage = step.percentage!;
      resolve();
    }),
  );
  const params = { command: 'firebreak.scan', workDoneToken: 'scan' };
  const scan = client.connection.sendRequest('workspace/executeCommand', params, cancellation.token);
  await begun;
  return { client, scan, progress, cancel: () => cancellation.cancel() };
}

test('requests are answered, and an edit is taken in', async () => {
  const { client, scan, progress } = await startScan();
  await client.run({ command: 'firebreak.ramp', arguments: ['2000'] });
  expect(client.received('window/showMessage')).toMatchObject([{ message: expect.stringContaining('Ramp to 2,000') }]);
  expect(progress.isOver).toBe(false);

  await client.open('0.ts', '');
  expect(await scan).toMatch(/^999 warnings/);
});

test('a request that waits for the analysis can be cancelled', async () => {
  const { client, scan, progress } = await startScan();
  const cancellation = new CancellationTokenSource();
  const answer = client.connection.sendRequest('firebreak/writeMap', cancellation.token);
  cancellation.cancel();
  await expect(answer).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
  expect(progress.isOver).toBe(false);
  await scan;
});

test('a cancelled scan stops early and reports nothing, and the next one works', async () => {
  const { client, scan, progress, cancel } = await startScan();
  cancel();
  expect(await scan).toBeNull();
  expect(progress.percentage).toBeLessThan(80);
  expect(client.rules('0.ts')).toBeUndefined();
  await client.scan();
  expect(client.rules('0.ts')).toEqual(['hot-document']);
});
