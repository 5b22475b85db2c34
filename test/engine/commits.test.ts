// How commits are worded, what they may hold, and what a refusal does, in each workflow.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { addOrigin, realGh } from '../support/real-gh.ts';
import { Rig } from '../support/rig.ts';
import { quote } from '../support/scratch.ts';
import { STEPS } from '../support/step-plan.ts';
import { evalResult, FeatureRig } from '../workflows/feature/support.ts';

const SETTINGS = { 'settings.ini': 'password=changeme\n' };
const PRIVATE = { 'settings.ini': 'password=mine-alone\n' };
const CHECK = 'check: test ! -e broken.txt\n';

const WORKFLOWS = {
  phase: () => ({
    rig: new Rig({ phases: { 4: ['4.1'] }, files: SETTINGS, config: CHECK }),
    args: ['4', '--commit'],
  }),
  queue: (title = 'Add a cart') => ({
    rig: new Rig({ files: { ...SETTINGS, 'tasks.md': `- [ ] T-1 ${title}\n` }, config: CHECK }),
    args: ['work'],
  }),
  steps: () => ({
    rig: new Rig({ files: { ...SETTINGS, 'plan.md': STEPS.replace(/### Phase: Query\n.*\n/, '') }, config: CHECK }),
    args: ['steps', 'plan.md', '--commit'],
  }),
  feature: () => ({ rig: new FeatureRig({}, SETTINGS), args: ['feature', 'F03', '--no-pr'] }),
};
type Workflow = keyof typeof WORKFLOWS;

const hook = (rig: Rig, name: string, script: string) =>
  rig.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
const subjects = (rig: Rig) => rig.git('log', '--reverse', '--format=%s').split('\n').slice(1);
const calls = (rig: Rig) => rig.agent.calls.map(({ role, units }) => `${role} ${units}`);
const published = (rig: Rig) => rig.git('log', '-p', '--branches');

function useCommitlint(rig: Rig) {
  const installed = (path: string) =>
    quote(fileURLToPath(new URL(`../../node_modules/@commitlint/${path}`, import.meta.url)));
  hook(
    rig,
    'commit-msg',
    `exec node ${installed('cli/cli.js')} --config ${installed('config-conventional/lib/index.js')} < "$1"`,
  );
}

function setSubject(rig: Rig, subject: string) {
  rig.write({ 'phase-run.yaml': `${CHECK}commit: { subject: "${subject}" }\n` });
  rig.git('add', 'phase-run.yaml');
  rig.git('commit', '-q', '--no-verify', '-m', 'Set the subject', 'phase-run.yaml');
}

describe('the subject', () => {
  test('falls back to a form that commitlint accepts', async () => {
    const { rig, args } = WORKFLOWS.queue(`API keys are ${'very '.repeat(30)}secret.`);
    useCommitlint(rig);
    expect(await rig.run(...args)).toExit(0);
    expect(subjects(rig)).toEqual([`feat(T-1): api keys are${' very'.repeat(15)}`, 'chore(T-1): close T-1']);
    expect(calls(rig)).toEqual(['implement T-1', 'review T-1']);
  });

  test('is written by init where the history is conventional, and then passes commitlint', async () => {
    const rig = new Rig({ phases: { 4: ['4.1'] } });
    expect(await rig.cli('init')).toExit(0);
    expect(rig.read('phase-run.yaml')).not.toMatch(/^commit:/m);
    rmSync(rig.path('phase-run.yaml'));
    rig.git('commit', '-q', '--amend', '-m', 'chore: start');
    expect(await rig.cli('init')).toExit(0);
    expect(rig.read('phase-run.yaml')).toContain('\ncommit: { subject: "feat({id}): {title}" }\n');
    rig.commit('chore: configure');
    useCommitlint(rig);
    expect(await rig.run('4', '--commit')).toExit(0);
    expect(subjects(rig).at(-1)).toBe('feat(4.1): part 4.1');
  });

  test('is written by init where commitlint is set up', async () => {
    const rig = new Rig({ files: { '.commitlintrc.json': '{}' }, git: 'no-commits' });
    expect(await rig.cli('init')).toExit(0);
    expect(rig.read('phase-run.yaml')).toMatch(/^commit:/m);
  });

  test('with an unknown placeholder is an error in the config', async () => {
    const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'commit: { subject: "{name}: {title}" }\n' });
    const outcome = await rig.run('4');
    expect(outcome).toExit(2);
    expect(outcome.output).toMatch(/phase-run\.yaml:1.*"\{name\}", which is not a placeholder/s);
  });

  test.each(['[{id}] {title}', '{type}: {title}'])(
    "%s still tells a feature's built groups, with no journal",
    async (form) => {
      const rig = new FeatureRig();
      setSubject(rig, form);
      expect(await rig.feature('--only-phases', '1')).toExit(0);
      expect(subjects(rig).at(-1)).toMatch(/^(\[F03\]|feat:) \w/);
      const built = rig.git('rev-parse', 'HEAD');
      rmSync(rig.path('.git/phase-run'), { recursive: true });
      const planned = async () =>
        (await rig.feature('--dry-run', '--json')).stdout.match(/"waves":\s*(\[.*?\]\s*\])/s)?.[1];
      expect(await planned()).toMatch(/^[^1]*F03\.2/);
      rig.git('revert', '--no-edit', built);
      expect(await planned()).toContain('F03.1');
    },
  );
});

describe('a refusal that is not about the files', () => {
  const CAUSES = {
    signer: {
      says: 'could not sign',
      cause: (rig: Rig) => rig.git('config', 'commit.gpgSign', 'true') + rig.git('config', 'gpg.program', 'false'),
      mend: (rig: Rig) => rig.git('config', 'commit.gpgSign', 'false'),
    },
    lock: {
      says: 'index.lock',
      cause: (rig: Rig) => rig.write({ '.git/index.lock': '' }),
      mend: (rig: Rig) => rmSync(rig.path('.git/index.lock')),
    },
    identity: {
      says: 'no identity',
      cause: (rig: Rig) => rig.agent.on({ role: 'implement' }, { sh: `git config author.name '<>'` }),
      mend: (rig: Rig) => rig.git('config', '--unset', 'author.name'),
    },
    message: {
      says: 'No ticket',
      cause: (rig: Rig) => hook(rig, 'commit-msg', 'grep -q ^SHOP-1 "$1" || { echo No ticket; exit 1; }'),
      mend: (rig: Rig) => hook(rig, 'commit-msg', 'true'),
    },
    'message of the bookkeeping': {
      says: 'refused the commit message',
      cause: (rig: Rig) => hook(rig, 'commit-msg', '! grep -qiE "close|completion report" "$1"'),
      mend: (rig: Rig) => hook(rig, 'commit-msg', 'true'),
    },
  };

  test.each<[Workflow, keyof typeof CAUSES]>([
    ['phase', 'signer'],
    ['phase', 'lock'],
    ['phase', 'message'],
    ['queue', 'lock'],
    ['steps', 'identity'],
    ['queue', 'message of the bookkeeping'],
    ['steps', 'message of the bookkeeping'],
    ['feature', 'signer'],
  ])('pauses a %s at the %s, and the resume repeats no call', async (workflow, name) => {
    const { rig, args } = WORKFLOWS[workflow]();
    const { says, cause, mend } = CAUSES[name];
    cause(rig);
    const paused = await rig.run(...args);
    expect(paused).toExit(3);
    expect(paused.output).toContain(says);
    expect(rig.journal().filter(({ type }) => type === 'gate.retried' || type === 'park.started')).toEqual([]);

    mend(rig);
    expect(await rig.follow(paused)).toExit(0);
    expect(calls(rig)).toEqual([...new Set(calls(rig))]);
    expect(rig.git('status', '--porcelain', '-uno', '--', '.', ':!docs/prd_progress.json')).toBe('');
  });

  test('of the message ends once commit.subject is set, which undo follows too', async () => {
    const { rig, args } = WORKFLOWS.phase();
    CAUSES.message.cause(rig);
    expect(await rig.run(...args)).toExit(3);
    setSubject(rig, 'SHOP-1 {type}: {title}');
    expect(await rig.run(...args)).toExit(0);
    expect(rig.agent.find({ role: 'implement' })).toHaveLength(1);
    expect(await rig.cli('undo')).toExit(0);
    expect(subjects(rig).slice(-2)).toEqual(['SHOP-1 feat: Part 4.1', 'SHOP-1 revert: revert "SHOP-1 feat: Part 4.1"']);
  });

  test("pauses a feature's merge and its records, and no evaluation is repeated", async () => {
    const rig = new FeatureRig();
    const origin = addOrigin(rig);
    const github = await realGh(rig);
    origin.moveOn({ 'news.txt': 'new\n' });
    rig.agent.on({ role: 'evaluate' }, { answer: evalResult() });
    for (const refused of ['merge', 'record the pull request']) {
      hook(rig, 'commit-msg', `! grep -qi '${refused}' "$1"`);
      expect(await rig.run('feature', 'F03')).toExit(3);
    }
    hook(rig, 'commit-msg', 'true');
    expect(await rig.run('feature', 'F03')).toExit(0);
    // One before the merge, and one after it.
    expect(rig.agent.find({ role: 'evaluate' })).toHaveLength(2);
    expect([rig.git('status', '--porcelain'), rig.read('news.txt'), github.pulls.length]).toEqual(['', 'new\n', 1]);
  });

  test('blocks finish until the cause is gone', async () => {
    const { rig } = WORKFLOWS.phase();
    expect(await rig.run('4', '--worktree')).toExit(0);
    CAUSES.signer.cause(rig);
    const blocked = await rig.cli('finish', '4');
    expect(blocked).toExit(3);
    expect(blocked.output).toContain('could not sign');
    CAUSES.signer.mend(rig);
    expect(await rig.cli('finish', '4')).toExit(0);
  });
});

describe("the user's private edit", () => {
  function withPrivateEdit(workflow: Workflow, flag: string) {
    const made = WORKFLOWS[workflow]();
    made.rig.write(PRIVATE);
    made.rig.git('update-index', `--${flag}`, 'settings.ini');
    return { ...made, mark: made.rig.git('ls-files', '-v', 'settings.ini') };
  }

  test.each<[Workflow, string]>([
    ['queue', 'assume-unchanged'],
    ['feature', 'skip-worktree'],
  ])('stays out of the commits of a %s under %s', async (workflow, flag) => {
    const { rig, args, mark } = withPrivateEdit(workflow, flag);
    expect(await rig.run(...args)).toExit(0);
    expect(published(rig)).not.toContain('mine-alone');
    expect([rig.read('settings.ini'), rig.git('ls-files', '-v', 'settings.ini')]).toEqual([
      PRIVATE['settings.ini'],
      mark,
    ]);
  });

  test('stays out when a hook rewrites its file', async () => {
    const { rig, args } = withPrivateEdit('phase', 'assume-unchanged');
    hook(rig, 'pre-commit', 'grep -q tidy settings.ini || echo tidy >> settings.ini');
    expect(await rig.run(...args)).toExit(0);
    expect(published(rig)).not.toContain('mine-alone');
  });

  test('stays off a parked branch', async () => {
    const { rig, args, mark } = withPrivateEdit('phase', 'skip-worktree');
    rig.agent.on({ role: 'implement' }, { write: { 'broken.txt': 'half done\n' } });
    expect(await rig.run(...args, '--keep-going', '--max-attempts', '1')).toExit(1);
    expect(published(rig)).toContain('half done');
    expect(published(rig)).not.toContain('mine-alone');
    expect([rig.read('settings.ini'), rig.git('ls-files', '-v', 'settings.ini')]).toEqual([
      PRIVATE['settings.ini'],
      mark,
    ]);
  });

  test.each([
    ['commit', '', 3],
    ['park', '; touch broken.txt', 1],
  ])('stops a %s when the agent has edited its file too', async (_, more, code) => {
    const { rig, args, mark } = withPrivateEdit('queue', 'assume-unchanged');
    rig.agent.on({ role: 'implement' }, { sh: `echo port=80 >> settings.ini${more}` });
    const stopped = await rig.run(...args, '--max-attempts', '1');
    expect(stopped).toExit(code);
    expect(stopped.output).toContain('--no-assume-unchanged');
    expect(published(rig)).not.toContain('mine-alone');
    expect(rig.git('ls-files', '-v', 'settings.ini')).toBe(mark);
  });
});

test('core.safecrlf does not refuse the work', async () => {
  const { rig, args } = WORKFLOWS.phase();
  rig.git('config', 'core.autocrlf', 'true');
  rig.git('config', 'core.safecrlf', 'true');
  expect(await rig.run(...args, '--keep-going')).toExit(0);
  expect(subjects(rig)).toEqual(['Sprint 4.1: Part 4.1']);
});

test('a hook under core.hooksPath that cannot find its program pauses the run, and the resume repeats no call', async () => {
  const { rig, args } = WORKFLOWS.feature();
  rig.write({ '../hooks/pre-commit': '#!/bin/sh\nstaged-linter\n' });
  rig.git('config', 'core.hooksPath', '../hooks');

  const paused = await rig.run(...args);

  expect(paused).toExit(3);
  expect(paused.output).toContain('a git hook could not run a program');
  const before = calls(rig);
  rig.program('staged-linter', 'true');
  expect(await rig.run(...args)).toExit(0);
  expect(calls(rig).filter((call) => before.includes(call))).toEqual(before);
});
