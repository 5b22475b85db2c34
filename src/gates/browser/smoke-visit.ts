import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { errorMessage } from '../../system/errors.ts';
import { type PageResult, type Watch, watchPage } from './smoke-watch.ts';

/** A development server may compile a route when it is first asked for. */
const LOAD_MS = 60_000;
const ANSWER_MS = 20_000;
/** How long a page may stay blank, or keep the network busy. */
const SETTLE_MS = 3000;
/** A page that is blank and still fetching gets longer. */
const SLOW_MS = 15_000;
const QUIET_MS = 100;
const TALLEST = 4000;

interface Look {
  blank: boolean;
  overflow: number;
  width: number;
  height: number;
}

// This runs in the page.
const LOOK = `(() => {
  const root = document.documentElement;
  const body = document.body ?? root;
  const shown = (node) => {
    const { width, height } = node.getBoundingClientRect();
    return width > 1 && height > 1 && node.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
  };
  const paints = (node) =>
    node.matches('img, svg, canvas, video, iframe, embed, object, input, button, select, textarea, progress') ||
    [...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim()) ||
    getComputedStyle(node).backgroundImage.includes('url(');
  const hasContent = (node) =>
    (shown(node) && paints(node)) || [...node.children, ...(node.shadowRoot?.children ?? [])].some(hasContent);
  const isHtml = document.contentType === 'text/html';
  const { scrollWidth, clientWidth, scrollHeight } = document.scrollingElement ?? root;
  const sideways = [root, body].map((node) => getComputedStyle(node).overflowX).find((value) => value !== 'visible');
  const scrolls = isHtml && sideways !== 'hidden' && sideways !== 'clip';
  return {
    blank: isHtml && !hasContent(body),
    overflow: scrolls ? scrollWidth - clientWidth : 0,
    width: Math.max(scrollWidth, innerWidth),
    height: Math.max(scrollHeight, innerHeight),
  };
})()`;

/** Loads one address in a tab, judges it, and saves its screenshot as `file`. */
export async function visit(page: Page, target: URL, file: string): Promise<Omit<PageResult, 'route' | 'viewport'>> {
  // An earlier attempt's picture must not pass for this one's.
  rmSync(file, { force: true });
  const watch = watchPage(page, target.origin);
  let screenshot: string | undefined;
  try {
    await page.goto(target.href, { waitUntil: 'load', timeout: LOAD_MS });
    const look = await settle(page, watch);
    const landed = new URL(page.url());
    const inApp = landed.origin === target.origin;
    const place = (url: URL): string => url.origin + url.pathname.replace(/\/$/, '');
    if (place(landed) !== place(target)) watch.note(`Redirected to ${landed.origin}${landed.pathname}`);
    if (inApp && watch.status() < 400) {
      if (look.blank) watch.fail('blank', 'The page is blank.');
      // One pixel may be rounding.
      if (look.overflow > 1) watch.fail('overflow', `The page overflows sideways by ${look.overflow} px.`);
    }
    screenshot = await capture(page, look, file);
  } catch (error) {
    const why = /net::\w+/.exec(errorMessage(error))?.[0] ?? errorMessage(error).split('\n')[0] ?? '';
    // Chromium shows no page for an error status with no body, which is already on record.
    if (watch.status() < 400) {
      if (watch.leftApp()) watch.note(`Redirected to another site, which did not load: ${why}`);
      else if (why.includes('Download is starting')) watch.note('The route is a download.');
      else watch.fail('unreachable', `The page did not load: ${why.replace(/^page\.\w+: /, '')}`);
    }
    // Its own error page is on the way, and would interrupt the next load.
    await page.waitForURL(/^chrome-error:/, { timeout: 1000 }).catch(() => {});
  }
  return { ...watch.finish(), ...(screenshot && { screenshot }) };
}

/** Waits until the page shows something and its requests are answered, or until that is not to be expected. */
async function settle(page: Page, watch: Watch): Promise<Look> {
  const began = performance.now();
  for (;;) {
    await sleep(Math.max(20, QUIET_MS - watch.quietFor()));
    const quiet = watch.quietFor() >= QUIET_MS;
    const waited = performance.now() - began;
    if (!quiet && waited < SETTLE_MS) continue;
    const look = await lookAt(page).catch((error) => {
      // The page's own script is taking it elsewhere.
      if (waited < SLOW_MS && /context was destroyed|null/.test(errorMessage(error))) return null;
      throw error;
    });
    if (look && (!look.blank || watch.status() >= 400 || waited > (quiet ? SETTLE_MS : SLOW_MS))) return look;
    await sleep(QUIET_MS);
  }
}

function lookAt(page: Page): Promise<Look> {
  return new Promise((done, reject) => {
    const timer = setTimeout(() => reject(new Error('its script does not yield.')), ANSWER_MS);
    void page
      .evaluate<Look>(LOOK)
      .then(done, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** Straight through the protocol: Playwright's own screenshot takes several round trips and a second layout. */
async function capture(page: Page, { width, height }: Look, path: string): Promise<string | undefined> {
  const clip = { x: 0, y: 0, width: Math.min(width, TALLEST), height: Math.min(height, TALLEST), scale: 1 };
  const view = page.viewportSize();
  const captureBeyondViewport = !view || width > view.width || height > view.height;
  const take = async (): Promise<string> => {
    const session = await page.context().newCDPSession(page);
    const area = captureBeyondViewport ? { clip, captureBeyondViewport } : {};
    const { data } = await session.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true, ...area });
    writeFileSync(path, data, 'base64');
    return path;
  };
  return Promise.race([take().catch(() => undefined), sleep(ANSWER_MS, undefined, { ref: false })]);
}
