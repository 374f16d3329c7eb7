import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { rateText } from '../../server/src/model/rates/factors';
import { APP, jsonLines, ODD_APP, ODD_NAME, steadyLog } from '../audit/samples';
import { projectWith } from '../support/command';
import { WEB, type Files } from '../support/project';
import { CHROMIUM, startChromium } from './chromium';

async function openReport(files: Files, before: string[] = []) {
  const { run, write, path } = projectWith(files);
  if (before.length) run(...before);
  write({ 'report.html': run('scan', '--format', 'html').stdout });
  const page = await (await startChromium()).newPage();
  const faults: string[] = [];
  const url = pathToFileURL(path('report.html')).href;
  page.on('console', (message) => faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  const row = (name: string) => page.locator('tbody tr', { has: page.getByText(name, { exact: true }) });
  async function slideTo(users: string) {
    const slider = page.getByRole('slider', { name: 'Active users' });
    await slider.press('Home');
    for (let stop = 0; stop < 40 && (await slider.getAttribute('aria-valuetext')) !== `${users} active users`; stop++)
      await slider.press('ArrowRight');
  }
  return { page, run, row, slideTo, faults };
}

describe.skipIf(!CHROMIUM)('the report, in a browser (needs Chromium)', () => {
  test('opens with what breaks first, and its slider agrees with a what-if scan', async () => {
    const spread = `${WEB}import { getAuth } from 'firebase/auth';
export function save() {
  // firebreak-rate 500/s total
  updateDoc(doc(db, 'drafts', getAuth().currentUser.uid), { n: increment(1) });
}`;
    const { page, run, row, slideTo, faults } = await openReport({ ...APP, 'drafts.ts': spread });
    expect(await page.locator('h1').innerText()).toBe('stats/global reaches its budget first, at 60 active users');
    expect(await page.getByRole('status').innerText()).toBe('2 of 5 over budget');

    for (const users of ['60', '700', '50,000']) {
      await slideTo(users);
      const { writes, findings } = JSON.parse(run('scan', '--format', 'json', '--active-users', users).stdout);
      for (const { path, documentRate, line, file } of writes.filter(({ sharing }) => sharing !== 'fresh')) {
        expect(await row(path).locator('.load').innerText()).toBe(`~${rateText(documentRate)}`);
        const isFound = findings.some((finding) => finding.line === line && finding.file === file);
        expect((await row(path).innerText()).includes('▲'), `${path} at ${users}`).toBe(isFound);
      }
    }
    expect(await row('events (at)').innerText()).toMatch(/833 writes\/s\s+▲ 1.7× the budget\s+30,000 users/);
    const [track, bar] = await Promise.all(
      ['.track', '.bar'].map((part) => row('events (at)').locator(part).boundingBox()),
    );
    expect(bar!.width / track!.width).toBeCloseTo(0.5 + Math.log10(833 / 500) / 4, 2);
    expect(faults).toEqual([]);
  });

  test('gives code, derivation, remedies and fix by keyboard alone', async () => {
    const { page } = await openReport(APP);
    const card = page.locator('article').first();
    expect(await card.locator('mark').innerText()).toBe('updateDoc');
    await page.keyboard.press('Tab');
    for (const text of ['1,000 active users (assumed', /As it is: .*\$\d/, /shard/i]) {
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      expect(await card.locator('details[open]').last().innerText()).toMatch(text);
    }
  });

  test('follows the theme with readable contrast, and fits a narrow window', async () => {
    const { page } = await openReport({ ...APP, ...ODD_APP });
    const luminance = (selector: string, property: 'color' | 'backgroundColor') =>
      page
        .locator(selector)
        .first()
        .evaluate((element, key) => {
          const colour = getComputedStyle(element)[key];
          const [r, g, b] = colour.match(/\d+/g)!.map((part) => ((+part / 255 + 0.055) / 1.055) ** 2.4);
          return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        }, property);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      const paper = await luminance('body', 'backgroundColor');
      expect(paper > 0.5).toBe(colorScheme === 'light');
      for (const text of ['h1', 'small', '.over .standing', '.severity.info']) {
        const ink = await luminance(text, 'color');
        expect(Math.max(ink, paper) / Math.min(ink, paper), text).toBeGreaterThan(4.5);
      }
    }
    await page.setViewportSize({ width: 380, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
  });

  test("keeps users' text as text, runs no other script, and says what it skipped", async () => {
    const { page, faults } = await openReport(ODD_APP);
    expect(await page.locator('h1').innerText()).toContain(`${ODD_NAME}/all`);
    expect(await page.locator('pre').innerText()).toContain('</script><b>bold</b>');
    expect(await page.locator('img, pre b').count()).toBe(0);
    expect(await page.locator('section').last().innerText()).toContain('vendor.min.js Not analysed');
    expect(faults).toEqual([]);

    await page.evaluate(() =>
      document.body.append(Object.assign(document.createElement('script'), { text: 'document.title = ""' })),
    );
    expect(await page.title()).toContain('Firebreak');
  });

  test('holds a measured rate still, and moves its estimate', async () => {
    const log = jsonLines([...steadyLog(3, 60, () => 'posts/a'), ...steadyLog(2, 60, () => 'scores/a')]);
    const { page, row, slideTo } = await openReport({ ...APP, log }, ['measure', 'log']);
    expect(await page.locator('h1').innerText()).toBe('posts/{id} is already over budget, at 3 writes/s');
    expect(await page.locator('section', { hasText: 'not written by this code' }).innerText()).toContain(
      'scores/{id}: 2 writes/s',
    );
    await slideTo('2,000');
    expect(await row('posts/{id}').innerText()).toMatch(/~3 writes\/s.*estimate ~10 writes\/s.*measured 2026-05-01/s);
  });

  test('says so when there is no Firestore code', async () => {
    const { page, faults } = await openReport({ 'a.ts': '' });
    expect(await page.locator('header').innerText()).toContain('No Firestore code in 1 source file');
    expect(faults).toEqual([]);
  });
});
