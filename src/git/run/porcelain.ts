import { type SimpleGit, simpleGit } from 'simple-git';
import { REDIRECTING_VARIABLES } from './run.ts';

/** Git as the user would run it: with their identity, config, hooks and SSH settings. */
export function porcelain(cwd: string, config: string[] = []): SimpleGit {
  return simpleGit({
    baseDir: cwd,
    config,
    allowConfig: config.map((setting) => setting.split('=')[0] as string),
    // simple-git drops every inherited GIT_* variable that is not listed here.
    allowEnvironment: Object.keys(process.env).filter(
      (name) => name.startsWith('GIT_') && !REDIRECTING_VARIABLES.includes(name),
    ),
    // By itself it takes a non-zero exit with nothing on stderr for a success.
    errors: (error, { exitCode, stdOut, stdErr }) =>
      error ??
      (exitCode === 0 ? undefined : Buffer.concat([...stdErr, ...stdOut, Buffer.from(`exit code ${exitCode}`)])),
  });
}
