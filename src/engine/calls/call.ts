import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { AgentCall, CallHooks, CallOutcome, McpServer } from '../../agents/adapter.ts';
import { trackLastBlock } from '../../agents/last-block.ts';
import { withReadableCopies } from '../../agents/readable-copies.ts';
import { OUR_REFLOG } from '../../git/history/head.ts';
import { countsAsCall, type Refusal } from '../../model/records.ts';
import type { UnitJson } from '../../model/unit.ts';
import { designFolder } from '../../project/design.ts';
import { taskProgress } from '../../state/task-progress.ts';
import { relativePath } from '../../system/files.ts';
import { clipped, mask } from '../../system/mask.ts';
import { unique } from '../../system/text.ts';
import { beginCallGuards } from '../guards/guards.ts';
import { type Agent, jobOf, type Run } from '../run.ts';

const MAX_NOTED_WRITES = 1000;
const MAX_NOTED_REFUSALS = 10;
/** Activity beyond this rate is not shown. The transcript has all of it. */
const ACTIVITY_PER_SECOND = 500;

type PassedToAgent = 'role' | 'prompt' | 'conversation' | 'maxCostUsd' | 'mayCommit' | 'tools' | 'outlived';

export interface Call extends Pick<AgentCall, PassedToAgent> {
  key: string;
  units: UnitJson[];
  /** The conversation already holds the request, and some work on it. */
  active?: boolean;
  env?: Record<string, string>;
  /** Further fields for its request file. */
  details?: object;
  /** A folder outside the tree that it may write in. */
  scratch?: string;
  /** The attempt number, for a call outside any job. */
  attempt?: number;
  /** Its result is a file, so an empty answer is not a failure. */
  mayBeSilent?: boolean;
  /** Whether a message has the result block that the prompt asks for, valid or not. */
  hasBlock?(message: string): boolean;
}

/** The outcome of the finished call with this key, from this run or an earlier one. */
export function recordedOutcome(run: Run, key: string): (CallOutcome & { agent: string }) | undefined {
  const record = jobOf(run)?.calls.get(key);
  if (!record?.outcome || !countsAsCall(record.outcome.failure)) return undefined;
  const { failure, usage, conversation } = record.outcome;
  const rest = { usage, conversation, agent: record.agent };
  return failure
    ? { ok: false, failure, ...rest }
    : { ok: true, text: readFileSync(join(record.dir, 'result.md'), 'utf8'), ...rest };
}

/** One call of an agent: the intent is journalled before it, and the outcome after. */
export async function makeCall(run: Run, agent: Agent, call: Call): Promise<CallOutcome> {
  run.signal.throwIfAborted();
  const { role, key, prompt, conversation } = call;
  const { project, settings } = run;
  const units = call.units.map((unit) => unit.id);
  const attempt = call.attempt ?? 1 + Math.max(0, ...units.map((id) => jobOf(run)?.attempts.get(`${role} ${id}`) ?? 0));
  const name = `${String(run.state.callsStarted + 1).padStart(3, '0')}-${role}`;
  const id = `${run.id}/${name}`;
  const dir = run.store.folder('runs', run.id, name);
  const mcpServers = call.tools && Object.fromEntries(call.tools.map(({ name, ...server }) => [name, server]));
  const request = join(dir, 'request.json');
  writeFileSync(join(dir, 'prompt.md'), mask(prompt));
  writeFileSync(
    request,
    mask(JSON.stringify({ version: 1, role, attempt, units: call.units, mcpServers, ...call.details }, null, 2)),
  );

  const { adapter, model } = agent;
  run.emit({ type: 'call.started', call: id, key, role, units, agent: adapter.name, model, attempt, dir });
  await run.onWorker?.beforeCall();
  const started = run.clock.now();
  const wrote = new Set<string>();
  const modules = call.units.flatMap(({ tasks }) => tasks.flatMap((task) => task.modules));
  const guards = beginCallGuards(run, { id, role, adapter, modules });
  const onWrite = (path: string): void => {
    guards.onWrite(path);
    if (wrote.size < MAX_NOTED_WRITES) wrote.add(relativePath(run.tree.root, resolve(project.appRoot, path)));
  };
  const refused: Refusal[] = [];
  const onRefusal = (refusal: Refusal): void => {
    const target = clipped(refusal.target, 1000);
    if (refused.length < MAX_NOTED_REFUSALS && !refused.some((noted) => noted.target === target))
      refused.push({ ...refusal, target });
  };
  let { active } = call;
  const report = activityReporter(run, id, call);
  const lastBlock = trackLastBlock(call.hasBlock ?? (() => false));
  const onActivity: CallHooks['onActivity'] = (kind, text) => {
    active ||= kind === 'tool';
    if (kind === 'text') lastBlock.read(text);
    report(kind, text);
  };
  const agentCall: AgentCall = {
    role,
    cwd: project.appRoot,
    checkoutDir: run.checkoutRoot && join(run.checkoutRoot, relativePath(run.tree.root, project.appRoot)),
    writeDirs: [
      run.tree.root,
      ...(call.scratch ? [call.scratch] : []),
      ...(role === 'design-check' ? [designFolder(project)] : []),
    ].filter((path) => path !== project.appRoot),
    readDirs: unique([project.workspaceRoot, ...(run.checkoutRoot ? [] : [run.store.folder('runs', run.id)])]).filter(
      (path) => path !== project.appRoot,
    ),
    prompt,
    model,
    conversation,
    env: {
      ...run.env,
      ...call.env,
      ...OUR_REFLOG,
      PHASE_RUN_ROLE: role,
      PHASE_RUN_UNITS: units.join(','),
      PHASE_RUN_ATTEMPT: String(attempt),
      PHASE_RUN_REQUEST: request,
    },
    dir,
    timeoutMs: settings.timeoutMs,
    idleMs: settings.idleMs,
    maxCostUsd: call.maxCostUsd,
    mayCommit: call.mayCommit,
    tools: call.tools,
    outlived: call.outlived,
  };
  const hooks = { signal: run.signal, onActivity, onWrite, onRefusal, onTool: guards.onTool };
  const given = await withReadableCopies(agentCall, recordsInCheckout(run), (ready) => adapter.call(ready, hooks));
  const outcome = lastBlock.applyTo(call.mayBeSilent ? acceptSilence(given) : given);
  if (outcome.ok) writeFileSync(join(dir, 'result.md'), mask(outcome.text));
  run.emit({
    type: 'call.finished',
    call: id,
    ms: run.clock.now() - started,
    usage: outcome.usage,
    conversation: outcome.conversation,
    failure: outcome.ok ? undefined : outcome.failure,
    wrote: wrote.size > 0 ? [...wrote] : undefined,
    refused: refused.length > 0 ? refused : undefined,
    active: active || undefined,
  });
  if (refused.length > 0) run.emit({ type: 'notice', notice: { kind: 'tools-refused', role, units, refused } });
  await guards.end();
  return outcome;
}

/** Diffs, logs and screenshots are kept in the user's checkout, to which no prompt of an isolated job may lead. */
function recordsInCheckout({ checkoutRoot, store, tree, project }: Run): string[] {
  if (!checkoutRoot) return [];
  return [store.dir, join(checkoutRoot, relativePath(tree.root, project.workspaceRoot), 'docs', 'phases', '.runs')];
}

function acceptSilence(outcome: CallOutcome): CallOutcome {
  if (outcome.ok || outcome.failure.kind !== 'no-result') return outcome;
  return { ok: true, text: '', usage: outcome.usage, conversation: outcome.conversation };
}

function activityReporter(run: Run, id: string, call: Call): (kind: 'text' | 'tool', text: string) => void {
  const [unit] = call.units;
  const reported = new Set<string>();
  let shown = { second: 0, count: 0 };
  return (kind, text) => {
    const second = Math.floor(run.clock.now() / 1000);
    shown = { second, count: shown.second === second ? shown.count + 1 : 1 };
    if (shown.count <= ACTIVITY_PER_SECOND)
      run.emit({ type: 'call.activity', call: id, kind, text: clipped(text, 2000) });
    if (call.role !== 'implement' || kind !== 'text' || !unit || !/task/i.test(text)) return;
    for (const { n, state } of taskProgress(text)) {
      if (!unit.tasks.some((task) => task.n === n) || reported.has(`${n} ${state}`)) continue;
      reported.add(`${n} ${state}`);
      run.emit({ type: 'task.progress', unit: unit.id, n, state });
    }
  };
}

export async function connectedServers(run: Run): Promise<string[]> {
  return (await knownServers(run)).filter((server) => server.connected).map((server) => server.name);
}

/** The implementer's MCP servers. They are looked up again after a pause, in which the user may have added one. */
export function knownServers(run: Run): Promise<McpServer[]> {
  const { pauses } = run.state;
  const { appRoot } = run.project;
  const before = run.cache.mcpServers.get(appRoot);
  if (before?.pauses === pauses) return before.servers;
  const servers = run.agentsFor('implement')[0].adapter.mcpServers(appRoot, run.signal, run.env);
  run.cache.mcpServers.set(appRoot, { pauses, servers });
  return servers;
}
