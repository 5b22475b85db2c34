import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode, errorMessage, UserError } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import type { Reply, Site } from './site.ts';

/** Any port, so that a forwarded one works. It is the name that a page of another site cannot forge. */
const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

/** Serves a site on loopback, under a path that nobody can guess, and gives its address. */
export async function serve(site: Site, port = 0): Promise<string> {
  const token = randomBytes(18).toString('base64url');
  const server = createServer(async (request, response) => {
    const reply = await answer(site, token, request).catch(
      (error): Reply => ({ status: 500, body: `The records cannot be shown: ${oneLine(errorMessage(error), 500)}\n` }),
    );
    response.writeHead(reply.status, {
      'content-type': reply.type ?? 'text/plain; charset=utf-8',
      'content-security-policy': policyOf(reply),
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'cross-origin-resource-policy': 'same-origin',
      'cache-control': 'no-store',
      allow: 'GET, HEAD',
      ...(reply.tag && { etag: reply.tag }),
    });
    response.end(reply.body);
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    const why = errorCode(cause) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${errorMessage(cause)})`;
    const hint = 'Choose another with --port, or leave the flag out to get a free one.';
    throw new UserError('usage', { message: `Port ${port} ${why}.`, hint }, { cause });
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`;
}

async function answer(site: Site, token: string, { method, headers, url = '' }: IncomingMessage): Promise<Reply> {
  if (!LOOPBACK.test(headers.host ?? '')) return { status: 403, body: 'This page is served to 127.0.0.1 only.\n' };
  const [, given = '', path = '', query = ''] = /^\/([^/?]*)\/([^?]*)(?:\?(.*))?$/s.exec(url) ?? [];
  if (!timingSafeEqual(digest(given), digest(token)))
    return { status: 403, body: 'Open the whole address that `phase-run watch` printed, with its last slash.\n' };
  if (method !== 'GET' && method !== 'HEAD') return { status: 405, body: 'This page is read-only.\n' };
  return site(path, new URLSearchParams(query), headers['if-none-match']);
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** A page's own policy, from its head, and the one rule that only a header can give. */
function policyOf({ type, body }: Reply): string {
  const own = type && typeof body === 'string' && /"Content-Security-Policy" content="([^"]+)"/.exec(body)?.[1];
  return `${own || "default-src 'none'"}; frame-ancestors 'none'`;
}
