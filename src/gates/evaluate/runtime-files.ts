import { posix } from 'node:path';

const STATE = /\.(?:log|out|pid|sock|tmp|db|sqlite3?|har)(?:-wal|-shm|-journal)?$/i;
const MEDIA = /\.(?:bin|png|jpe?g|gif|mp[34]|webm|pdf)$/i;
const KEEPER = /(?:^|\/)(?:\.gitkeep|\.keep|\.gitignore|readme(?:\.\w+)?)$/i;
const STORE = /(?:^|\/)\.?(?:uploads?|storage|te?mp|cache|logs?|screenshots|test-results)\//i;
const ASSETS = /(?:^|\/)(?:public|static|assets|images?|img|icons|www|src|res|resources|fixtures|testdata)\//i;

/**
 * Whether a new file is output of the running app. Any other new file could be what made an item pass.
 * An image counts as output only if it is not beside the sources and assets in `existing`.
 */
export function isRuntimeFile(path: string, existing: string[]): boolean {
  if (STATE.test(path)) return true;
  if (!MEDIA.test(path) || !path.includes('/')) return false;
  const kept = existing.filter((other) => !KEEPER.test(other) && !STATE.test(other));
  if (STORE.test(path))
    return !kept.some((other) => posix.dirname(other) === posix.dirname(path) && !MEDIA.test(other));
  const top = path.slice(0, path.indexOf('/') + 1);
  return !ASSETS.test(path) && !kept.some((other) => other.startsWith(top));
}
