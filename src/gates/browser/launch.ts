import type { Browser } from 'playwright-core';
import { errorMessage, UserError } from '../../system/errors.ts';
import { livingProcess } from '../../system/process/table.ts';
import { trackCall } from '../../system/process/track.ts';
import { oneLine } from '../../system/text.ts';

const GRACE_MS = 1000;

/** This list replaces Playwright's own, since Chromium reads only the last. */
const FEATURES_OFF = [
  // These go to the network.
  'AimEnabled',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
  // These upset a driven browser.
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'PaintHolding',
  // These cost a new frame for each load, and a process for each window's address bar.
  'RenderDocument',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
];

/** With these Chromium makes no connections of its own. */
export const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  `--disable-features=${FEATURES_OFF.join(',')}`,
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
  '--no-pings',
];

/** Runs `use` with a headless browser, of which no process is left afterwards, however this one ends. */
export async function withBrowser<T>(
  path: string,
  signal: AbortSignal,
  use: (browser: Browser) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const tracker = trackCall();
  let browser: Browser | undefined;
  const close = (): void => void browser?.close().catch(() => {});
  signal.addEventListener('abort', close);
  try {
    browser = await launch(path, tracker.marker);
    // Chromium overwrites its environment, marker and all, so its family is known by its process group.
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const main = processInfo.find(({ type }) => type === 'browser');
    // A browser in a sandbox such as Flatpak's has pids of its own. It still ends when its pipe closes.
    if (main && isOurChild(main.id)) tracker.started(main.id);
    signal.throwIfAborted();
    const result = await use(browser);
    signal.throwIfAborted();
    return result;
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', close);
    await browser?.close().catch(() => {});
    await tracker.endAll(GRACE_MS).finally(() => tracker.close());
  }
}

async function launch(executablePath: string, marker: string): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  const start = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({
      executablePath,
      chromiumSandbox,
      args: QUIET_FLAGS,
      env: { ...process.env, [marker]: '1' },
      timeout: 60_000,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  try {
    // Chromium's sandbox is not to be had as root, nor in most containers.
    return await (process.getuid?.() === 0 ? start(false) : start(true).catch(() => start(false)));
  } catch (cause) {
    const text = errorMessage(cause);
    const why = /\[err\] (.+)/.exec(text)?.[1] ?? text.split('\n')[0] ?? '';
    const message = `The browser ${executablePath} could not be launched: ${oneLine(why)}`;
    const hint =
      'Install Chrome or Chromium, or set ui.browser in phase-run.yaml to one that works. --no-wave-test goes on without.';
    throw new UserError('install', { message, hint }, { cause });
  }
}

function isOurChild(pid: number): boolean {
  return livingProcess(pid)?.parent === process.pid;
}
