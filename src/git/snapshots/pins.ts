import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';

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
  const refs = (await directGit(repo.root, ['for-each-ref', '--format=%(refname)', PINS])).split('\n');
  await updateRefs(
    repo,
    refs.filter((ref) => runs.includes(ref.split('/')[2] ?? '')).map((ref) => `delete ${ref}`),
  );
}

async function updateRefs(repo: Repo, commands: string[]): Promise<void> {
  const input = commands.map((command) => `${command}\n`).join('');
  if (input) await directGit(repo.root, ['update-ref', '--stdin'], { input });
}
