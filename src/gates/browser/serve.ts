import { existsSync, mkdirSync } from 'node:fs';
import { get as getHttp } from 'node:http';
import { get as getHttps } from 'node:https';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { packageManager, readManifest } from '../../project/checks-node.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import type { Project } from '../../project/project.ts';
import { readIfExists } from '../../system/files.ts';
import { freePort } from '../../system/ports.ts';
import { runProcess } from '../../system/process/run.ts';
import type { Env, ProcessResult } from '../../system/process/spec.ts';
import { serial } from '../../system/serial.ts';
import { oneLine, plain } from '../../system/text.ts';
import { type RunningApp, serveFiles } from './static.ts';

const LOG = 'serve.log';
const POLL_MS = 50;
/** How long PORT has to answer before an address that the app printed is tried. */
const PORT_FIRST_MS = 1000;
/** How long an app that has answered may refuse connections, as while it restarts, and how long it may take over one. */
const RESTART_MS = 10_000;
const ANSWER_MS = 60_000;
const OUTPUT_CHARS = 8000;

export interface ServeOptions {
  project: Project;
  env: Env;
  routes: string[];
  /** The app's output goes to `serve.log` in this folder. */
  dir: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export type Served = ({ ok: true } & RunningApp) | { ok: false; message: string; output: string };

const LOOPBACK_URL = /\b(https?):\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{2,5})(\/[\w./~-]*\/(?=\s|$))?/;
/** Lines that name some other service's address. */
const NOT_THE_APP = /proxy|proxied|backend|\bapi\b|database|upstream|connect|debugger|inspect|in use|error/i;

/** Isolated jobs serve their apps at once. They start in turn, so that none takes another's answer for its own. */
const inTurn = serial();
/** Each resolves when an app that is being served has been stopped. */
const serving = new Set<Promise<void>>();

/** Starts the app and waits until it answers. On abort it stops the app, then throws the signal's reason. */
export async function serveApp(options: ServeOptions): Promise<Served> {
  const { project, routes, signal } = options;
  signal.throwIfAborted();
  const command = project.config.ui?.serve ?? scriptCommand(project);
  if (command) return inTurn(() => serveBesideOthers(command, options));
  if (routes.some((route) => isFileRoute(route, project.appRoot))) {
    return { ok: true, ...(await serveFiles(project.appRoot)) };
  }
  return failure(
    `There is no way to serve the app: add a "dev" or "start" script to package.json, or set ui.serve in ${CONFIG_FILE} to a command that listens on $PORT.`,
  );
}

/** An app with a fixed port cannot start beside another copy of itself, so it is tried again once the others have stopped. */
async function serveBesideOthers(command: string, options: ServeOptions): Promise<Served> {
  const others = [...serving];
  let app = await serveCommand(command, options);
  if (!app.ok && others.length > 0) {
    await Promise.all(others);
    options.signal.throwIfAborted();
    app = await serveCommand(command, options);
  }
  if (!app.ok) return app;
  const { stop } = app;
  let onStopped = (): void => {};
  const stopped = new Promise<void>((resolve) => {
    onStopped = resolve;
  });
  serving.add(stopped);
  return {
    ...app,
    stop: () =>
      stop().finally(() => {
        serving.delete(stopped);
        onStopped();
      }),
  };
}

/** The end of what the app that was served with this `dir` has printed. */
export function appOutput(dir: string): string {
  return plain(readIfExists(join(dir, LOG))?.subarray(-OUTPUT_CHARS).toString() ?? '').trim();
}

function scriptCommand(project: Project): string | undefined {
  const file = join(project.appRoot, 'package.json');
  const manifest = existsSync(file) ? readManifest(file) : null;
  const script = ['dev', 'start'].find((name) => manifest?.scripts.has(name));
  return script && `${packageManager(project, manifest?.manager)} run ${script}`;
}

function isFileRoute(route: string, root: string): boolean {
  const path = route.replace(/[?#].*/s, '');
  return /\.html?$/i.test(path) || existsSync(join(root, path, 'index.html'));
}

async function serveCommand(command: string, { project, env, dir, timeoutMs, signal }: ServeOptions): Promise<Served> {
  const port = String(await freePort());
  const configured = project.config.ui?.url;
  const url = (configured ?? 'http://localhost:$PORT').replace(/\$PORT\b|\$\{PORT\}/g, port).replace(/\/+$/, '');
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    return failure(`ui.url in ${CONFIG_FILE} is not an http or https address: ${configured}`);
  }
  if (configured && (await answers(url, AbortSignal.timeout(5000)))) {
    return failure(`Something else already answers at ${url}: stop it, or use $PORT in ui.url in ${CONFIG_FILE}.`);
  }

  mkdirSync(dir, { recursive: true });
  const log = join(dir, LOG);
  const announced = new Map<string, number>();
  const onLine = (line: string): void => {
    const found = configured ? null : announcedUrl(line);
    if (found && !announced.has(found)) announced.set(found, performance.now());
  };
  const stopping = new AbortController();
  // Aborted once there is nothing more to wait for.
  const waiting = new AbortController();
  let up = true;
  const ended = runProcess({
    command,
    cwd: project.appRoot,
    // Some development servers open the user's own browser unless told not to.
    env: { ...env, PORT: port, BROWSER: 'none' },
    stdoutFile: log,
    stderrFile: log,
    onLine,
    onStderrLine: onLine,
    signal: AbortSignal.any([signal, stopping.signal]),
  }).finally(() => {
    up = false;
    waiting.abort();
  });
  // Whoever stops the app hears of a log that could not be written.
  ended.catch(() => {});

  const timer = setTimeout(() => waiting.abort(), Math.min(timeoutMs, 2 ** 31 - 1));
  const found = await firstToAnswer(url, announced, waiting.signal).finally(() => clearTimeout(timer));
  const stop = async (): Promise<void> => {
    stopping.abort();
    await ended;
  };
  // The command may outlive its server, for a moment as npm does or for good as a file watcher does.
  const isUp = async (address: string): Promise<boolean> => {
    for (const deadline = performance.now() + RESTART_MS; up && performance.now() < deadline; await sleep(POLL_MS))
      if (await answers(address, AbortSignal.timeout(ANSWER_MS))) return up;
    signal.throwIfAborted();
    up = false;
    return false;
  };
  if (found && up && !signal.aborted) return { ok: true, url: found, isUp: () => isUp(found), stop };

  await stop();
  signal.throwIfAborted();
  const result = await ended;
  const output = plain([result.stdout, result.stderr].map((text) => text.trim()).join('\n'));
  const why = whyNot(result, configured ?? '$PORT', timeoutMs);
  return failure(`The app did not start: \`${oneLine(command, 100)}\` ${why}.`, output.trim().slice(-OUTPUT_CHARS));
}

async function firstToAnswer(url: string, announced: Map<string, number>, signal: AbortSignal): Promise<string | null> {
  while (!signal.aborted) {
    const ripe = [...announced].filter(([, at]) => performance.now() - at > PORT_FIRST_MS).map(([other]) => other);
    for (const candidate of [url, ...ripe]) if (await answers(candidate, signal)) return candidate;
    await sleep(POLL_MS);
  }
  return null;
}

function whyNot({ end, exitCode, signal }: ProcessResult, where: string, timeoutMs: number): string {
  if (end === 'not-started') return 'could not be run';
  if (end !== 'exit') return `did not answer on ${where} within ${Math.ceil(timeoutMs / 1000)} s`;
  return signal ? `was ended by ${signal} before it answered` : `exited with code ${exitCode} before it answered`;
}

function failure(message: string, output = ''): Served {
  return { ok: false, message: oneLine(message, 400), output };
}

/** Whether an HTTP server answers at `url`, with any status. */
export async function answers(url: string, signal: AbortSignal): Promise<boolean> {
  const target = new URL(url);
  const hosts = target.hostname === 'localhost' ? ['127.0.0.1', '::1'] : [target.hostname.replace(/^\[|\]$/g, '')];
  const get = target.protocol === 'https:' ? getHttps : getHttp;
  for (const hostname of hosts) {
    const answered = await new Promise<boolean>((done) => {
      // A development server signs its own certificate, and this request carries nothing.
      const options = { hostname, headers: { host: target.host }, agent: false, rejectUnauthorized: false, signal };
      get(target, options, (response) => {
        response.destroy();
        done(true);
      }).on('error', () => done(false));
    });
    if (answered) return true;
  }
  return false;
}

/** The loopback address that a line of a server's output gives as its own, with no trailing slash. */
export function announcedUrl(line: string): string | null {
  const text = stripVTControlCharacters(line);
  const [whole, scheme, host, port, path = ''] = LOOPBACK_URL.exec(text) ?? [];
  if (!whole || Number(port) > 65535 || NOT_THE_APP.test(text.replace(whole, ''))) return null;
  return `${scheme}://${host === '127.0.0.1' ? host : 'localhost'}:${port}${path.slice(0, -1)}`;
}
