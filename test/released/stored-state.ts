// A project with its .git folder as plain text: saved from one scratch folder, and restored into another.
import { isUtf8 } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { writeFiles } from '../support/scratch.ts';
import type { Project } from './project.ts';

/** Paths are relative to the scratch folder. */
export interface StoredState {
  version: 1;
  /** The calls that the release had started. */
  calls: string[];
  files: Record<string, string>;
  emptyFolders: string[];
  /** Each git index, as `git ls-files --stage` prints it. */
  indexes: Record<string, string>;
  /** Each git object: its type on the first line, then its content. */
  objects: Record<string, string>;
}

const SCRATCH = '<scratch>';
/** Above the highest pid that Linux or macOS gives out, so the process is always gone. */
const DEAD_PID = '4999999';
const SAVED_FOLDERS = ['project', 'origin.git'];

/** `release` is the folder of the build that made the state. After a restore it is gone, as after an upgrade. */
export function save(project: Project, release: string): StoredState {
  const { dir, root, env } = project;
  const state: StoredState = {
    version: 1,
    calls: project.calls(),
    files: {},
    emptyFolders: [],
    indexes: {},
    objects: {},
  };
  const entries = SAVED_FOLDERS.map((name) => join(dir, name))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .map((entry) => ({ path: join(entry.parentPath, entry.name), isFolder: entry.isDirectory() }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));

  for (const { path, isFolder } of entries) {
    const name = relative(dir, path).replace(/(?<=\/lock\/)\d+/, DEAD_PID);
    if (isFolder) {
      if (readdirSync(path).length === 0) state.emptyFolders.push(name);
      continue;
    }
    const bytes = readFileSync(path);
    if (/\/objects\/[0-9a-f]{2}\/[0-9a-f]{38}$/.test(name)) {
      state.objects[name] = objectText(inflateSync(bytes));
      if (state.objects[name].includes(dir)) throw new Error(`The git object ${name} names the scratch folder.`);
    } else if (bytes.toString('latin1', 0, 4) === 'DIRC') {
      const options = { cwd: root, env: { ...env, GIT_INDEX_FILE: path }, encoding: 'utf8' } as const;
      state.indexes[name] = execFileSync('git', ['ls-files', '--stage'], options);
    } else {
      if (!isUtf8(bytes)) throw new Error(`${name} is binary, and only text can be stored.`);
      const text = withoutMachine(bytes.toString(), dir, release);
      state.files[name] = name.endsWith('.orchestrate.lock') ? text.replace(/^\d+/, DEAD_PID) : text;
    }
  }
  return state;
}

export function restore({ dir, root, env }: Project, { files, emptyFolders, indexes, objects }: StoredState) {
  for (const name of emptyFolders) mkdirSync(join(dir, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFiles(dir, { [name]: text.replaceAll(SCRATCH, dir) });
  for (const [name, text] of Object.entries(objects)) writeFiles(dir, { [name]: deflateSync(objectBytes(text)) });
  for (const [name, input] of Object.entries(indexes)) {
    const index = join(dir, name);
    mkdirSync(dirname(index), { recursive: true });
    execFileSync('git', ['update-index', '--index-info'], { cwd: root, env: { ...env, GIT_INDEX_FILE: index }, input });
  }
  // Until an index has its files' sizes and times again, git's plumbing takes every file for changed.
  const worktrees = Object.keys(files).filter((name) => basename(name) === '.git');
  for (const cwd of [root, ...worktrees.map((name) => join(dir, dirname(name)))]) {
    execFileSync('git', ['update-index', '-q', '--unmerged', '--refresh'], { cwd, env });
  }
}

function withoutMachine(text: string, dir: string, release: string) {
  return text
    .replaceAll(dir, SCRATCH)
    .replaceAll(release, `${SCRATCH}/release`)
    .replaceAll(`"hostname":"${hostname()}"`, '"hostname":"host"')
    .replace(/(?<="pid": ?)\d+/g, DEAD_PID)
    .replace(/(?<="boot": ?")[^"]*/g, 'an-earlier-boot');
}

/** A tree is binary, so it becomes lines of `mode id name`. */
function objectText(object: Buffer) {
  const type = object.toString('latin1', 0, object.indexOf(' '));
  const content = object.subarray(object.indexOf(0) + 1);
  if (type !== 'tree') return `${type}\n${content}`;
  const lines = [...content.toString('latin1').matchAll(/(\d+) ([^\0]+)\0(.{20})/gs)].map(
    ([, mode, name, id]) => `${mode} ${Buffer.from(id, 'latin1').toString('hex')} ${name}\n`,
  );
  return `tree\n${lines.join('')}`;
}

function objectBytes(text: string) {
  const type = text.slice(0, text.indexOf('\n'));
  const body = text.slice(type.length + 1);
  const treeEntry = ([, mode, id, name]: string[]) => [
    Buffer.from(`${mode} ${name}\0`, 'latin1'),
    Buffer.from(id, 'hex'),
  ];
  const content =
    type === 'tree' ? Buffer.concat([...body.matchAll(/^(\d+) (\w+) (.+)$/gm)].flatMap(treeEntry)) : Buffer.from(body);
  return Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
}
