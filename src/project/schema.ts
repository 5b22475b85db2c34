import * as z from 'zod';
import { ROLES, type Role } from '../model/records.ts';
import { DURATION, parseDuration } from '../system/duration.ts';
import { templateProblem } from './subject.ts';

const text = z.string().regex(/\S/, 'must not be empty');
const option = <T extends z.ZodType>(schema: T, description: string) => schema.optional().describe(description);

const duration = z
  .string()
  .refine((value) => parseDuration(value) !== null, 'must be a duration such as 90s, 45m or 1h30m')
  .meta({ pattern: DURATION.source });

const subject = z.string().superRefine((value, context) => {
  const message = templateProblem(value);
  if (message) context.addIssue({ code: 'custom', message });
});

const role = z
  .strictObject({
    agent: option(text, 'The agent for this role.'),
    model: option(text, 'The model for this role.'),
  })
  .optional();

const agent = z
  .strictObject({
    command: option(text, 'A shell command that reads the prompt on stdin and prints its final message.'),
    acp: option(text, 'A shell command that starts an Agent Client Protocol agent, such as qwen --acp.'),
    args: option(z.array(z.string()), "Extra arguments for the agent's CLI."),
    wrap: option(z.array(z.string()), "A prefix for the agent's command line, such as bwrap or docker run."),
    sandbox: option(z.boolean(), "Turns on the CLI's own sandbox."),
    allow_writes: option(
      z.array(text),
      'For Claude Code: protected files and folders that it may edit, such as .husky.',
    ),
  })
  .superRefine(({ command, acp }, context) => {
    const message = 'must be left out of an agent that has a `command`';
    if (command !== undefined && acp !== undefined)
      context.addIssue({ code: 'custom', path: ['acp'], input: acp, message });
  });

export const configSchema = z.strictObject({
  agent: option(text, 'The agent for every role that does not name its own. Default: the first built-in one on PATH.'),
  model: option(text, 'The model for every role that does not name its own.'),
  fallback: option(z.array(text), 'Agents that take over while one is at its usage limit.'),
  roles: option(
    z.strictObject(Object.fromEntries(ROLES.map((name) => [name, role])) as Record<Role, typeof role>),
    'The agent and model for individual roles.',
  ),
  agents: option(z.record(z.string(), agent), 'Settings for the built-in agents, and agents of your own, by name.'),
  app_root: option(text, 'The folder where agents and checks run, relative to this file. Default: detected.'),
  check: option(text, "The project's check command. Default: detected."),
  suite: option(
    text,
    "An extra check command, such as a slow test suite. It runs on a phase's last wave, and at the end of a step plan.",
  ),
  check_retries: option(
    z.int().min(0),
    'How many times a failed check is run again on the same files, to tell a flaky test from a real failure; 0 is never. Default: 1.',
  ),
  junit: option(text, 'A glob of the JUnit XML files that the checks write, relative to the app root.'),
  max_attempts: option(
    z.int().min(0),
    'How many times a wave may fail each gate; 0 is unlimited. Default: 3, or 2 for a task list.',
  ),
  isolate: option(
    z.boolean(),
    'Build each sprint or task in a workspace of its own, and land it through a merge queue. Default: false.',
  ),
  temporal: option(
    z.strictObject({
      address: option(
        text,
        "The Temporal server, as HOST:PORT. With it, isolated units are built by that server's workers.",
      ),
      repo: option(
        text,
        'The git remote that carries files to and from the workers. Uncommitted work is pushed to it.',
      ),
      namespace: option(text, 'The Temporal namespace. Default: $TEMPORAL_NAMESPACE, or else "default".'),
      task_queue: option(text, 'The task queue that the workers poll. Default: phase-run.'),
      heartbeat_timeout: option(
        duration,
        'How long a worker may be silent before another takes its job. Default: 30s.',
      ),
    }),
    'Workers on other machines.',
  ),
  prove: option(
    z.boolean(),
    'Run new and changed tests on the old source, and flag the work if none fails there. Default: false.',
  ),
  parallel: option(z.int().min(1), 'The most sprints that run at once. Default: 3.'),
  budget: option(
    z.strictObject({
      cost: option(z.number().positive(), 'The most that one run may cost, in US dollars.'),
      tokens: option(z.int().min(1), 'The most tokens that one run may use.'),
      time: option(duration, 'The longest that one run may run, such as 8h or 1h30m.'),
    }),
    'Limits for one run.',
  ),
  commit: option(
    z.strictObject({
      subject: option(
        subject,
        'The subject of every commit that phase-run makes, such as "feat({id}): {title}". It may also use {type}.',
      ),
    }),
    'How commits are worded.',
  ),
  trailer: option(
    text,
    'A trailer for every commit. Default: a Co-Authored-By line found in a file such as CLAUDE.md or AGENTS.md.',
  ),
  notify: option(text, 'A command to run when a run ends, pauses, asks or waits. It gets the event as JSON on stdin.'),
  scope: option(
    z.strictObject({
      allow: option(z.array(text), 'Paths or globs that any unit may change.'),
      protect: option(
        z.array(text),
        'Paths or globs that a unit may change only if they are in its scope. Elsewhere, a change out of scope is usually only a note.',
      ),
    }),
    'What units may touch.',
  ),
  waive: option(z.array(text), 'The ids of findings to accept, so that they no longer block work.'),
  ui: option(
    z.strictObject({
      serve: option(text, 'The command that starts the app on $PORT. Default: the dev or start script.'),
      url: option(text, 'Where the app answers; $PORT is filled in. Default: http://localhost:$PORT.'),
      browser: option(text, 'The path of Chrome or Chromium. Default: detected.'),
    }),
    'How UI waves are tested.',
  ),
  install: option(
    text,
    'The command that installs dependencies after parking, undo or finish changed a manifest. Default: detected from the lockfile.',
  ),
  worktree: option(
    z.strictObject({
      dir: option(text, 'The folder that holds the worktrees. Default: .claude/worktrees.'),
      install: option(
        text,
        'The command that installs dependencies in a new worktree. Default: `install`, or else detected from the lockfile.',
      ),
      copy: option(z.array(text), 'Untracked files to copy into a new worktree.'),
    }),
    'How worktree runs are set up.',
  ),
  queue: option(
    z.strictObject({
      close: option(
        z.enum(['runner', 'agent']),
        'Who commits a finished task and marks it done: phase-run (runner) or the implementer (agent). Default: runner.',
      ),
    }),
    'How a task list is worked through.',
  ),
});

export type Config = z.infer<typeof configSchema>;

/** The content of phase-run.schema.json, for editors. */
export function configJsonSchema(): object {
  return { title: 'phase-run.yaml', ...z.toJSONSchema(configSchema, { target: 'draft-7' }) };
}

/** The keys allowed in the mapping at `path`. */
export function keysAt(path: PropertyKey[]): string[] {
  let schema: unknown = configSchema;
  for (const key of path) {
    if (schema instanceof z.ZodObject) schema = schema.shape[String(key)];
    else if (schema instanceof z.ZodRecord) schema = schema.valueType;
    if (schema instanceof z.ZodOptional) schema = schema.unwrap();
  }
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
}
