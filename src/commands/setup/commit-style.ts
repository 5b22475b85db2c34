import { join } from 'node:path';
import { recentSubjects } from '../../git/history/log.ts';
import { namesIn } from '../../project/folders.ts';
import type { Project } from '../../project/project.ts';
import { readIfExists } from '../../system/files.ts';

const COMMITLINT_CONFIG = /^(?:\.commitlintrc(?:\.\w+)?|commitlint\.config\.\w+)$/;
const CONVENTIONAL = /^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\([^()]+\))?!?: \S/;
const SAMPLE = 30;

/** Whether commitlint is set up, or most of the recent commits follow Conventional Commits. */
export async function usesConventionalCommits({ repoRoot, appRoot }: Project): Promise<boolean> {
  if (!repoRoot) return false;
  if ([repoRoot, appRoot].some(hasCommitlint)) return true;
  const subjects = await recentSubjects(repoRoot, SAMPLE);
  return subjects.filter((subject) => CONVENTIONAL.test(subject)).length > subjects.length / 2;
}

function hasCommitlint(folder: string): boolean {
  const manifest = readIfExists(join(folder, 'package.json'))?.toString() ?? '';
  return namesIn(folder).some((name) => COMMITLINT_CONFIG.test(name)) || /"commitlint"\s*:\s*\{/.test(manifest);
}
