import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

const FOLDER = 'test/released';

/** The versions that freeze.mjs has stored. */
export const RELEASES = readdirSync(FOLDER).filter((name) => /^\d+\.\d+\.\d+/.test(name));

export function readFrozen(release: string, name: string) {
  return parse(readFileSync(join(FOLDER, release, `${name}.yaml`), 'utf8'));
}
