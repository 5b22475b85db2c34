import { resolve } from 'node:path';
import { requireCommittable } from '../../engine/index.ts';
import { findBrowser } from '../../gates/browser/find.ts';
import { hasGh } from '../../git/remotes/github.ts';
import { gitVersion, openRepo } from '../../git/repo.ts';
import { type Plan, unitJson } from '../../model/unit.ts';
import { formatOf } from '../../plans/formats.ts';
import { projectChecks } from '../../project/checks.ts';
import { rewritingSteps } from '../../project/checks-node.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import type { Project } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { runProcess } from '../../system/process/run.ts';
import { findProgram } from '../../system/programs.ts';
import { missingPrograms } from '../../workflows/phase/programs.ts';
import { poolsFolder } from '../../workspace/pool/location.ts';
import { requireIsolatable } from '../../workspace/pool/requirements.ts';
import { type Diagnosis, faultOf } from './diagnosis.ts';

const GH_TIMEOUT_MS = 5000;

/** `open` holds the plans with work left. */
export async function examineGit({ repoRoot, appRoot }: Project, open: Plan[]): Promise<Diagnosis[]> {
  const severity = open.some((plan) => formatOf(plan).needs.includes('commits')) ? 'fail' : 'warn';
  const name = 'git';
  if (!findProgram('git'))
    return [{ name, status: repoRoot ? 'fail' : severity, detail: 'it is not on PATH', fix: 'Install git.' }];
  const found: Diagnosis[] = [];
  try {
    const version = await gitVersion(appRoot);
    if (!repoRoot) {
      const detail = `${version}, but this is no repository, so a run has no diffs, commits or undo`;
      return [{ name, status: severity, detail, fix: 'Run `git init`, and commit your files.' }];
    }
    const repo = await openRepo(repoRoot);
    found.push({ name, status: 'ok', detail: `${version}, in the repository ${repoRoot}` });
    await requireCommittable(repo);
    return [...found, { name: 'commits', status: 'ok', detail: 'git has an identity and a branch to commit on' }];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const fix = error.problems[0]?.hint;
    if (error.kind !== 'tree') return [{ name, status: 'fail', detail: error.message, fix }];
    const cause = error.message.replace(/(?:, and this run .*)?\.$/, '');
    return [
      ...found,
      { name: 'commits', status: severity, detail: `${cause}; task lists, features and --commit need to commit`, fix },
    ];
  }
}

/** Only for a project whose config turns isolation on, or that has workers. */
export async function examineIsolation(project: Project, open: Plan[], onWorkers: boolean): Promise<Diagnosis[]> {
  const name = 'isolate';
  if (!(project.config.isolate || onWorkers) || !findProgram('git')) return [];
  try {
    await requireIsolatable(project, ...open.map(({ path }) => path));
    return [{ name, status: 'ok', detail: `units are built in workspaces under ${poolsFolder()}` }];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [faultOf(name, error)];
  }
}

export function examineChecks(project: Project, onWorkers: boolean): Diagnosis {
  const name = 'check';
  const checks = projectChecks(project);
  if (checks.length === 0) {
    const detail = 'no check command was found, so work can pass with no test run';
    const fix = `Set "check: COMMAND" in ${CONFIG_FILE}, or have the first sprint add tests.`;
    return { name, status: 'warn', detail, fix };
  }
  const { suite } = project.config;
  const all = [
    ...checks,
    ...(suite
      ? [{ command: suite, why: `"suite" in ${project.userKeys?.includes('suite') ? 'your own config' : CONFIG_FILE}` }]
      : []),
  ];
  const detail = all.map(({ command, why }) => `${command} (${why})`).join('; ');
  const missing = !onWorkers && all.map(({ command }) => missingProgram(command, project.appRoot)).find(Boolean);
  const rewriting = rewritingSteps(
    project,
    all.map(({ command }) => command),
  );
  if (!missing && rewriting.length > 0) {
    const fix = `A check that rewrites files changes your uncommitted work, and hides the problems that it should report. Set a "check" in ${CONFIG_FILE} that only reads.`;
    return { name, status: 'warn', detail: [detail, ...rewriting].join('; '), fix };
  }
  if (!missing) return { name, status: 'ok', detail: `${detail}; not run` };
  const fix = `Install ${missing}, or set another command as "check" in ${CONFIG_FILE}.`;
  return { name, status: 'fail', detail: `${detail}; the program ${missing} was not found`, fix };
}

/** The program that a shell line begins with, if it is a literal name or path that cannot be run. */
export function missingProgram(line: string, cwd: string): string | undefined {
  const [first = ''] = line.trim().split(/\s+/);
  if (/^[\w.-]+\/[\w./-]+$/.test(first)) return findProgram(resolve(cwd, first)) ? undefined : first;
  return missingPrograms([line]).length > 0 ? first : undefined;
}

export function examineBrowser({ config }: Project, open: Plan[], onWorkers: boolean): Diagnosis {
  const name = 'browser';
  if (onWorkers) return { name, status: 'note', detail: 'each worker uses its own' };
  const path = findBrowser(config.ui?.browser);
  if (path) return { name, status: 'ok', detail: path };
  const cause = config.ui?.browser
    ? `ui.browser (${config.ui.browser}) cannot be run`
    : 'no Chrome or Chromium was found';
  const needing = open.flatMap(({ format, units }) =>
    units.filter((unit) => unitJson(unit).ui).map(({ id }) => ({ id, format })),
  );
  if (needing.length === 0) return { name, status: 'note', detail: `${cause}; no plan has UI work that needs one` };
  const ids = needing.slice(0, 10).map(({ id }) => id);
  return {
    name,
    status: needing.some((unit) => formatOf(unit).needs.includes('browser')) ? 'fail' : 'warn',
    detail: `${cause}, and there is UI work in ${ids.join(', ')}`,
    fix: `Install Chrome or Chromium, or give its path as ui.browser in ${CONFIG_FILE}. A phase can go without: --no-wave-test`,
  };
}

export async function examineGh({ appRoot }: Project, plans: Plan[]): Promise<Diagnosis[]> {
  const name = 'gh';
  if (!plans.some((plan) => formatOf(plan).needs.includes('gh'))) return [];
  const effect = 'so a feature cannot open its pull request';
  const fix = 'Install the GitHub CLI, and run `gh auth login`.';
  if (!hasGh()) return [{ name, status: 'warn', detail: `it is not on PATH, ${effect}`, fix }];
  const command = ['gh', 'auth', 'status'];
  const { end, exitCode } = await runProcess({ command, cwd: appRoot, timeoutMs: GH_TIMEOUT_MS });
  if (end !== 'exit')
    return [{ name, status: 'note', detail: 'login unknown (it did not say)', fix: 'Try `gh auth status`.' }];
  if (exitCode === 0) return [{ name, status: 'ok', detail: 'logged in' }];
  return [{ name, status: 'warn', detail: `\`gh auth status\` fails, ${effect}`, fix: 'Run `gh auth login`.' }];
}
