import type { Repo } from '../repo.ts';
import { endsWith } from '../run/batch.ts';
import { git } from '../run/run.ts';
import { gitBatch } from '../run/standing.ts';
import { gitVersion } from '../run/version.ts';

const PINS = 'refs/phase-run';

/** Keeps trees from garbage collection, each under its name. */
export async function pin(repo: Repo, trees: Record<string, string>): Promise<void> {
  await updateRefs(
    repo,
    Object.entries(trees).map(([name, tree]) => `update ${PINS}/${name} ${tree}`),
  );
}

/** Removes every pin whose name starts with one of these run ids. */
export async function unpin(repo: Repo, runs: string[]): Promise<void> {
  const refs = (await git(repo.root, ['for-each-ref', '--format=%(refname)', PINS])).split('\n');
  await updateRefs(
    repo,
    refs.filter((ref) => runs.includes(ref.split('/')[2] ?? '')).map((ref) => `delete ${ref}`),
  );
}

async function updateRefs(repo: Repo, commands: string[]): Promise<void> {
  const input = commands.map((command) => `${command}\n`).join('');
  const args = ['update-ref', '--stdin'];
  if (await answersTransactions(repo))
    await gitBatch(repo.root, args, `start\n${input}commit\n`, endsWith('commit: ok\n'));
  else await git(repo.root, args, { input });
}

let isRecent: Promise<boolean> | undefined;

/** An older git holds its answer back until its input closes. */
function answersTransactions(repo: Repo): Promise<boolean> {
  isRecent ??= gitVersion(repo.root).then((text) => {
    const [major = 0, minor = 0] = text.match(/\d+/g)?.map(Number) ?? [];
    return major > 2 || minor >= 34;
  });
  return isRecent;
}
