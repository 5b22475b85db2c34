import type { Parsed } from '../../agents/blocks/block.ts';
import { planInAnswer } from '../../agents/blocks/plan.ts';
import { mendPlanPrompt, type PlanFindings, planPrompt } from '../../agents/prompts/plan.ts';
import { compose } from '../../agents/prompts/skills.ts';
import type { Run } from '../../engine/index.ts';
import { type Request, request } from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { UnitJson } from '../../model/unit.ts';
import { projectChecks } from '../../project/checks.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import { type Draft, draftFiles } from './draft.ts';

/** Each call of the function that it returns is one round, and gives an ending if the agent failed. */
export function planner(run: Run, draft: Draft): (findings: PlanFindings) => Promise<Ending | null> {
  const { project, skills } = run;
  const { phase, goal, earlier } = draft;
  const unit = unitOf(draft);
  const file = (): string => draftFiles(draft)[0] ?? draft.path;
  let thread: Omit<NonNullable<Request<null>['followUp']>, 'prompt'> | undefined;
  let round = 0;
  let attempt = 1;

  return async (findings) => {
    const [path, before] = [file(), readIfExists(file())];
    round++;
    const [problem, ...others] = [...findings.errors, ...findings.warnings];
    if (problem) run.emit({ type: 'notice', notice: { kind: 'draft-mending', problem, more: others.length, round } });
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
    const brief = { goal, phase, earlier, appRoot, conventionFiles, checks, notes: run.settings.notes };
    const details = { phase, path, description: goal.description, from: goal.source?.path ?? null, round, findings };
    const reply = await request(run, {
      role: 'plan',
      key: `round ${round}`,
      units: [unit],
      prompt: () => planPrompt(skills, { ...brief, path: file(), begun: draftFiles(draft).length > 0 }, findings),
      followUp: thread && { ...thread, prompt: mendPlanPrompt(skills, path, findings) },
      attempt,
      extras: { details, mayBeSilent: true },
      parse,
    });
    if (!reply.ok)
      return {
        kind: 'agent-failed',
        role: 'plan',
        units: [unit.id],
        agent: run.agentsFor('plan')[0].adapter.name,
        failure: reply.failure,
      };
    attempt += reply.calls;
    thread = reply.conversation && { agent: reply.agent, conversation: reply.conversation };
    return null;
  };
}

function unitOf({ phase, goal }: Draft): UnitJson {
  const title = oneLine(goal.description);
  return { id: `Phase ${phase}`, title, state: 'open', ui: false, dependsOn: [], tasks: [], criteria: [], checks: [] };
}
