import type { Adapter } from '../../agents/adapter.ts';
import { BUILT_IN_AGENTS, createAdapter, howToLogIn, isInstalled } from '../../agents/registry.ts';
import { ROLES, type Role } from '../../model/records.ts';
import { CONFIG_FILE, type Config } from '../../project/config.ts';
import type { Project } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { unique } from '../../system/text.ts';
import type { Diagnosis } from './diagnosis.ts';
import { missingProgram } from './doctor-tools.ts';

/** The agent that a role would use. */
export type AgentOfRole = (role: Role, config: Config) => string | null;

const LOGIN_WORDS = { yes: 'logged in', no: 'not logged in', unknown: 'login unknown' };

/** Every agent that is installed or that the config names. A problem counts as a failure only for an agent that a run would use. */
export async function examineAgents(project: Project, agentOf: AgentOfRole): Promise<Diagnosis[]> {
  const { config } = project;
  const rolesOf = (name: string | null): Role[] => ROLES.filter((role) => agentOf(role, config) === name);
  const names = unique([
    ...ROLES.flatMap((role) => agentOf(role, config) ?? []),
    ...(config.fallback ?? []),
    ...Object.keys(config.agents ?? {}),
    ...BUILT_IN_AGENTS.filter((name) => isInstalled(name, {})),
  ]);
  const found = await Promise.all(names.map((name) => examineAgent(project, name, rolesOf(name))));
  if (rolesOf(null).length === 0) return found;
  const none: Diagnosis = {
    name: 'agent',
    status: 'fail',
    detail: `none is on PATH (looked for ${BUILT_IN_AGENTS.join(', ')})`,
    fix: `Install one and log in. Or make any program the agent: set agents.NAME.command and agent: NAME in ${CONFIG_FILE}.`,
  };
  return [none, ...found];
}

async function examineAgent({ config, appRoot }: Project, name: string, roles: Role[]): Promise<Diagnosis> {
  const options = config.agents?.[name] ?? {};
  const isFallback = config.fallback?.includes(name) === true;
  const needed = roles.length > 0 || isFallback;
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
    ? !options.wrap?.length && missingProgram(options.command ?? '', appRoot)
    : (options.wrap?.[0] ?? name);
  if (missing)
    return diagnose(
      'fail',
      `the program ${missing} was not found`,
      `Install it, or name another agent in ${CONFIG_FILE}.`,
    );
  if (needed && config.budget?.cost !== undefined && !adapter.reportsCost) {
    const fix = `Use budget.tokens or budget.time in ${CONFIG_FILE}.`;
    return diagnose('fail', 'it reports no cost, so budget.cost cannot be kept', fix);
  }
  if (!adapter.checkUp) return diagnose('ok', 'a command of your own, which was not run');

  const { version, login } = await adapter.checkUp(appRoot);
  const detail = `${version ?? 'version unknown'}, ${LOGIN_WORDS[login.state]} (${login.detail})`;
  if (login.state === 'no') return diagnose(roles.length > 0 ? 'fail' : 'warn', detail, howToLogIn(name));
  if (!version) return diagnose('warn', detail, `See whether \`${name} --version\` works, and reinstall it if not.`);
  return login.state === 'yes'
    ? diagnose('ok', detail)
    : diagnose('note', detail, `If a run pauses for a login: ${howToLogIn(name)}`);
}
