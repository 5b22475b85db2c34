import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FEATURE_FOLDER, type FeatureOptions, featureFiles, PROGRESS_FILE } from '../../support/feature.ts';
import { TOKEN } from '../../support/github-server.ts';
import { addOrigin, realGh } from '../../support/real-gh.ts';
import { Rig } from '../../support/rig.ts';
import { writeFiles } from '../../support/scratch.ts';
import { evalResult, FIXED } from './support.ts';

const TITLE = `Bob's "clips" $(touch pwned); a & b`;

/** A feature that passes, with one group to build, on a branch. */
function project(options: FeatureOptions = {}, branch = 'upload') {
  const files = featureFiles(options);
  const plan = `${FEATURE_FOLDER}/plan.md`;
  const rig = new Rig({ files: { ...files, [plan]: files[plan].split('### Phase 2')[0], 'routes.txt': 'home\n' } });
  if (branch !== 'main') rig.git('switch', '-qc', branch);
  rig.agent.on({ role: 'evaluate' }, { answer: evalResult() });
  return rig;
}

function published(rig: Rig) {
  return rig.journal().findLast((entry) => entry.type === 'feature.published')?.pullRequest;
}

function progress(rig: Rig) {
  return JSON.parse(rig.read(PROGRESS_FILE)).features.F03;
}

/** Runs the feature to a success that leaves the pull request to a person, and returns the lines that it printed for that. */
async function leftByHand(rig: Rig, cause: string) {
  const outcome = await rig.run('feature', 'F03');
  expect(outcome).toExit(0);
  expect(progress(rig).status).toBe('done');
  const pullRequest = published(rig);
  expect(pullRequest).toMatchObject({ status: 'by-hand', cause });
  const commands = outcome.output.match(/(?<=^\s+)(?:git|gh) .*/gm) ?? [];
  expect(commands).toEqual(pullRequest?.status === 'by-hand' && pullRequest.commands);
  return { ...outcome, script: commands.join(' && ') };
}

function expectAllPushed(rig: Rig, origin: ReturnType<typeof addOrigin>) {
  expect(rig.git('status', '--porcelain')).toBe('');
  expect(origin.git('rev-parse', rig.git('branch', '--show-current'))).toBe(rig.git('rev-parse', 'HEAD'));
}

describe('a verified feature', () => {
  test('is merged with a default branch that has moved on, evaluated again, pushed and opened', async () => {
    const criterion = 'A name like $HOME; "x" & \'y\' is kept';
    const rig = project({ title: TITLE, criterion: `${criterion} ${TOKEN}` }, 'bob/up(1)');
    const origin = addOrigin(rig);
    const main = origin.moveOn({ 'news.txt': 'new\n' });
    const github = await realGh(rig);
    github.issues.push({ number: 9, title: 'After F03' }, { number: 7, title: '[F03] Upload' });
    github.issues.push({ number: 5, title: 'Also [F03]' });

    const outcome = await rig.run('feature', 'F03');
    expect(outcome).toExit(0);
    expect(rig.agent.calls.map(({ role }) => role)).toEqual(['implement', 'evaluate', 'evaluate']);
    expectAllPushed(rig, origin);
    expect(origin.git('rev-parse', 'main')).toBe(main);
    expect(rig.git('merge-base', 'HEAD', main)).toBe(main);

    expect(github.pulls).toMatchObject([
      { baseRefName: 'main', headRefName: 'bob/up(1)', title: `feat(F03): ${TITLE}` },
    ]);
    const { body = '', url } = github.pulls[0];
    expect(body).toMatch(/^Closes #7$/m);
    expect(body.replace(/\\(?=\W)/g, '')).toContain(criterion);
    expect(body).not.toContain(TOKEN);
    const links = [...body.matchAll(/https:\/\/github\.localhost\/acme\/clips\/blob\/bob\/up%281%29\/([^)>]+)/g)];
    const linked = links.map(([, path]) => decodeURIComponent(path));
    expect(linked).toContain(`${FEATURE_FOLDER}/contract.md`);
    expect(rig.git('ls-files').split('\n')).toEqual(expect.arrayContaining(linked));
    expect(outcome.output).toContain(url);
    expect(outcome.output).toContain('#7, #5');
  });

  test('reports the pull request that the branch has already', async () => {
    const rig = project();
    const origin = addOrigin(rig);
    const github = await realGh(rig);
    github.pulls.push({ url: 'http://github.localhost/acme/clips/pull/3', headRefName: 'upload' });

    const outcome = await rig.run('feature', 'F03');
    expect(outcome).toExit(0);
    expect(published(rig)).toEqual({ status: 'existing', url: github.pulls[0].url });
    expect(outcome.output).toContain(github.pulls[0].url);
    expect(github.operations).toEqual(['PullRequestList']);
    expect(rig.agent.find({ role: 'evaluate' })).toHaveLength(1);
    expectAllPushed(rig, origin);
  });
});

describe('a conflict with the default branch', () => {
  async function conflicting() {
    const rig = project();
    const origin = addOrigin(rig);
    origin.moveOn({ 'routes.txt': 'home\nlogin\n' });
    rig.agent.on({ role: 'implement' }, { write: { 'routes.txt': 'home\nvideos\n' } });
    return { rig, origin, github: await realGh(rig) };
  }

  test('is resolved and evaluated; a failed issue look-up only leaves out its line', async () => {
    const { rig, origin, github } = await conflicting();
    github.failing.add('IssueSearch');
    rig.agent.on({ role: 'resolve-conflict' }, { write: { 'routes.txt': 'home\nlogin\nvideos\n' }, answer: FIXED });

    expect(await rig.run('feature', 'F03')).toExit(0);
    expect(rig.agent.calls.map(({ role }) => role)).toEqual(['implement', 'evaluate', 'resolve-conflict', 'evaluate']);
    expectAllPushed(rig, origin);
    expect(origin.git('show', 'upload:routes.txt')).toBe('home\nlogin\nvideos');
    expect(origin.git('merge-base', 'main', 'upload')).toBe(origin.git('rev-parse', 'main'));
    expect(github.pulls).toMatchObject([{ body: expect.not.stringContaining('Closes') }]);
  });

  test('that the agent commits with its markers is never pushed, on a rerun either', async () => {
    const { rig, origin } = await conflicting();
    rig.agent.on({ role: 'resolve-conflict' }, { sh: 'git commit -qam Merged', answer: FIXED });
    for (const outcome of [await rig.run('feature', 'F03'), await rig.run('feature', 'F03')]) {
      expect(outcome).toExit(1);
      expect(outcome.output).toMatch(/pr-blocked[\s\S]*markers/);
    }
    expect(origin.branches()).toEqual(['main']);
  });

  test('goes on after a kill in the resolution and another in the push, with no evaluation repeated', async () => {
    const { rig, origin, github } = await conflicting();
    const held = rig.agent.hold({ role: 'resolve-conflict' }, { answer: FIXED });
    const first = rig.start('feature', 'F03');
    await held.reached();
    await first.kill('SIGKILL');
    const resolution = {
      write: { 'routes.txt': 'home\nlogin\nvideos\n' },
      sh: 'git commit -qam Merged',
      answer: FIXED,
    };
    rig.agent.on({ role: 'resolve-conflict' }, resolution);
    const kill = `rm "$0"; kill -9 $(cut -d' ' -f1 ${FEATURE_FOLDER}/.orchestrate.lock); exit 1`;
    rig.write({ '.git/hooks/pre-push': `#!/bin/sh\n${kill}\n` });
    expect((await rig.run('feature', 'F03')).code).not.toBe(0);

    expect(await rig.run('feature', 'F03')).toExit(0);
    expect(rig.agent.find({ role: 'evaluate' })).toHaveLength(2);
    expectAllPushed(rig, origin);
    expect(github.pulls).toHaveLength(1);
  });

  test('blocks the pull request if markers are left, whatever the agent says', async () => {
    const { rig, origin, github } = await conflicting();
    rig.agent.on({ role: 'resolve-conflict' }, { answer: FIXED });

    const outcome = await rig.run('feature', 'F03');
    expect(outcome).toExit(1);
    expect(outcome.output).toMatch(/pr-blocked[\s\S]*routes\.txt/);
    expect(progress(rig)).toMatchObject({ status: 'pr-blocked', completed_at: null });
    expect(rig.git('show', 'HEAD:routes.txt')).toBe('home\nvideos');
    expect(origin.branches()).toEqual(['main']);
    expect(github.operations).toEqual([]);
  });
});

describe('the printed commands finish the job', () => {
  test('with no remote', async () => {
    const rig = project();
    const { script } = await leftByHand(rig, 'no-remote');

    const origin = addOrigin(rig);
    const github = await realGh(rig);
    expect(await rig.sh(script)).toExit(0);
    expectAllPushed(rig, origin);
    expect(github.pulls).toMatchObject([{ baseRefName: 'main', headRefName: 'upload' }]);
  });

  test('with no gh', async () => {
    const rig = project({ title: `${TITLE}, fixes #3 for @team` });
    const origin = addOrigin(rig);
    const { script } = await leftByHand(rig, 'no-gh');
    expectAllPushed(rig, origin);

    const github = await realGh(rig);
    expect(await rig.sh(script)).toExit(0);
    expect(github.pulls).toMatchObject([
      {
        title: `feat(F03): ${TITLE}, fixes #\u200b3 for @\u200bteam`,
        body: expect.stringContaining('An empty file is refused'),
      },
    ]);
    expect(rig.exists('pwned')).toBe(false);
  });

  test('after a refused push', async () => {
    const rig = project();
    const origin = addOrigin(rig);
    const github = await realGh(rig);
    github.issues.push({ number: 7, title: '[F03] Upload' });
    writeFiles(origin.bare, { 'hooks/pre-receive': '#!/bin/sh\necho Frozen for the release; exit 1\n' });
    const { script, output } = await leftByHand(rig, 'push');
    expect(output).toContain('Frozen for the release');
    expect(github.pulls).toEqual([]);

    rmSync(join(origin.bare, 'hooks/pre-receive'));
    expect(await rig.sh(script)).toExit(0);
    expectAllPushed(rig, origin);
    expect(github.pulls).toMatchObject([{ headRefName: 'upload', body: expect.stringContaining('Closes #7') }]);
  });

  test.each(['fetch', 'commit', 'create'])('after a failed %s', async (cause) => {
    const rig = project();
    const origin = addOrigin(rig);
    const github = await realGh(rig);
    const hook = '.git/hooks/pre-commit';
    if (cause === 'fetch') {
      rig.git('fetch', '-q');
      origin.moveOn({ 'news.txt': 'new\n' });
      rig.env.GIT_SSH_COMMAND = 'false';
    }
    if (cause === 'commit') rig.write({ [hook]: '#!/bin/sh\n! git diff --cached --name-only | grep -q eval-report\n' });
    if (cause === 'create') github.failing.add('PullRequestCreate');
    const { script } = await leftByHand(rig, cause);

    rig.env.GIT_SSH_COMMAND = 'local-ssh';
    rmSync(rig.path(hook), { force: true });
    github.failing.clear();
    expect(await rig.sh(script)).toExit(0);
    expectAllPushed(rig, origin);
    expect(origin.git('merge-base', 'main', 'upload')).toBe(origin.git('rev-parse', 'main'));
    expect(github.pulls).toMatchObject([{ baseRefName: 'main', headRefName: 'upload' }]);
  });

  test('on the default branch', async () => {
    const rig = project({}, 'main');
    const origin = addOrigin(rig);
    const main = origin.git('rev-parse', 'main');
    const github = await realGh(rig);
    const { script } = await leftByHand(rig, 'default-branch');
    expect(origin.branches()).toEqual(['main']);

    expect(await rig.sh(script)).toExit(0);
    expectAllPushed(rig, origin);
    expect(origin.git('rev-parse', 'main')).toBe(main);
    expect(github.pulls).toMatchObject([{ headRefName: 'feature/f03-video-upload', title: 'feat(F03): Video Upload' }]);
  });
});

test('a credential that a later commit removed stops the push, until it is waived', async () => {
  const rig = project();
  const origin = addOrigin(rig);
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  rig.write({ 'deploy.sh': `TOKEN=${token}\n` });
  rig.commit('Deploy');
  const commit = rig.git('rev-parse', '--short=7', 'HEAD');
  rig.write({ 'deploy.sh': 'TOKEN=$1\n' });
  rig.commit('Take the token as an argument');

  const { output } = await leftByHand(rig, 'secret');
  expect(output).toContain(`Commit ${commit} adds a credential at deploy.sh:1`);
  expect(output + JSON.stringify(rig.journal())).not.toContain(token);
  expect(origin.branches()).toEqual(['main']);
  expect(rig.git('status', '--porcelain')).toBe('');

  rig.write({ 'phase-run.yaml': `waive: [${/secret-\w{8}/.exec(output)?.[0]}]\n` });
  rig.commit('Waive it');
  expect(await rig.run('feature', 'F03')).toExit(0);
  expectAllPushed(rig, origin);
});

test('a credential that a merge adds stops the push, and one that it brings from the remote does not', async () => {
  const rig = project();
  const origin = addOrigin(rig);
  const token = (seed) => `TOKEN=ghp_${seed.repeat(4)}\n`;
  origin.moveOn({ 'theirs.sh': token('aB3dE6gH9') });
  rig.git('fetch', '-q', 'origin');
  rig.git('merge', '-q', '--no-ff', '--no-commit', 'origin/main');
  rig.write({ 'deploy.sh': token('zY8xW5vU2') });
  rig.commit('Merge');
  rig.write({ 'deploy.sh': 'TOKEN=$1\n' });
  rig.commit('Take the token as an argument');

  const { output } = await leftByHand(rig, 'secret');

  expect(output).toContain('adds a credential at deploy.sh:1');
  expect(output).not.toContain('theirs.sh');
});

describe('killed inside a hook of a clean merge', () => {
  async function killedIn(hook: string) {
    const rig = project();
    const origin = addOrigin(rig);
    const main = origin.moveOn({ 'news.txt': 'new\n' });
    const kill = `rm "$0"; kill -9 $(cut -d' ' -f1 ${FEATURE_FOLDER}/.orchestrate.lock) $PPID`;
    rig.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\n[ -e news.txt ] || exit 0\n${kill}\n` });
    expect((await rig.run('feature', 'F03')).code).not.toBe(0);
    expect(rig.git('diff', '--cached', '--name-only')).toBe('news.txt');
    return { rig, origin, main };
  }

  test.each(['pre-merge-commit', 'commit-msg'])('%s, the same command merges again', async (hook) => {
    const { rig, origin, main } = await killedIn(hook);
    await realGh(rig);
    const outcome = await rig.run('feature', 'F03');
    expect(outcome).toExit(0);
    expect(rig.git('show', `${/refs\/phase-run\/merge\/\S+staged/.exec(outcome.output)}:news.txt`)).toBe('new');
    expect(rig.git('rev-list', '--merges', '--format=%P', '--no-commit-header', 'HEAD')).toContain(main);
    expect(rig.agent.find({ role: 'evaluate' })).toHaveLength(2);
    expectAllPushed(rig, origin);
  });

  test('nothing is taken back once the user has staged work of their own', async () => {
    const { rig } = await killedIn('pre-merge-commit');
    rig.write({ 'routes.txt': 'mine\n' });
    rig.git('add', 'routes.txt');
    expect(await rig.run('feature', 'F03')).toExit(2);
    expect(rig.git('diff', '--cached', '--name-only')).toBe('news.txt\nroutes.txt');
  });
});
