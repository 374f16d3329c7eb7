import type { Page } from 'playwright-core';

/** What a person does and sees in VS Code. */
export function workbench(page: Page) {
  async function pick(query: string, entry: string) {
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill(query);
    await page.locator('.quick-input-list .monaco-list-row', { hasText: entry }).first().click();
  }

  return {
    lens: (text: string | RegExp) => page.locator('.codelens-decoration a', { hasText: text }),
    codeLine: (text: string | RegExp) => page.locator('.view-line', { hasText: text }).first(),
    notification: (text: string | RegExp) => page.locator('.notification-toast', { hasText: text }),
    problem: (text: string) => page.locator('.markers-panel .monaco-list-row', { hasText: text }).first(),
    panel: page.frameLocator('iframe.webview').frameLocator('#active-frame'),
    runCommand: (title: string) => pick(`>${title}`, title),
    openFile: (name: string, position = '') => pick(name + position, name),

    async quickFix(title: string | RegExp) {
      const action = page.locator('.action-widget .monaco-list-row', { hasText: title });
      // Just after a file opens, VS Code can answer that there are no code actions.
      for (let attemptsLeft = 10; ; attemptsLeft--) {
        await page.keyboard.press('ControlOrMeta+.');
        try {
          await action.waitFor({ timeout: 4000 });
          break;
        } catch (error) {
          if (attemptsLeft === 0) throw error;
          await page.keyboard.press('Escape');
        }
      }
      // The list ignores the pointer until it has moved.
      await action.hover({ force: true });
      await action.click();
    },
  };
}
