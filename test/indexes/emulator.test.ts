import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { admin, load, onEmulator } from '../emulator/emulator';
import type { Sources } from '../support/fix';
import { folderWith } from '../support/project';
import { BACKFILL, SERVER_APP, shardedInTwoSteps, WEB_APP } from './sharding';

/** More than two pages of the backfill. */
const OLD_DOCUMENTS = 1100;
const MIDDLE = new Date(150_000);

/** Times repeat, so that the order of ties is compared too. */
async function seed() {
  const batch = admin().batch();
  for (let index = 0; index < OLD_DOCUMENTS; index++) {
    const parcel = { state: index % 3 ? 'sent' : 'waiting', size: index % 4, at: new Date(((index * 7) % 300) * 1000) };
    batch.create(
      admin()
        .collection(index % 50 ? 'parcels' : 'depots/a/parcels')
        .doc(),
      parcel,
    );
  }
  await batch.commit();
}

async function backfill(files: Sources) {
  const { root, path } = folderWith(files);
  symlinkSync(resolve('node_modules'), path('node_modules'), 'junction');
  const { stdout } = await promisify(execFile)(process.execPath, [BACKFILL, process.env.GCLOUD_PROJECT], { cwd: root });
  return Number(/\d+$/m.exec(stdout)[0]);
}

async function answers({ next, latest, page = next }: ReturnType<typeof load>) {
  const results = (await Promise.all([next(), latest(), latest(MIDDLE), page(MIDDLE)])) as { docs: { id: string }[] }[];
  return results.map(({ docs }) => docs.map(({ id }) => id));
}

onEmulator('shard-timestamp', () => {
  test.each([
    ['Admin', SERVER_APP],
    ['web', WEB_APP],
  ])('after the backfill, queries return the same documents in the same order: %s', async (_, app) => {
    const { first, second } = shardedInTwoSteps({ 'app.ts': app });
    const [original, between, sharded] = [{ 'app.ts': app }, first.files, second.files].map((files) => load(files));
    await seed();
    for (let index = 0; index < 5; index++) await between.queue('waiting', index);
    const expected = await answers(original);
    expect(expected[1]).toHaveLength(1083);
    expect(await answers(between)).toEqual(expected);
    // This is why the fix takes two invocations.
    expect((await answers(sharded))[1]).toHaveLength(5);

    expect(await backfill(first.files)).toBe(OLD_DOCUMENTS);
    expect(await answers(sharded)).toEqual(expected);
    expect(await backfill(first.files)).toBe(0);
    const { docs } = await admin().collectionGroup('parcels').get();
    expect(new Set(docs.map((doc) => doc.get('shard')))).toEqual(new Set([0, 1, 2, 3]));
  });

  test('the backfill stops at a shard field that means something else', async () => {
    await admin().doc('parcels/a').set({ shard: 'europe' });
    await expect(backfill(shardedInTwoSteps({ 'app.ts': SERVER_APP }).first.files)).rejects.toThrow(
      'parcels/a has a shard field',
    );
    expect((await admin().doc('parcels/a').get()).data()).toEqual({ shard: 'europe' });
  });
});
