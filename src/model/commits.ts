/** Why a commit was not made. Only `files` is something that an agent can mend. */
export interface CommitRefusal {
  /**
   * - `files`: a pre-commit hook
   * - `hook`: a hook could not find or start a program
   * - `message`: a commit-msg or prepare-commit-msg hook
   * - `signer`: the program that signs commits
   * - `identity`: git has no name or address
   * - `lock`: the index is locked
   * - `private`: a file to commit is marked assume-unchanged or skip-worktree
   * - `git`: anything else
   */
  cause: 'files' | 'hook' | 'message' | 'signer' | 'identity' | 'lock' | 'private' | 'git';
  /** The output of git and its hooks. */
  said: string;
  /** The lock file, or the marked files. */
  paths?: string[];
  /** The subjects that were tried. */
  subjects?: string[];
}

/** What a commit is about. The first three fields fill the placeholders of `commit.subject`. */
export interface Subject {
  type: 'feat' | 'fix' | 'docs' | 'chore' | 'revert';
  id: string;
  title: string;
  /** The subject when `commit.subject` is not set. By default it is the conventional form. */
  standard?: string;
}
