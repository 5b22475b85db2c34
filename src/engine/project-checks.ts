import { projectChecks } from '../project/checks.ts';
import { unique } from '../system/text.ts';
import type { Run } from './run.ts';

const known = new WeakMap<Run, string[]>();

/**
 * The project's checks, detected afresh since a unit may have created the project.
 * The set only grows, so an agent gains nothing by removing a script.
 */
export function currentChecks(run: Run): string[] {
  const found = projectChecks(run.project, run.settings.check);
  const { wave } = run.state;
  const given = run.settings.check ?? run.project.config.check;
  const before = known.get(run) ?? (given ? undefined : wave?.checks);
  const commands = unique([...(before ?? []), ...found.map((check) => check.command)]);
  const added = found.filter((check) => !before?.includes(check.command));
  if (known.has(run) && added.length > 0) run.emit({ type: 'notice', notice: { kind: 'checks-found', checks: added } });
  known.set(run, commands);
  if (wave && commands.join('\n') !== wave.checks.join('\n')) run.emit({ type: 'wave.checks', commands });
  return commands;
}

/** The config's `suite` is an extra check on the last of a plan's work. */
export function suiteIf(isLast: boolean, { project }: Run): string[] {
  return isLast && project.config.suite ? [project.config.suite] : [];
}
