import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Browser } from 'playwright-core';
import { digest } from '../../system/hash.ts';
import { unique } from '../../system/text.ts';
import { withBrowser } from './launch.ts';
import { visit } from './smoke-visit.ts';
import type { PageResult } from './smoke-watch.ts';

const HEIGHT = 800;

export interface SmokeOptions {
  browser: string;
  url: string;
  routes: string[];
  viewports: number[];
  /** A folder, which is made if need be. */
  screenshots: string;
  signal: AbortSignal;
}

/** Loads each route at each width. The results are ordered by route, then by width. */
export async function smokePass(options: SmokeOptions): Promise<PageResult[]> {
  const routes = unique(options.routes);
  mkdirSync(options.screenshots, { recursive: true });
  const byWidth = await withBrowser(options.browser, options.signal, (browser) =>
    Promise.all(unique(options.viewports).map((width) => passAt(width, browser, { ...options, routes }))),
  );
  return routes.flatMap((route) => byWidth.flat().filter((result) => result.route === route));
}

/** One tab goes from route to route, since a new one costs a process. */
async function passAt(viewport: number, browser: Browser, options: SmokeOptions): Promise<PageResult[]> {
  const context = await browser.newContext({
    viewport: { width: viewport, height: HEIGHT },
    ignoreHTTPSErrors: isLoopback(new URL(options.url)),
    acceptDownloads: false,
  });
  let page = await context.newPage();
  const results: PageResult[] = [];
  for (const route of options.routes) {
    options.signal.throwIfAborted();
    const target = routeUrl(options.url, route);
    if (!target) {
      const message = 'The route is not a path of the app, so it was not loaded.';
      results.push({ route, viewport, failures: [{ kind: 'unreachable', message }], evidence: [] });
      continue;
    }
    // A tab that failed may be hung, and a change of fragment alone would load nothing.
    if (results.at(-1)?.failures.length || (target.hash && page.url() !== 'about:blank')) {
      await page.close();
      page = await context.newPage();
    }
    const file = resolve(options.screenshots, `${routeName(route)}-${viewport}.png`);
    results.push({ route, viewport, ...(await visit(page, target, file)) });
  }
  return results;
}

/** Where a plan's route is in the app; null if it names another site. Of a local address, only the path counts. */
export function routeUrl(base: string, route: string): URL | null {
  let path = route;
  if (/^([a-z][a-z\d+.-]*:|[/\\]{2})/i.test(route)) {
    const whole = URL.canParse(route) ? new URL(route) : null;
    if (!whole || !isLoopback(whole)) return null;
    path = whole.pathname + whole.search + whole.hash;
  }
  const { origin, pathname } = new URL(base);
  const rooted = path.startsWith('/') ? path : `/${path}`;
  const prefix = pathname.replace(/\/$/, '');
  return new URL(origin + (`${rooted}/`.startsWith(`${prefix}/`) ? '' : prefix) + rooted);
}

/** A file name that no other route has, even where case is ignored. */
export function routeName(route: string): string {
  if (route === '/') return 'index';
  if (route !== '/index' && /^(\/[a-z\d]+)+$/.test(route) && route.length <= 60)
    return route.slice(1).replaceAll('/', '-');
  const words = route.toLowerCase().match(/[a-z\d]+/g) ?? ['route'];
  return `${words.join('-').slice(0, 60)}_${digest(route).slice(0, 8)}`;
}

function isLoopback({ hostname }: URL): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
}
