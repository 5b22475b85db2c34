import { test } from 'vitest';
import { findBrowser } from '../../src/gates/browser/find.ts';

/** The path of this machine's Chrome or Chromium, or null. */
export const browser = findBrowser();

/** A test that needs a real browser. With none it is skipped, and says so. */
export function browserTest(name: string, body: () => unknown, timeout?: number) {
  if (browser) return test(name, body, timeout);
  process.stderr.write(
    `Skipped, for want of a browser: "${name}". Install Chrome or Chromium (on Debian: apt-get install chromium).\n`,
  );
  return test.skip(name, body);
}
