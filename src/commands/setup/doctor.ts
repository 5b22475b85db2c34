import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Adapter } from '../../agents/adapter.ts';
import { loadSkills } from '../../agents/prompts/skills.ts';
import { BUILT_IN_AGENTS, builtIn, createAdapter, howToLogIn, isInstalled } from '../../agents/registry.ts';
import { howToUpgrade, isOlder } from '../../agents/version.ts';
import { withoutPassword } from '../../git/remotes/url.ts';
import { ROLES, type Role } from '../../model/records.ts';
import { type Plan, unitState } from '../../model/unit.ts';
import { CONFIG_FILE, type Config, loadLayers } from '../../project/config.ts';
import { valuesInForce } from '../../project/config-merge.ts';
import type { Project } from '../../project/project.ts';
import type { NamedRemote } from '../../remote/workers.ts';
import { UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { openProject, ROOTS_ONLY } from '../../workspace/open-project.ts';
import type { Diagnosis } from './diagnosis.ts';
import { examineRemote } from './doctor-remote.ts';
import {
  examineBrowser,
  examineChecks,
  examineGh,
  examineGit,
  examineIsolation,
  missingProgram,
} from './doctor-tools.ts';
import { readPlans } from './read-plans.ts';

/** The agent that a role would use. */
export type AgentOfRole = (role: Role, config: Config) => string | null;

const LOGIN_WORDS = { yes: 'logged in', no: 'not logged in', unknown: 'login unknown' };

/** Looks at all that a run needs. It calls no model, runs no check and writes nothing. */
export async function examine(
  cwd: string,
  agentOf: AgentOfRole,
  remoteOf: (config: Config) => NamedRemote,
): Promise<Diagnosis[]> {
  const { project, config } = await examineConfig(cwd);
  const named = remoteOf(project.config);
  const onWorkers = named.address !== undefined;
  const { plans, diagnosis } = examinePlans(project);
  const open = plans
    .map((plan) => ({ ...plan, units: plan.units.filter((unit) => unitState(unit) === 'open') }))
    .filter(({ units }) => units.length > 0);
  const [git, isolation, agents, gh, remote] = await Promise.all([
    examineGit(project, open),
    examineIsolation(project, open, onWorkers),
    examineAgents(project, agentOf, onWorkers),
    examineGh(project, plans),
    examineRemote(project, named),
  ]);
  return [
    ...git,
    ...isolation,
    config,
    ...remote,
    ...agents,
    examineChecks(project, onWorkers),
    examineBrowser(project, open, onWorkers),
    ...gh,
    diagnosis,
  ];
}

async function examineConfig(cwd: string): Promise<{ project: Project; config: Diagnosis }> {
  const name = 'config';
  try {
    const project = await openProject({ cwd, phases: true });
    const { workspaceRoot, appRoot } = project;
    loadSkills(workspaceRoot);
    const values = valuesInForce(await loadLayers(workspaceRoot)).map((one) =>
      one.key === 'temporal.repo' ? { ...one, value: withoutPassword(String(one.value)) } : one,
    );
    const file = existsSync(join(workspaceRoot, CONFIG_FILE))
      ? `${CONFIG_FILE} is valid`
      : `no ${CONFIG_FILE}, so the defaults hold${values.length > 0 ? ' wherever your own config sets nothing' : ''}`;
    const app = appRoot === workspaceRoot ? '' : `; the app is in ${relativePath(workspaceRoot, appRoot)}`;
    return { project, config: { name, status: 'ok', detail: file + app, values } };
  } catch (error) {
    if (!(error instanceof UserError) || error.kind !== 'config') throw error;
    const project = await openProject({ cwd, phases: true, ...ROOTS_ONLY });
    const detail = 'it cannot be used, so the lines below assume the defaults';
    return { project, config: { name, status: 'fail', detail, problems: error.problems } };
  }
}

function examinePlans(project: Project): { plans: Plan[]; diagnosis: Diagnosis } {
  const { plans, errors, warnings } = readPlans(project);
  const diagnose = (status: Diagnosis['status'], detail: string, rest?: Partial<Diagnosis>) => ({
    plans,
    diagnosis: { name: 'plans', status, detail, ...rest },
  });
  if (errors.length > 0)
    return diagnose('fail', 'there are errors', {
      problems: errors,
      fix: 'Fix them; `phase-run check` lists them all.',
    });
  if (plans.length === 0) {
    return diagnose('warn', 'none was found', {
      fix: 'Have one drafted with `phase-run new "what to build"`, or get a template with `phase-run init`.',
    });
  }
  const detail = `${plans.length} found, with no errors`;
  if (warnings.length === 0) return diagnose('ok', detail);
  return diagnose('warn', detail, { problems: warnings, fix: '`phase-run check` lists every warning.' });
}

/** Every agent that is installed or that the config names. A problem counts as a failure only for an agent that a run would use here. */
async function examineAgents(project: Project, agentOf: AgentOfRole, onWorkers: boolean): Promise<Diagnosis[]> {
  const { config } = project;
  const rolesOf = (name: string | null): Role[] => ROLES.filter((role) => agentOf(role, config) === name);
  const names = unique([
    ...ROLES.flatMap((role) => agentOf(role, config) ?? []),
    ...(config.fallback ?? []),
    ...Object.keys(config.agents ?? {}),
    ...BUILT_IN_AGENTS.filter((name) => isInstalled(name, {})),
  ]);
  const found = await Promise.all(names.map((name) => examineAgent(project, name, rolesOf(name), onWorkers)));
  if (onWorkers)
    return [{ name: 'agent', status: 'note', detail: 'each worker uses its own agents and logins' }, ...found];
  if (rolesOf(null).length === 0) return found;
  const none: Diagnosis = {
    name: 'agent',
    status: 'fail',
    detail: `none is on PATH (looked for ${BUILT_IN_AGENTS.join(', ')})`,
    fix: `Install one and log in. Or make any program the agent: set agents.NAME.command and agent: NAME in ${CONFIG_FILE}.`,
  };
  return [none, ...found];
}

async function examineAgent(
  { config, appRoot }: Project,
  name: string,
  roles: Role[],
  onWorkers: boolean,
): Promise<Diagnosis> {
  const options = config.agents?.[name] ?? {};
  const isFallback = config.fallback?.includes(name) === true;
  const needed = !onWorkers && (roles.length > 0 || isFallback);
  const played = roles.length === ROLES.length ? 'every role' : roles.join(', ');
  const use = played ? `plays ${played}` : isFallback ? 'a fallback' : 'not in use';
  const diagnose = (status: Diagnosis['status'], detail: string, fix?: string): Diagnosis => ({
    name,
    status: status === 'ok' || needed ? status : 'note',
    detail: `${detail}; ${use}`,
    fix,
  });
  let adapter: Adapter;
  try {
    adapter = createAdapter(name, options);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return diagnose('fail', error.message.replace(/\.$/, ''), error.problems[0]?.hint);
  }
  const missing = isInstalled(name, options)
    ? !options.wrap?.length && missingProgram(options.command ?? options.acp ?? '', appRoot)
    : (options.wrap?.[0] ?? name);
  if (missing)
    return diagnose(
      'fail',
      `the program ${missing} was not found`,
      `Install it, or name another agent in ${CONFIG_FILE}.`,
    );
  if (needed && config.budget?.cost !== undefined && !adapter.reportsCost) {
    const fix = `Use budget.tokens or budget.time in ${CONFIG_FILE}.`;
    return diagnose('fail', 'it reports no cost, so budget.cost cannot be enforced', fix);
  }
  if (!adapter.checkUp) return diagnose('ok', 'a command of your own, which was not run');

  const { version, login, problem } = await adapter.checkUp(appRoot);
  if (problem) return diagnose('fail', problem, `Check agents.${name} in ${CONFIG_FILE} against the agent's manual.`);
  const detail = `${version ?? 'version unknown'}, ${LOGIN_WORDS[login.state]} (${login.detail})`;
  const agent = options.acp === undefined && builtIn(name);
  if (version && agent && isOlder(version, agent.leastVersion))
    return diagnose('fail', `${detail}; phase-run needs ${agent.leastVersion} or later`, howToUpgrade(agent));
  if (login.state === 'no') return diagnose(roles.length > 0 ? 'fail' : 'warn', detail, howToLogIn(name));
  if (!version) return diagnose('warn', detail, `See whether \`${name} --version\` works, and reinstall it if not.`);
  return login.state === 'yes'
    ? diagnose('ok', detail)
    : diagnose('note', detail, `If a run pauses for a login: ${howToLogIn(name)}`);
}
