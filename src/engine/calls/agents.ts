import type { Role } from '../../model/records.ts';
import type { Unit } from '../../model/unit.ts';
import { UserError } from '../../system/errors.ts';
import type { Agent, Run } from '../run.ts';

type Adapter = Agent['adapter'];

/**
 * Throws unless every agent that these roles may call exists, is new enough and reports what the cost budget needs.
 * Gives the names of those whose version could not be read.
 */
export async function checkAgents(
  run: Pick<Run, 'agentsFor' | 'settings' | 'env'> & { project: Pick<Run['project'], 'appRoot'> },
  roles: Role[],
  units: Unit[] = [],
): Promise<string[]> {
  const adapters = adaptersOf(run, roles, units);
  const silent = adapters.find(({ reportsCost }) => !reportsCost);
  if (silent && run.settings.budget.costUsd !== undefined) {
    throw new UserError('usage', {
      message: `A cost budget cannot be enforced, because the agent "${silent.name}" reports no cost.`,
      hint: `Use ${silent.reportsTokens === false ? '--max-time (--max-tokens cannot count it either)' : '--max-tokens or --max-time'} instead of --max-cost (or budget.cost in phase-run.yaml).`,
    });
  }
  const versions = await Promise.all(adapters.map((adapter) => adapter.requireVersion?.(run.project.appRoot, run.env)));
  return adapters.filter((_, at) => versions[at] === null).map(({ name }) => name);
}

function adaptersOf(run: Pick<Run, 'agentsFor'>, roles: Role[], units: Unit[]): Adapter[] {
  const named = units.flatMap(({ implementer }) => (implementer ? run.agentsFor('implement', implementer) : []));
  return [...new Set([...roles.flatMap((role) => run.agentsFor(role)), ...named].map(({ adapter }) => adapter))];
}

/** `checkAgents`, plus a warning for each agent whose version is unknown, or whose tokens a budget cannot count. */
export async function prepareAgents(run: Run, roles: Role[], units: Unit[] = []): Promise<void> {
  // Each worker checks its own.
  if (run.workers) return;
  for (const agent of await checkAgents(run, roles, units))
    run.emit({ type: 'notice', notice: { kind: 'version-unknown', agent } });
  if (run.settings.budget.tokens === undefined) return;
  for (const { name } of adaptersOf(run, roles, units).filter(({ reportsTokens }) => reportsTokens === false))
    run.emit({ type: 'notice', notice: { kind: 'tokens-unknown', agent: name } });
}
