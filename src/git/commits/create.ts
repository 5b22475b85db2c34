import { errorMessage } from '../../system/errors.ts';
import { porcelain } from '../run/porcelain.ts';
import { gitFailure } from '../run/run.ts';

/** Makes a folder a repository with all its files in a first commit. Needs no git identity. */
export async function createRepository(dir: string): Promise<void> {
  const repo = porcelain(dir, ['user.name=phase-run', 'user.email=phase-run@example.invalid', 'commit.gpgSign=false']);
  try {
    await repo.init();
    await repo.add(['--verbose', '--all']);
    await repo.commit('Start the project');
  } catch (error) {
    throw gitFailure(['init'], errorMessage(error));
  }
}
