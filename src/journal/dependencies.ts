/** A command that installs dependencies. */
export interface Install {
  command: string;
  cwd: string;
  /** Only the user knows the environment that it belongs in, so it is named and never run. */
  manual?: boolean;
}

export interface InstallFailure extends Install {
  /** Such as `exit code 1`. */
  how: string;
  excerpt: string;
  log: string;
}

/** Files that changed during an install and were put back. The ref `saved` has them as the install left them. */
export interface InstallChanges {
  root: string;
  paths: string[];
  saved: string;
}

export type InstallNotice =
  | { kind: 'installing'; install: Install; manifests: string[] }
  | { kind: 'install-needed'; installs: Install[] }
  | ({ kind: 'install-changed-files' } & InstallChanges);
