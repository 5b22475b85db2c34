import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

let root: string | undefined;

/** A file that ships with phase-run, found the same way from the source and from the bundle. */
export function packagePath(...parts: string[]): string {
  if (!root) {
    root = dirname(fileURLToPath(import.meta.url));
    // The bundle's folder has a package.json too.
    while (!existsSync(join(root, 'skills', 'implement', 'SKILL.md')) && dirname(root) !== root) root = dirname(root);
  }
  return join(root, ...parts);
}
