import { howToLogIn } from '../../agents/registry.ts';
import type { BlockedTask, Escalation, FailedAgent } from '../../model/endings.ts';
import {
  type CheckResult,
  type FailureKind,
  type Finding,
  JUDGES,
  type Role,
  type RoleAgents,
} from '../../model/records.ts';
import { oneLine, unique } from '../../system/text.ts';
import { count, indent, list, moment, quoted, shownPath } from '../format.ts';
import { withoutMarkup } from '../html/markdown.ts';
import { ROLE_NAMES } from './names.ts';

const MAX_FAILURES = 20;

export const FAILURE_WORDS: Record<FailureKind, string> = {
  'usage-limit': 'is at its usage limit',
  overload: 'is overloaded or cannot be reached',
  login: 'is not logged in',
  billing: 'was refused over billing',
  model: 'does not know the model',
  overflow: 'ran out of context',
  'lost-conversation': 'lost its conversation',
  budget: 'reached the budget',
  'model-refusal': 'got a refusal from its model',
  crash: 'crashed',
  timeout: 'timed out',
  idle: 'went silent for too long',
  'no-result': 'gave no valid result block',
  void: 'judged files that changed while it read them',
  interrupted: 'was interrupted',
};

/** A finding's message, with its place where the message does not give it. */
export function findingText({ message, file, line }: Finding): string {
  const place = file && !message.includes(file) ? ` — ${oneLine(file, 500)}${line ? `:${line}` : ''}` : '';
  return oneLine(message, 500) + place;
}

export function checkOutcome({ ok, timedOut, exitCode, known, flaky }: CheckResult): string {
  if (ok)
    return `passed${flaky ? ' when run again' : ''}${known ? `, but for ${count(known.length, 'known failure')}` : ''}`;
  if (timedOut) return 'timed out';
  return exitCode === null ? 'was killed' : `failed with exit code ${exitCode}`;
}

export function failedCheckLines(checks: CheckResult[], root: string): string[] {
  return checks
    .filter((check) => !check.ok)
    .flatMap((check) => [
      `${oneLine(check.command, 500)} ${checkOutcome(check)}`,
      ...indent([...quoted(check.excerpt), `Full output: ${shownPath(check.log, root)}`]),
    ]);
}

/** The last failures with their ids, any failed check that they leave out, and one line per attempt. */
export function escalationLines(
  { gate, failures, history }: Escalation,
  checks: CheckResult[],
  root: string,
): string[] {
  const shown = failures.slice(0, MAX_FAILURES);
  // The first return from the merge queue uses no attempt.
  const turn = (index: number): string =>
    gate !== 'merge' ? `Attempt ${index + 1}` : index > 0 ? `Attempt ${index}` : 'First merge';
  const untold = checks.filter((check) => !shown.some((finding) => finding.detail?.includes(check.log)));
  return [
    ...shown.flatMap((finding) => [
      `${list(finding.units)}: ${findingText(finding)} [${oneLine(finding.id)}]`,
      ...indent(quoted(finding.detail ?? '')),
    ]),
    ...(failures.length > shown.length
      ? [
          `… and ${failures.length - shown.length} more (--json lists them all): ${list(unique(failures.slice(shown.length).flatMap(({ file }) => file ?? [])), 60)}`,
        ]
      : []),
    ...failedCheckLines(untold, root),
    ...history.map((line, index) => `${turn(index)}: ${oneLine(line, 300)}`),
  ];
}

export function blockedLines(tasks: BlockedTask[]): string[] {
  const lines = tasks.flatMap(({ unit, n, text, reason }) => [
    `${oneLine(unit)} task ${n}: ${oneLine(withoutMarkup(text))}`,
    `  Why: ${oneLine(reason, 1000) || 'no reason was recorded'}`,
  ]);
  return [...lines, ...unique(tasks.flatMap(({ reason }) => toolHint(reason)))];
}

export function agentHeadline({ role, units, agent, failure }: FailedAgent): string {
  return `The ${ROLE_NAMES[role]} of ${list(units)} (${oneLine(agent, 60)}) ${FAILURE_WORDS[failure.kind]}`;
}

/** What the agent said, and the fix. */
export function agentLines(failed: FailedAgent, casting?: RoleAgents): string[] {
  return [...quoted(failed.failure.detail), agentFix(failed, casting)].filter(Boolean);
}

/** The setting that gives this role to another agent. */
export function otherAgent(role: Role, casting: RoleAgents | undefined): string {
  if (JUDGES.includes(role)) return '--gate-agent NAME';
  const setting = casting?.pinned.includes(role) ? `roles.${role}.agent: NAME in phase-run.yaml` : '--agent NAME';
  return casting?.byCommand ? `${setting} in place of --agent-command` : setting;
}

function agentFix({ role, agent, failure: { kind, resetAt } }: FailedAgent, casting: RoleAgents | undefined): string {
  switch (kind) {
    case 'login':
      return howToLogIn(agent);
    case 'billing':
      return `Check the account's credit or plan, or use another agent with ${otherAgent(role, casting)}.`;
    case 'model':
      return 'Name a model that the account can use, with --model, --gate-model or `model:` in phase-run.yaml.';
    case 'usage-limit': {
      const when = resetAt
        ? `The limit ends at ${moment(resetAt, new Date().toISOString())}.`
        : 'It gave no reset time.';
      return `${when} Wait, or use another agent with ${otherAgent(role, casting)}.`;
    }
    case 'overload':
      return 'Check the network, or try again in a few minutes.';
    case 'budget':
      return 'Raise the budget to go on.';
    case 'timeout':
      return 'Give each call longer with --timeout, or split the work.';
    case 'idle':
      return 'Allow a longer silence with --idle-timeout.';
    case 'overflow':
      return 'Split the work, or use a model with a larger context.';
    case 'model-refusal':
      return `Reword the task, or use another model, or another agent with ${otherAgent(role, casting)}.`;
    case 'no-result':
      return 'Its final message must end in the result block that its prompt describes.';
    case 'void':
      return 'The changes are still there. Undo any that you do not want; the next run judges the rest afresh.';
    case 'crash':
    case 'lost-conversation':
    case 'interrupted':
      return '';
  }
}

function toolHint(reason: string): string[] {
  if (!/\bno tool\b|\bmissing tool\b|\btool\b.*\b(missing|unavailable)\b|\bMCP\b|command not found/i.test(reason)) {
    return [];
  }
  return [
    'To connect a tool: add its MCP server to your agent (such as `claude mcp add`), or install its CLI and log in.',
  ];
}
