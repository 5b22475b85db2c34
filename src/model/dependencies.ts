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

export type InstallNotice =
  { kind: 'installing'; install: Install; manifests: string[] } | { kind: 'install-needed'; installs: Install[] };
