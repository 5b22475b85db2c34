import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BREAK, backlog, ending, expectClean, head, ONE_GO } from './backlog.ts';

const BRANCH = 'work-phase/T-1';
const IGNORED = { '.env': 'MODE=private\n', 'cache/old.txt': 'cached\n' };
const COMMIT = 'git commit -q --allow-empty -m Partial && git rev-parse HEAD >> ../commits';

/** Shell lines. `n` makes each write's content its own. */
const ACTS = {
  edit: (n) => `echo edit ${n} >> a.txt`,
  create: (n) => `mkdir -p "new é" && echo new ${n} > "new é/it's ${n}.txt"`,
  delete: () => 'rm -f b.txt',
  folderToFile: (n) => `rm -rf lib && echo file ${n} > lib`,
  commit: (n) => `echo commit ${n} > c${n}.txt && git add c${n}.txt && ${COMMIT}`,
  commitAll: () => `git add -A && ${COMMIT}`,
  stageThenChange: (n) => `echo staged ${n} > s${n}.txt && git add s${n}.txt && echo changed ${n} > s${n}.txt`,
  expose: () => ': > .gitignore',
  hide: (n) => `echo h${n}.txt >> .gitignore && echo hidden ${n} > h${n}.txt`,
  writeIgnored: (n) => `echo cached ${n} > cache/${n}.txt`,
  switchBranch: (n) => `git checkout -q -b side-${n}`,
  nest: (n) =>
    `git init -q n${n} && (cd n${n} && echo nested ${n} > x.txt && git add -A && git commit -qm Inner && echo loose ${n} > y.txt)`,
};
type Act = keyof typeof ACTS;
const STOPPERS: Act[] = ['switchBranch', 'nest'];
const ORDINARY = (Object.keys(ACTS) as Act[]).filter((name) => !STOPPERS.includes(name));

const act = fc.oneof({ weight: 15, arbitrary: fc.constantFrom(...ORDINARY) }, fc.constantFrom(...STOPPERS));
const behaviours: Act[][] = [
  ['commit', 'edit', 'delete', 'create', 'stageThenChange', 'folderToFile', 'expose', 'hide', 'writeIgnored'],
  ['expose', 'commitAll', 'edit'],
  ['commit', 'switchBranch', 'commit', 'edit'],
  ['edit', 'nest'],
  ...fc.sample(fc.array(act, { minLength: 3, maxLength: 7 }), { seed: 5, numRuns: 8 }),
];

test.each(behaviours.map((acts) => ({ acts, name: acts.join(', ') })))(
  'parking loses nothing after: $name',
  async ({ acts }) => {
    const rig = backlog(['T-1'], {
      files: { 'a.txt': 'a\n', 'b.txt': 'b\n', 'lib/c.txt': 'c\n', '.gitignore': '.env\ncache/\n', ...IGNORED },
    });
    rig.write({ '../commits': '' });
    const start = head(rig);
    const onDisk = () =>
      Object.fromEntries(
        Object.entries(rig.everything()).filter(([path, text]) => text !== null && !path.startsWith('.git/')),
      );
    const staged = () => rig.git('ls-files', '--format=%(objectmode) %(objectname)').match(/(?<=^100\d+ )\w+/gm) ?? [];
    let left = onDisk();
    let leftStaged: string[] = [];
    rig.agent.on(
      { role: 'implement' },
      {
        ...BREAK,
        sh: acts.map((name, n) => ACTS[name](n)).join(' && '),
        wait: () => {
          left = onDisk();
          leftStaged = staged();
        },
      },
    );

    const run = await rig.run('work', ...ONE_GO);

    expect(run).toExit(1);
    expect(left).toHaveProperty(['broken.txt']);
    const now = onDisk();
    const saved = (path) =>
      rig.git('ls-tree', '-r', '--name-only', BRANCH, '--', path) && `${rig.git('show', `${BRANCH}:${path}`)}\n`;
    for (const [path, text] of Object.entries(left)) {
      if (now[path] !== text) expect(saved(path).trimEnd(), path).toBe(text?.trimEnd());
    }
    expect(now).toMatchObject(IGNORED);
    const kept = `${rig.git('rev-list', '--objects', '--branches')}\n${staged()}`;
    const commits = rig.read('../commits').split('\n').filter(Boolean);
    expect(
      [...commits, ...leftStaged].filter((id) => !kept.includes(id)),
      'commits and staged files on no branch',
    ).toEqual([]);
    if (!acts.includes('commitAll')) expect(rig.git('log', '--all', '--format=%h', '--', '.env')).toBe('');
    expect(rig.read('tasks.md')).toContain('- [ ] T-1');

    if (acts.some((name) => STOPPERS.includes(name)) && ending(rig)?.kind !== 'parked') {
      expect(['park-failed', 'git-moved']).toContain(ending(rig)?.kind);
      expect(run.output).toMatch(/side-\d|n\d\b/);
    } else {
      expect(ending(rig)?.kind).toBe('parked');
      expectClean(rig, start);
      for (const path of ['b.txt', 'lib/c.txt']) expect(Boolean(saved(path)), path).toBe(path in left);
    }
  },
);
