import type { CheckContext } from '../../gates/checks/run.ts';
import { projectChecks } from '../../project/checks.ts';
import { unique } from '../../system/text.ts';
import { jobOf, type Run } from '../run.ts';

/**
 * The project's checks, detected afresh since a unit may have created the project.
 * The set only grows, so an agent gains nothing by removing a script.
 */
export function currentChecks(run: Run): string[] {
  const found = projectChecks(run.project, run.settings.check);
  const job = jobOf(run);
  const given = run.settings.check ?? run.project.config.check;
  const before = run.cache.checks ?? (given ? undefined : job?.checks);
  const commands = unique([...(before ?? []), ...found.map((check) => check.command)]);
  const added = found.filter((check) => !before?.includes(check.command));
  if (run.cache.checks && added.length > 0)
    run.emit({ type: 'notice', notice: { kind: 'checks-found', checks: added } });
  run.cache.checks = commands;
  if (job && commands.join('\n') !== job.checks.join('\n')) run.emit({ type: 'wave.checks', commands });
  return commands;
}

/** How checks run in this workspace. Their logs go to the run's folder of this name. */
export function checkContext(run: Run, folder: string): CheckContext {
  const { id, tree, project, env, store, settings, signal, emit, state } = run;
  return {
    root: tree.root,
    cwd: project.appRoot,
    env,
    dir: store.folder('runs', id, folder),
    timeoutMs: settings.checkTimeoutMs,
    signal,
    emit,
    config: project.config,
    baseTests: state.baseTests,
    // A test-first task that has passed is checked again as it lands.
    redTests: [
      ...state.redTests.keys(),
      ...[...state.jobs.values()].flatMap(({ gates }) => {
        const result = gates.get('verify')?.result;
        return result?.status === 'FAIL' ? [] : (result?.redTests?.ids ?? []);
      }),
    ],
  };
}
