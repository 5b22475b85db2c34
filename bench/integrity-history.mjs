// Runs the test integrity check over a repository's history: node bench/integrity-history.mjs GIT_DIR [COUNT]
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { bundle } from './support.mjs';

const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__)\/.*\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|cs)$|[._](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$|Tests?\.(java|kt|cs)$/;

const [dir, count = '100'] = process.argv.slice(2);
if (!dir || !/^[1-9]\d*$/.test(count)) {
  console.error('Usage: node bench/integrity-history.mjs GIT_DIR [COUNT]');
  process.exit(2);
}
const { changedTexts, integrityFlags, listChanges, openRepo } = await import(
  await bundle([
    'src/gates/changed-texts.ts',
    'src/gates/integrity/integrity.ts',
    'src/git/snapshots/diff.ts',
    'src/git/repo.ts',
  ])
);
const repo = await openRepo(resolve(dir));
const totals = { commits: 0, certain: 0, suspect: 0, failed: 0 };
for (const { id, subject } of commitsTouchingTests(repo.root, Number(count))) {
  const range = [`${id}^`, id];
  totals.commits++;
  try {
    const changes = await listChanges(repo, ...range);
    const files = await changedTexts(repo, changes);
    const flags = await integrityFlags({ repo, range, changes, files, commands: [], appDir: '' });
    if (flags.length === 0) continue;
    totals[flags.some((flag) => flag.level === 'certain') ? 'certain' : 'suspect']++;
    console.log(`${id.slice(0, 10)} ${subject}`);
    for (const { level, kind, file, line, message } of flags) {
      console.log(`  ${level} ${kind} ${file}${line ? `:${line}` : ''} ${message}`);
    }
  } catch (error) {
    totals.failed++;
    console.log(`${id.slice(0, 10)} ${subject}\n  error ${error.stack}`);
  }
}
console.log(
  `${totals.commits} commits, ${totals.certain} with a certain flag, ${totals.suspect} with only suspect flags, ${totals.failed} errors`,
);
process.exitCode = totals.failed > 0 ? 1 : 0;

function commitsTouchingTests(cwd, limit) {
  const args = ['log', '--no-merges', '--min-parents=1', '--no-renames', '--name-only', '--format=%x00%H %s'];
  return execFileSync('git', [...args, `--max-count=${limit * 30}`], { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 })
    .split('\0')
    .map((record) => record.split('\n'))
    .filter(([, ...paths]) => paths.some((path) => TEST_FILE.test(path)))
    .slice(0, limit)
    .map(([head]) => ({ id: head.split(' ', 1)[0], subject: head.slice(head.indexOf(' ') + 1) }));
}
