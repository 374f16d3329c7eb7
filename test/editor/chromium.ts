import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';

export const CHROMIUM = process.env.FIREBREAK_CHROMIUM ?? onPath('chromium');

const OFFLINE_BROWSER = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-sync',
  '--disable-component-update',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** It reaches only this machine, and stops when the running test ends. */
export async function startChromium() {
  if (!CHROMIUM) throw new Error('Put chromium on the PATH, or name a browser in FIREBREAK_CHROMIUM.');
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: OFFLINE_BROWSER });
  onTestFinished(() => browser.close());
  return browser;
}

export function onPath(program: string) {
  return process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}
