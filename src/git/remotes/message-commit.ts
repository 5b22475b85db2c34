// A commit that carries a message to another machine, with the files and the trees that the message names.

import { serial } from '../../system/serial.ts';
import { FALLBACK_IDENTITY } from '../history/branches.ts';
import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { nulList } from '../run/names.ts';

/** The files go in and come out byte for byte. */
const VERBATIM = ['core.autocrlf=false', 'core.attributesFile=', 'core.sparseCheckout=false'].flatMap((setting) => [
  '-c',
  setting,
]);

/** A folder outside the repository. `index` is a scratch file that remembers what was last read or written there. */
export interface Folder {
  root: string;
  index: string;
}

export interface MessageCommit {
  text: string;
  /** Paths in the folder. */
  files: string[];
  trees: string[];
  parent: string;
}

export async function writeMessageCommit(repo: Repo, folder: Folder, message: MessageCommit): Promise<string> {
  const storeFiles = async (): Promise<string> => {
    await inFolder(repo, folder, ['update-index', '--add', '--remove', '-z', '--stdin'], nulList(message.files));
    return inFolder(repo, folder, ['write-tree']);
  };
  const [text, files] = await Promise.all([
    directGit(repo.root, ['hash-object', '-w', '--no-filters', '--stdin'], { input: message.text }),
    storeFiles(),
  ]);
  const entries = [
    `100644 blob ${text}\tmessage.json`,
    `040000 tree ${files}\tfiles`,
    ...[...new Set(message.trees)].map((tree) => `040000 tree ${tree}\t${tree}`),
  ];
  const tree = await directGit(repo.root, ['mktree'], { input: `${entries.join('\n')}\n` });
  const args = ['commit-tree', '--no-gpg-sign', '-p', message.parent, '-m', 'A message of phase-run', tree];
  return directGit(repo.root, args, { env: FALLBACK_IDENTITY });
}

export function readMessageText(repo: Repo, commit: string): Promise<string> {
  return directGit(repo.root, ['cat-file', 'blob', `${commit}:message.json`]);
}

/** The messages of several jobs can carry the same file. */
const inTurn = serial();

/** Writes the commit's files into the folder. One that is there already is not touched, since it may be in use. */
export function writeMessageFiles(repo: Repo, folder: Folder, commit: string): Promise<void> {
  return inTurn(async () => {
    await inFolder(repo, folder, ['read-tree', '--reset', '--no-recurse-submodules', `${commit}:files`]);
    await inFolder(repo, folder, ['update-index', '-q', '--refresh']);
    await inFolder(repo, folder, ['checkout-index', '--all', '--force', '--index']);
  });
}

function inFolder(repo: Repo, { root, index }: Folder, args: string[], input?: string): Promise<string> {
  return directGit(root, [`--git-dir=${repo.commonDir}`, '--work-tree=.', ...VERBATIM, ...args], { index, input });
}
