import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { QUIET_FLAGS } from '../../src/gates/browser/launch.ts';
import { browser } from '../support/browser.ts';

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

/** A page that fails its test on a script error, a breach of its policy, or a request to anywhere else. */
export async function open(url, options = {}) {
  launched ??= chromium.launch({ executablePath: browser, args: QUIET_FLAGS });
  const page = await (await launched).newPage({ reducedMotion: 'reduce', ...options });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on('request', (sent) => sent.url().startsWith(url) || faults.push(sent.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
  return { page, shows };
}
