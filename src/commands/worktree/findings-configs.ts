import { join } from 'node:path';
import { namesIn } from '../../project/folders.ts';
import { readText } from '../../system/encoding.ts';
import { isInside, relativePath } from '../../system/files.ts';

/** A config under which a tool would take the worktrees for part of the project. */
export interface ToolConflict {
  file: string;
  tool: string;
  line: string;
}

interface Tool {
  name: string;
  /** In order of precedence. package.json counts only if it names the tool. */
  configs: RegExp[];
  /** It never looks into a folder whose name starts with a dot. */
  skipsDotFolders?: boolean;
  /** The settings that list where it looks. */
  roots?: string;
  line(dir: string): string;
}

const TOOLS: Tool[] = [
  {
    name: 'tsc',
    configs: [/^tsconfig\.json$/],
    skipsDotFolders: true,
    roots: 'include|files',
    line: (dir) => `"exclude": ["node_modules", "${dir}"]`,
  },
  { name: 'eslint', configs: [/^eslint\.config\.[cm]?[jt]s$/], line: (dir) => `{ ignores: ['${dir}/**'] }` },
  { name: 'eslint', configs: [/^\.eslintrc/], skipsDotFolders: true, line: (dir) => `"ignorePatterns": ["${dir}/"]` },
  {
    name: 'biome',
    configs: [/^biome\.jsonc?$/],
    roots: 'includes?',
    line: (dir) => `"files": { "includes": ["**", "!${dir}"] }`,
  },
  {
    name: 'vitest',
    configs: [/^vitest\.config\.[cm]?[jt]s$/, /^vite\.config\.[cm]?[jt]s$/, /^package\.json$/],
    roots: 'include',
    line: (dir) => `test: { exclude: ['**/node_modules/**', '${dir}/**'] }`,
  },
  {
    name: 'jest',
    configs: [/^jest\.config\.\w+$/, /^package\.json$/],
    roots: 'roots',
    line: (dir) => `"modulePathIgnorePatterns": ["<rootDir>/${dir}/"]`,
  },
  {
    name: 'pytest',
    configs: [/^pytest\.ini$/, /^pyproject\.toml$/],
    skipsDotFolders: true,
    roots: 'testpaths',
    line: (dir) => `addopts = "--ignore=${dir}"`,
  },
];

/** Files that many tools share, so their presence does not show that a tool is used. */
const SHARED = /^(package\.json|pyproject\.toml|vite\.config\..*)$/;

/** The configs in these folders that reach into `worktrees`. It reads them as text, and runs none. */
export function toolConflicts(folders: string[], worktrees: string): ToolConflict[] {
  return folders
    .filter((folder) => folder !== worktrees && isInside(folder, worktrees))
    .flatMap((folder) => TOOLS.flatMap((tool) => toolConflict(tool, folder, relativePath(folder, worktrees)) ?? []));
}

function toolConflict(tool: Tool, folder: string, dir: string): ToolConflict | null {
  if (tool.skipsDotFolders && /(^|\/)\./.test(dir)) return null;
  const names = namesIn(folder);
  const name = tool.configs.flatMap((pattern) => names.filter((item) => pattern.test(item)))[0];
  if (!name) return null;
  const text = readText(join(folder, name));
  const manifest = name.startsWith('vite.') ? readText(join(folder, 'package.json')) : text;
  if (SHARED.test(name) && !new RegExp(`["'.]${tool.name}\\b(?!-)`).test(manifest)) return null;

  const top = dir.split('/')[0] as string;
  const words = text.split(/[\s"'`/!,=[\]\\]+/);
  if (words.includes(top)) return null;
  const roots = tool.roots && new RegExp(`\\b(?:${tool.roots})["']?\\s*[:=]\\s*(\\[[^\\]]*\\]|.*)`).exec(text)?.[1];
  if (roots && !/["'](?:\.\/|<rootDir>\/)?(?:\*\*|(?:\.|<rootDir>)\/?["'])/.test(roots)) return null;
  return { file: join(folder, name), tool: tool.name, line: tool.line(dir) };
}
