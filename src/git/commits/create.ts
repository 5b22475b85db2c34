import { git } from '../run/run.ts';

const IDENTITY = ['-c', 'user.name=phase-run', '-c', 'user.email=phase-run@example.invalid'];

/** Makes a folder a repository with all its files in a first commit. Needs no git identity. */
export async function createRepository(dir: string): Promise<void> {
  await git(dir, ['init']);
  await git(dir, ['add', '--verbose', '--all']);
  await git(dir, [...IDENTITY, 'commit', '--no-gpg-sign', '-m', 'Start the project']);
}
