import { createHash } from 'node:crypto';

/** A short, stable digest of the parts, for ids and change detection. */
export function digest(...parts: (string | Buffer)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 20);
}
