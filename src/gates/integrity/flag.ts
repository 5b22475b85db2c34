/** A changed text file. A side is null where the file does not exist. */
export interface FileChange {
  /** Relative to the repository root. */
  path: string;
  before: string | null;
  after: string | null;
}

/** A sign that the diff weakens the tests or the checks. */
export interface Flag {
  /** `certain`: a test stopped running, or a check can no longer fail as it did. `suspect`: it may prove less. */
  level: 'certain' | 'suspect';
  /** Such as `test-removed` or `check-cannot-fail`. */
  kind: string;
  file: string;
  line?: number;
  /** Distinguishes it from other flags of its kind in its file, without depending on line numbers. */
  key: string;
  /** One line that names the test or the setting and says what became of it. The file is not repeated in it. */
  message: string;
}

/** What a detector may ask about the two trees beyond the files that it was given. */
export interface Surroundings {
  /** The check commands of this verify. */
  commands: string[];
  /** The app root, relative to the repository root; empty when they are the same. */
  appDir: string;
  /** Every changed path, of any kind. */
  changed: string[];
  /** Every path of the tree before the change. It costs a git call, so ask only when needed. */
  paths(): Promise<string[]>;
  /** Reads files in one git call. Null for one that is missing, binary or huge. */
  read(side: 'before' | 'after', paths: string[]): Promise<(string | null)[]>;
}
