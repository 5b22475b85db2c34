import type { Adapter } from '../../agents/adapter.ts';
import type { Parsed } from '../../agents/blocks/block.ts';
import { planInAnswer } from '../../agents/blocks/plan.ts';
import { mendPlanPrompt, type PlanFindings, planPrompt } from '../../agents/prompts/plan.ts';
import { compose } from '../../agents/prompts/skills.ts';
import { countsAsCall } from '../../engine/recovery.ts';
import { type Request, request } from '../../engine/request.ts';
import type { Run } from '../../engine/run.ts';
import type { Ending } from '../../journal/endings.ts';
import type { UnitJson } from '../../plans/unit.ts';
import { projectChecks } from '../../project/checks.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import { type Draft, draftFiles } from './draft.ts';

/** Each call of the function that it returns is one round, and gives an ending if the agent failed. */
export function planner(run: Run, draft: Draft): (findings: PlanFindings) => Promise<Ending | null> {
  const { project, skills } = run;
  const { phase, wish, earlier } = draft;
  const unit = unitOf(draft);
  const details = {
    attempt: 1,
    phase,
    path: draft.path,
    description: wish.description,
    from: wish.source?.path ?? null,
  };
  const [first, ...fallbacks] = run.agentsFor('plan');
  const agentsFor: Run['agentsFor'] = () => [
    { ...first, adapter: asPlanner(first.adapter, details) },
    ...fallbacks.map((agent) => ({ ...agent, adapter: asPlanner(agent.adapter, details) })),
  ];
  const file = (): string => draftFiles(draft)[0] ?? draft.path;
  let thread: Omit<NonNullable<Request<null>['followUp']>, 'prompt'> | undefined;
  let round = 0;

  return async (findings) => {
    const [path, before] = [file(), readIfExists(file())];
    Object.assign(details, { path, round: ++round, findings });
    const problems = [...findings.errors, ...findings.warnings];
    if (problems[0]) {
      const more = problems.length > 1 ? ` (and ${problems.length - 1} more)` : '';
      const problem = {
        ...problems[0],
        message: problems[0].message + more,
        hint: `The planner is asked to mend it (round ${round}).`,
      };
      run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
    }
    const parse = (answer: string): Parsed<null> => {
      const now = readIfExists(file());
      const wroteNone = !now || before?.equals(now);
      const isEcho = answer.includes(compose(skills, 'plan', []).trim());
      const given = wroteNone && !isEcho ? planInAnswer(answer) : null;
      if (given) writeAtomic(file(), given);
      if (given || now) return { ok: true, value: null };
      return { ok: false, problem: `there is no phase file at ${path}, and none in the answer` };
    };
    const { appRoot, conventionFiles } = project;
    const checks = projectChecks(project).map(({ command }) => command);
    const brief = { wish, phase, earlier, appRoot, conventionFiles, checks, notes: run.settings.notes };
    const reply = await request(
      { ...run, agentsFor },
      {
        role: 'plan',
        key: `round ${round}`,
        units: [unit],
        prompt: () => planPrompt(skills, { ...brief, path: file(), begun: draftFiles(draft).length > 0 }, findings),
        followUp: thread && { ...thread, prompt: mendPlanPrompt(skills, path, findings) },
        extras: { details },
        parse,
      },
    );
    if (!reply.ok)
      return {
        kind: 'agent-failed',
        role: 'plan',
        units: [unit.id],
        agent: first.adapter.name,
        failure: reply.failure,
      };
    thread = reply.conversation && { agent: reply.agent, conversation: reply.conversation };
    return null;
  };
}

/** The engine counts attempts by wave, and a draft has none. And its result is a file, so it may end without a word. */
function asPlanner(adapter: Adapter, count: { attempt: number }): Adapter {
  return {
    ...adapter,
    async call(call, hooks) {
      const outcome = await adapter.call(
        { ...call, env: { ...call.env, PHASE_RUN_ATTEMPT: String(count.attempt) } },
        hooks,
      );
      if (outcome.ok || countsAsCall(outcome.failure)) count.attempt++;
      if (outcome.ok || outcome.failure.kind !== 'no-result') return outcome;
      return { ok: true, text: '', usage: outcome.usage, conversation: outcome.conversation };
    },
  };
}

function unitOf({ phase, wish }: Draft): UnitJson {
  const title = oneLine(wish.description);
  return { id: `Phase ${phase}`, title, state: 'open', ui: false, dependsOn: [], tasks: [], criteria: [], checks: [] };
}
