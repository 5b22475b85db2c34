import type { ConsoleMessage, Page, Request, Response } from 'playwright-core';
import { orElse } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';

const MOST = 10;
const ASSETS = ['script', 'stylesheet'];
/** These need never finish. */
const STREAMS = ['eventsource', 'websocket', 'media'];

type Kind = PageResult['failures'][number]['kind'];

export interface Watch {
  fail(kind: Kind, message: string): void;
  note(message: string): void;
  /** The status of the page itself; 0 until it has answered. */
  status(): number;
  leftApp(): boolean;
  /** For how many milliseconds no request has been open. */
  quietFor(): number;
  finish(): Pick<PageResult, 'failures' | 'evidence'>;
}

/** What loading one route at one width showed. */
export interface PageResult {
  route: string;
  viewport: number;
  /** The absolute path of its screenshot, if one could be taken. */
  screenshot?: string;
  /** Each is a FAIL. `message` is one line, and names neither the route nor the app's port. */
  failures: { kind: 'server-error' | 'exception' | 'asset' | 'blank' | 'overflow' | 'unreachable'; message: string }[];
  /** What may only mean that nothing is seeded or signed in yet: a 4xx, a redirect, console errors. */
  evidence: string[];
}

/** Collects what goes wrong in a tab during its next load. */
export function watchPage(page: Page, origin: string): Watch {
  const failures = new Map<string, Kind>();
  const evidence = new Set<string>();
  const open = new Set<Request>();
  let lastEventTime = performance.now();
  let status = 0;
  let leftApp = false;
  // Until the new document is there, whatever happens is the last route's doing.
  let arrived = false;

  const line = (text: string): string =>
    oneLine(text.replaceAll(origin, '').replaceAll(new URL(origin).host, 'the app'), 300);
  const fail = (kind: Kind, message: string): void => void (failures.size < MOST && failures.set(line(message), kind));
  const note = (message: string): void => void (evidence.size < MOST && evidence.add(line(message)));
  const isOurs = (request: Request): boolean => request.url().startsWith(`${origin}/`);
  const isPage = (request: Request): boolean => request.isNavigationRequest() && frameOf(request) === page.mainFrame();
  const address = (request: Request): string => request.url().replace(/[?#].*/, '');

  function onRequest(request: Request): void {
    if (isPage(request)) leftApp = !isOurs(request);
    if (arrived && !STREAMS.includes(request.resourceType())) open.add(request);
  }
  function onDone(request: Request): void {
    if (open.delete(request)) lastEventTime = performance.now();
  }
  function onFailed(request: Request): void {
    onDone(request);
    const why = request.failure()?.errorText ?? '';
    if (!arrived || isPage(request) || why === 'net::ERR_ABORTED') return;
    const type = request.resourceType();
    if (isOurs(request) && ASSETS.includes(type)) fail('asset', `The ${type} ${address(request)} did not load: ${why}`);
    else note(`${address(request)} did not load: ${why}`);
  }
  function onResponse(response: Response): void {
    const request = response.request();
    const [code, type, own] = [response.status(), request.resourceType(), isPage(request)];
    if (own) status = code;
    else if (!arrived || address(request).endsWith('/favicon.ico')) return;
    const answered = `${own ? 'The page' : `${request.method()} ${address(request)}`} answered HTTP ${code}.`;
    const asset = isOurs(request) && ASSETS.includes(type);
    // A single-page app's server answers a missing file with the page.
    const html = code === 200 && response.headers()['content-type']?.startsWith('text/html');
    if (asset && (code >= 400 || html)) {
      fail('asset', `The ${type} ${address(request)} did not load: ${html ? 'HTML came instead' : `HTTP ${code}`}.`);
    } else if (code >= 500 && isOurs(request)) fail('server-error', answered);
    else if (code >= 400) note(answered);
  }
  function onError(error: Error): void {
    if (arrived && !leftApp)
      fail('exception', `Uncaught exception: ${error.name ? `${error.name}: ` : ''}${error.message}`);
  }
  function onConsole(message: ConsoleMessage): void {
    if (!arrived || message.type() !== 'error' || message.text().startsWith('Failed to load resource')) return;
    note(`Console error: ${message.text()}`);
  }
  function onNavigated(frame: unknown): void {
    if (frame !== page.mainFrame() || status === 0) return;
    arrived = true;
    lastEventTime = performance.now();
  }

  page.on('request', onRequest).on('requestfinished', onDone).on('requestfailed', onFailed).on('response', onResponse);
  page.on('pageerror', onError).on('console', onConsole).on('framenavigated', onNavigated);
  return {
    fail: (kind, message) => void failures.set(line(message), kind),
    note,
    status: () => status,
    leftApp: () => leftApp,
    quietFor: () => (open.size > 0 ? 0 : performance.now() - lastEventTime),
    finish() {
      page.off('request', onRequest).off('requestfinished', onDone).off('requestfailed', onFailed);
      page.off('response', onResponse).off('pageerror', onError).off('console', onConsole);
      page.off('framenavigated', onNavigated);
      return { failures: [...failures].map(([message, kind]) => ({ kind, message })), evidence: [...evidence] };
    },
  };
}

/** A popup's first request has no frame yet, and Playwright throws. */
function frameOf(request: Request): unknown {
  return orElse(() => request.frame(), null);
}
