import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { beginMerge, concludeMerge, withMarkers } from '../../src/git/commits/open-merge.ts';
import { createPullRequest, findIssues, findPullRequest, hostedAt, webAddress } from '../../src/git/remotes/github.ts';
import { defaultBranch, fetchBranch, findRemote, pushBranch } from '../../src/git/remotes/remote.ts';
import { openRepo } from '../../src/git/repo.ts';
import { addOrigin, realGh } from '../support/real-gh.ts';
import { Rig } from '../support/rig.ts';
import { type Files, writeFiles } from '../support/scratch.ts';

/** Gives this process the rig's environment and no other, for the commands that the code under test starts. */
async function enter(rig: Rig) {
  for (const name of Object.keys({ ...process.env, ...rig.env })) vi.stubEnv(name, rig.env[name]);
  // Plumbing keeps the first environment that it sees, so git must still be found once this rig has gone.
  vi.stubEnv('PATH', `${rig.env.PATH}:${rig.git('--exec-path')}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const context = { dir: rig.dir, timeoutMs: 60_000, signal: new AbortController().signal };
  return { repo: await openRepo(rig.root), context };
}

test.each([
  ['git@github.com:acme/clips.git', 'https://github.com/acme/clips'],
  ['git@github.com-work:acme/clips', 'https://github.com/acme/clips'],
  ['ssh://git@ssh.github.com:443/acme/clips.js.git', 'https://github.com/acme/clips.js'],
  ['https://me:s3cret@git.example.invalid:8443/acme/clips.git/', 'https://git.example.invalid:8443/acme/clips'],
  ['work:acme/clips.git', null],
  ['../acme/clips.git', null],
  ['file:///acme/clips.git', null],
  ['C:/acme/clips', null],
])('the web address of %s is %s', (url, web) => {
  expect(webAddress(url)).toBe(web);
});

describe('gh', () => {
  test("works on the branch's own remote, and passes over a fork's branch of the same name", async () => {
    const rig = new Rig();
    addOrigin(rig);
    rig.git('remote', 'add', 'upstream', 'git@github.localhost:parent/clips.git');
    const github = await realGh(rig);
    github.pulls.push({ url: 'http://github.localhost/acme/clips/pull/1', headRefName: 'up', isCrossRepository: true });
    github.issues.push({ number: 9, title: 'After F03' }, { number: 7, title: '[F03] Upload' });
    rig.env.CLICOLOR_FORCE = '1';
    const { repo, context } = await enter(rig);
    const hosted = await hostedAt(repo, 'origin');

    expect(await findIssues(repo, hosted, 'F03', context)).toEqual({ value: [7] });
    expect(await findPullRequest(repo, hosted, 'up', context)).toEqual({ value: null });
    github.pulls.pop();
    writeFiles(rig.dir, { 'body.md': 'The `body`\n' });
    const wanted = { head: 'up', base: 'main', title: '--web $(id)', body: { file: join(rig.dir, 'body.md') } };
    const url = 'http://github.localhost/acme/clips/pull/100';
    expect(await createPullRequest(repo, hosted, wanted, context)).toEqual({ value: url });
    expect(github.pulls).toMatchObject([{ baseRefName: 'main', title: '--web $(id)', body: 'The `body`\n' }]);
    expect(await findPullRequest(repo, hosted, 'up', context)).toEqual({ value: url });

    github.failing.add('IssueSearch');
    expect(await findIssues(repo, hosted, 'F03', context)).toEqual({ refusal: expect.stringContaining('available') });
  });
});

describe('a remote', () => {
  test("is the branch's push remote, else origin, else the only one", async () => {
    const rig = new Rig();
    const { repo } = await enter(rig);
    const found = [await findRemote(repo, 'main')];
    for (const name of ['fork', 'mirror', 'origin']) {
      rig.git('remote', 'add', name, join(rig.dir, name));
      found.push(await findRemote(repo, 'main'));
    }
    rig.git('config', 'branch.main.pushRemote', 'mirror');
    expect([...found, await findRemote(repo, 'main')]).toEqual([null, 'fork', null, 'origin', 'mirror']);
  });

  test('names its default branch, and what was last heard stands in when it is gone', async () => {
    const rig = new Rig();
    const origin = addOrigin(rig);
    origin.git('branch', 'trunk');
    origin.git('symbolic-ref', 'HEAD', 'refs/heads/trunk');
    const { repo, context } = await enter(rig);
    expect(await defaultBranch(repo, 'origin', context)).toBe('trunk');
    expect(await fetchBranch(repo, 'origin', 'trunk', context)).toEqual({ value: rig.git('rev-parse', 'HEAD') });
    origin.git('symbolic-ref', 'HEAD', 'refs/heads/unborn');
    expect(await defaultBranch(repo, 'origin', context)).toBe('main');

    rmSync(origin.bare, { recursive: true });
    expect(await defaultBranch(repo, 'origin', context)).toBeNull();
    rig.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk');
    expect(await defaultBranch(repo, 'origin', context)).toBe('trunk');
    expect(await fetchBranch(repo, 'origin', 'trunk', context)).toHaveProperty('refusal');
  });

  test('is sent one branch and never by force, whatever its name and the config say', async () => {
    const rig = new Rig();
    const origin = addOrigin(rig);
    rig.git('config', 'remote.origin.push', '+refs/heads/*:refs/heads/*');
    rig.git('config', 'push.followTags', 'true');
    rig.git('switch', '-qc', '+main');
    rig.git('commit', '-q', '--allow-empty', '-m', 'First');
    rig.git('tag', '-am', 'Private', 'v1');
    const { repo, context } = await enter(rig);
    expect(await pushBranch(repo, 'origin', '+main', context)).toBeNull();
    expect(origin.branches()).toEqual(['+main', 'main']);
    expect(rig.git('config', 'branch.+main.merge')).toBe('refs/heads/+main');

    rig.git('commit', '-q', '--allow-empty', '--amend', '-m', 'Second');
    expect(await pushBranch(repo, 'origin', '+main', context)).toContain('non-fast-forward');
    expect(origin.git('log', '-1', '--format=%s', 'refs/heads/+main')).toBe('First');
  });
});

describe('a merge', () => {
  const EXAMPLE = 'Conflicts\n=======\n\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n\n1\n2\n3\n';

  function diverged(ours: Files, theirs: Files) {
    const rig = new Rig({ files: { 'guide.md': `${EXAMPLE}base\n`, 'old.txt': 'base\n' } });
    // Plumbing keeps the environment of an earlier rig, whose home is gone.
    rig.git('config', 'user.name', 'Tester');
    rig.git('config', 'user.email', 'tester@example.invalid');
    rig.git('switch', '-qc', 'theirs');
    rig.write(theirs);
    rig.commit('Theirs');
    rig.git('switch', '-q', 'main');
    rig.write(ours);
    rig.commit('Ours');
    return rig;
  }

  test('is left open on a conflict whatever the config, and concluded with what is on disk', async () => {
    const side = (name: string) => ({ 'guide.md': `${EXAMPLE}${name}\n`, 'old.txt': `${name}\n` });
    const rig = diverged(side('ours'), side('theirs'));
    rig.git('config', 'merge.ff', 'only');
    rig.git('config', 'branch.main.mergeOptions', '-X ours');
    const { repo, context } = await enter(rig);
    const conflicts = ['guide.md', 'old.txt'];
    expect(await beginMerge(repo, 'theirs', ['Merge theirs'], context)).toEqual({ kind: 'conflict', conflicts });
    expect(await withMarkers(repo, conflicts)).toEqual(conflicts);

    rig.write({ 'guide.md': `${EXAMPLE}Both\n=======\n`, 'old.txt': 'ours\r\n>>>>>>> theirs\r\n' });
    expect(await withMarkers(repo, conflicts)).toEqual(['old.txt']);
    rmSync(rig.path('old.txt'));
    expect(await withMarkers(repo, conflicts)).toEqual([]);

    rig.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho Not yet; exit 1\n', 'README.md': 'Unrelated\n' });
    expect(await concludeMerge(repo, conflicts, ['Merge theirs'], context)).toEqual({
      cause: 'files',
      said: 'Not yet',
    });
    rmSync(rig.path('.git/hooks/pre-commit'));
    expect(await concludeMerge(repo, conflicts, ['Merge theirs'], context)).toBeNull();
    expect(rig.git('log', '-1', '--merges', '--format=%B')).toBe('Merge theirs');
    expect(rig.git('ls-tree', '--name-only', 'HEAD')).toBe('README.md\nguide.md');
    expect(rig.git('status', '--porcelain')).toBe(' M README.md');
  });

  test.each([
    ['a hook refuses', { '.git/hooks/pre-merge-commit': '#!/bin/sh\necho No merges; exit 1\n' }, 'No merges', true],
    ['git is ended in a hook', { '.git/hooks/pre-merge-commit': '#!/bin/sh\nkill $PPID\n' }, 'SIGTERM', true],
    ['an edit is in the way', { 'old.txt': 'mine\n' }, 'old.txt', false],
  ])('changes nothing when %s', async (_, files, said, began) => {
    const rig = diverged({ 'ours.txt': 'ours\n' }, { 'old.txt': 'theirs\n', 'new.txt': 'theirs\n' });
    rig.git('config', 'merge.autoStash', 'true');
    rig.write({ ...files, 'README.md': 'Unrelated\n' });
    const state = () => [rig.git('status'), rig.git('diff'), rig.git('rev-parse', 'HEAD')];
    const before = state();
    const { repo, context } = await enter(rig);
    const words = { said: expect.stringContaining(said) };
    expect(await beginMerge(repo, 'theirs', ['Merge theirs'], context)).toEqual(
      began ? { kind: 'not-committed', refusal: { cause: 'files', ...words } } : { kind: 'refused', ...words },
    );
    expect(state()).toEqual(before);
  });
});
