import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { DEPENDENCY_FOLDERS } from '../../git/snapshots/ignore.ts';
import { ancestors } from '../../project/folders.ts';
import { isInside, relativePath } from '../../system/files.ts';
import type { Env } from '../../system/process/spec.ts';
import { unique } from '../../system/text.ts';
import { counterpart } from './location.ts';

/** Variables that say where programs and imports are found. */
const SEARCH_PATHS = ['PATH', 'NODE_PATH', 'PYTHONPATH', 'VIRTUAL_ENV'];

/** The environment of a workspace's commands, except its PORT. Nothing in it leads an import into the checkout. */
export function workspaceEnv(checkoutRoot: string, root: string, appRoot: string): Env {
  const env: Env = {};
  const redirect = (name: string, entry: string): string[] => {
    if (!isAbsolute(entry) || !isInside(checkoutRoot, entry)) return [entry];
    const parts = relativePath(checkoutRoot, entry).split('/');
    // Programs that the user keeps in an ignored folder must still be found.
    const stays = name === 'PATH' && !parts.some((part) => part === 'venv' || DEPENDENCY_FOLDERS.includes(part));
    return [counterpart(checkoutRoot, root, entry), ...(stays ? [entry] : [])];
  };
  for (const name of SEARCH_PATHS) {
    const entries = process.env[name]?.split(delimiter) ?? [];
    const value = entries.flatMap((entry) => redirect(name, entry)).join(delimiter);
    if (value !== entries.join(delimiter)) env[name] = value;
  }

  const folders = ancestors(appRoot).filter((folder) => isInside(root, folder));
  const find = (path: string): string | undefined => folders.find((folder) => existsSync(join(folder, path)));
  const python = find(join('.venv', 'bin'));
  if (python) {
    env.VIRTUAL_ENV = join(python, '.venv');
    const path = (env.PATH ?? process.env.PATH ?? '').split(delimiter);
    env.PATH = unique([join(env.VIRTUAL_ENV, 'bin'), ...path]).join(delimiter);
  }
  // These would hard-link from a store that the checkout shares, so that an edit to a package would reach it too.
  if (find('pnpm-lock.yaml') ?? find('pnpm-workspace.yaml'))
    for (const tool of ['npm', 'pnpm']) env[`${tool}_config_package_import_method`] = 'clone-or-copy';
  if (find('uv.lock')) env.UV_LINK_MODE = 'copy';
  return env;
}
