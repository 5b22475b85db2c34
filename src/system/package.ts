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

/** A file that the build writes beside the CLI. This code is bundled either there or into a chunk one folder down. */
export function bundledFile(name: string): string | undefined {
  const beside = [`./${name}`, `../${name}`].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  return [...beside, packagePath('dist', name)].find((path) => existsSync(path));
}
