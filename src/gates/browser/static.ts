import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isInside } from '../../system/files.ts';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.htm': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.json': 'application/json',
  '.xml': 'application/xml',
  '.wasm': 'application/wasm',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
  '.ico': 'image/x-icon',
  '.woff2': 'font/woff2',
};

export interface RunningApp {
  /** With no trailing slash. */
  url: string;
  isUp(): Promise<boolean>;
  stop(): Promise<void>;
}

/** Serves the files under `root`, a real path, on loopback. Dotfiles and links that lead out are not found. */
export async function serveFiles(root: string): Promise<RunningApp> {
  const server = createServer((request, response) => {
    answer(root, request, response).catch(() => {
      if (response.headersSent) response.destroy();
      else response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    isUp: async () => server.listening,
    stop: () =>
      new Promise((done) => {
        server.close(() => done());
        server.closeAllConnections();
      }),
  };
}

async function answer(root: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  // Any other name is a web page that has pointed its own domain at this machine.
  if (!/^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? '')) throw new Error('Another host');
  const { pathname, search } = new URL(`http://localhost${request.url}`);
  let file = await allowed(root, join(root, decodeURIComponent(pathname)));
  if ((await stat(file)).isDirectory()) {
    if (!pathname.endsWith('/')) {
      response.writeHead(302, { location: `${pathname.replace(/^\/+/, '/')}/${search}` }).end();
      return;
    }
    file = await allowed(root, join(file, 'index.html'));
  }
  if (!(await stat(file)).isFile()) throw new Error('Not a file');
  const type = TYPES[extname(file).toLowerCase()] ?? 'application/octet-stream';
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' });
  await pipeline(createReadStream(file), response);
}

async function allowed(root: string, path: string): Promise<string> {
  const real = await realpath(path);
  const barred = (one: string): boolean =>
    /(^|[/\\])\./.test(relative(root, one)) || (one !== root && !isInside(root, one));
  if (barred(real) || barred(path.replace(/[/\\]$/, ''))) throw new Error('Not served');
  return real;
}
