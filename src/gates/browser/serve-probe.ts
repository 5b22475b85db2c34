import { get as getHttp } from 'node:http';
import { get as getHttps } from 'node:https';
import { stripVTControlCharacters } from 'node:util';

const LOOPBACK_URL = /\b(https?):\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{2,5})(\/[\w./~-]*\/(?=\s|$))?/;
/** Lines that name some other service's address. */
const NOT_THE_APP = /proxy|proxied|backend|\bapi\b|database|upstream|connect|debugger|inspect|in use|error/i;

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
