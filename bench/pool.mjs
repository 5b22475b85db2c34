// How long a pooled workspace takes to be ready, beside a warm install of the same project.
//
//   node bench/pool.mjs [GIT_DIR [INSTALL_COMMAND]]
//
// It works on a clone, by default of this repository. The first install may use the network.
import { execFileSync, execSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from './support.mjs';

const [source = fileURLToPath(new URL('..', import.meta.url)), install = 'npm ci --ignore-scripts --prefer-offline'] =
  process.argv.slice(2);
const { Pool, GitTree, Store, openRepo, openProject } = await import(
  await bundle([
    'src/workspace/pool/pool.ts',
    'src/workspace/open-project.ts',
    'src/git/snapshots/git-tree.ts',
    'src/git/repo.ts',
    'src/journal/store/store.ts',
  ])
);

const dir = realpathSync(mkdtempSync(join(tmpdir(), 'bench-pool-')));
process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
const root = join(dir, 'project');
execFileSync('git', ['clone', '--quiet', source, root]);
writeFileSync(join(root, 'phase-run.yaml'), `app_root: .\ninstall: ${JSON.stringify(install)}\n`);
process.env.XDG_CONFIG_HOME = dir;
process.env.XDG_CACHE_HOME = join(dir, 'cache');

const repo = await openRepo(root);
const tree = new GitTree(repo, join(dir, 'scratch'));
let installs = 0;
const emit = ({ notice }) => (installs += notice?.kind === 'workspace-installing' ? 1 : 0);
const context = { repo, store: new Store(join(dir, 'store')), id: 'bench', signal: new AbortController().signal, emit };
const pool = new Pool({ project: await openProject({ cwd: root }), tree, cache: {} }, context, () => []);

async function timed(task) {
  const start = performance.now();
  await task();
  return Math.round(performance.now() - start);
}

/** One unit's turn, on a checkout that has changed since the last. Gives the time until its workspace was ready. */
async function turn() {
  appendFileSync(join(root, 'landed.txt'), 'A line\n');
  const { start, head } = (await tree.openBase()).base;
  let workspace;
  const ms = await timed(async () => {
    workspace = await pool.acquire({ tree: start, head });
  });
  writeFileSync(join(workspace.tree.root, 'work.txt'), 'Work\n');
  await pool.release(workspace, true);
  return ms;
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const first = await turn();
const [warm, pooled] = [[], []];
for (let round = 0; round < 3; round++) {
  rmSync(join(root, 'node_modules'), { recursive: true, force: true });
  warm.push(await timed(() => execSync(install, { cwd: root, stdio: 'ignore' })));
  for (let n = 0; n < 3; n++) pooled.push(await turn());
}
const ratio = median(pooled) / median(warm);
console.log(`A new workspace:    ${first} ms`);
console.log(`A warm install:     ${median(warm)} ms (${warm.join(', ')})`);
console.log(`A pooled workspace: ${median(pooled)} ms (${pooled.join(', ')}), after ${installs} install in all`);
console.log(`Ratio: ${ratio.toFixed(3)}; the target is at most 0.1`);
process.exitCode = ratio <= 0.1 && installs === 1 ? 0 : 1;
