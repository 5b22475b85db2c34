import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { GitHubServer, HOST, TOKEN } from './github-server.ts';
import type { Rig } from './rig.ts';
import { type Files, findProgram, quote, writeFiles } from './scratch.ts';

/** Puts the real gh on the rig's PATH, with a dummy token and no way out but a server on loopback. */
export async function realGh(rig: Rig) {
  const gh = findProgram('gh');
  if (!gh) throw new Error('These tests need the GitHub CLI: `apt-get install gh` or `brew install gh`.');
  symlinkSync(gh, join(rig.dir, 'bin', 'gh'));
  const github = await GitHubServer.start();
  Object.assign(rig.env, {
    GH_CONFIG_DIR: join(rig.dir, 'gh'),
    GH_HOST: HOST,
    GH_TOKEN: TOKEN,
    GH_NO_UPDATE_NOTIFIER: '1',
    DO_NOT_TRACK: '1',
    HTTP_PROXY: github.url,
    HTTPS_PROXY: github.url,
  });
  return github;
}

/** A bare repository that holds the rig's `main`, as `origin`. Its address is GitHub's kind; a stand-in for ssh leads to it. */
export function addOrigin(rig: Rig) {
  const bare = join(rig.dir, 'acme', 'clips.git');
  rig.git('clone', '-q', '--bare', '--single-branch', '--branch', 'main', '.', bare);
  useLocalSsh(rig);
  rig.git('remote', 'add', 'origin', `git@${HOST}:acme/clips.git`);
  const git = (...args: string[]) => rig.git('-C', bare, ...args);
  return {
    bare,
    git,
    branches: () => git('for-each-ref', '--format=%(refname:lstrip=2)').split('\n'),
    /** Someone else commits these files on its `main`. */
    moveOn(files: Files) {
      const other = join(rig.dir, 'other');
      git('worktree', 'add', '-q', other, 'main');
      writeFiles(other, files);
      rig.git('-C', other, 'add', '-A');
      rig.git('-C', other, 'commit', '-q', '-m', 'Move on');
      git('worktree', 'remove', other);
      return git('rev-parse', 'main');
    },
  };
}

/** An empty bare repository, which git reaches at `git@HOST:name`. */
export function addRemoteRepository(rig: Rig, name: string) {
  rig.git('init', '-q', '--bare', join(rig.dir, name));
  useLocalSsh(rig);
}

function useLocalSsh(rig: Rig) {
  rig.program('local-ssh', `cd ${quote(rig.dir)} && exec sh -c "$2"`);
  Object.assign(rig.env, { GIT_SSH_COMMAND: 'local-ssh', GIT_SSH_VARIANT: 'simple' });
}
