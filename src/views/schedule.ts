import { basename, dirname, isAbsolute } from 'node:path';
import type { WorkflowName } from '../model/events.ts';
import type { Routing, Schedule, Wait } from '../model/plan-reports.ts';
import type { UnitJson } from '../model/unit.ts';
import { isInside } from '../system/files.ts';
import { packagePath } from '../system/package.ts';
import { distinct, oneLine, plain, unique } from '../system/text.ts';
import { featureLines, featureScheduleJson } from './feature/schedule.ts';
import { featureName } from './feature/words.ts';
import { count, indent, list, shownPath, table } from './format.ts';
import { problemLine, problemText } from './problems.ts';
import { phaseLines } from './steps/wording.ts';
import { leftOutLines } from './wording/left-out.ts';
import { planName, unitName } from './wording/names.ts';
import { type Message, passage } from './wording/passage.ts';
import { wordsOf } from './wording/workflows.ts';

/** What a run will do, and why. It has no final newline. `brief` leaves out a feature's steps, items and manifest. */
export function scheduleText(
  schedule: Schedule,
  root: string,
  workflow: WorkflowName = 'phase',
  brief = false,
): string {
  const { head, body } = schedulePassage(schedule, root, workflow, brief);
  const warnings = schedule.warnings.map((warning) => problemText(warning, 'warning', root));
  return plain([head, ...indent(body), ...warnings].join('\n'));
}

/** The same without its warnings. */
export function schedulePassage(
  schedule: Schedule,
  root: string,
  workflow: WorkflowName = 'phase',
  brief = false,
): Message {
  const { plan, feature } = schedule;
  const head = feature ? `${featureName(feature)} (${shownPath(dirname(plan.path), root)})` : planHead(plan, root);
  const body = feature
    ? [...featureLines(schedule, feature, root, brief), ...stepLines(schedule, root)]
    : planLines(schedule, root, workflow);
  return passage('plain', head, [...body, ...leftOutLines(schedule.leftOut ?? [], root)]);
}

/** A plan with no title is named after its file, so its path says it all. */
function planHead(plan: Schedule['plan'], root: string): string {
  const name = planName(plan);
  const path = shownPath(plan.path, root);
  return name === '' || name === basename(plan.path) ? path : `${name} (${path})`;
}

/** The same for `--json`. Several plans read as one. */
export function scheduleJson(schedules: Schedule[]): object {
  const waits = schedules.flatMap((schedule) => Object.entries(schedule.waits));
  const resumed = schedules.flatMap((schedule) => schedule.resumed ?? []);
  return {
    waves: schedules.flatMap((schedule) => schedule.waves),
    ...(schedules[0]?.isolated && { isolated: schedules[0].isolated }),
    ...(resumed.length > 0 && { resumed }),
    units: schedules.flatMap((schedule) => schedule.units),
    warnings: schedules.flatMap((schedule) => schedule.warnings.map((problem) => problemLine(problem, process.cwd()))),
    leftOut: schedules.flatMap((schedule) => schedule.leftOut ?? []),
    plans: schedules.map((schedule) => schedule.plan),
    skipped: schedules.flatMap((schedule) => schedule.skipped),
    waits: Object.fromEntries(waits.map(([id, wait]) => [id, { ...wait, reason: waitText(id, wait) }])),
    checks: distinct(schedules.flatMap((schedule) => schedule.checks)),
    ...(schedules[0]?.stopsAfter && { stopsAfter: schedules[0].stopsAfter }),
    suite: schedules.find((schedule) => schedule.suite)?.suite ?? null,
    routing: Object.assign({}, ...schedules.map((schedule) => schedule.routing)),
    implementers: Object.assign({}, ...schedules.map((schedule) => schedule.implementers)),
    mcpServers: schedules[0]?.mcpServers ?? null,
    steps: distinct(schedules.flatMap((schedule) => schedule.steps)),
    ...(schedules[0]?.feature && featureScheduleJson(schedules[0], schedules[0].feature)),
  };
}

const SKIPPED: Record<Schedule['skipped'][number]['reason'], string> = {
  complete: 'complete',
  manual: 'only manual tasks left',
  'not-selected': 'not selected',
  parked: 'parked by an earlier run; --retry-parked tries again',
  waiting: 'waiting for a dependency that this run will not build',
};

function planLines(schedule: Schedule, root: string, workflow: WorkflowName): string[] {
  const { waves } = schedule;
  const units = new Map(schedule.units.map((one) => [one.id, one]));
  const { layout, unit, wave } = wordsOf(workflow);
  const lines = { waves: waveLines, list: orderLines, phases: phaseLines }[layout];
  const body = [...isolationLines(schedule, unit), ...lines(schedule, units, root)];
  return [
    ...skippedLines(schedule),
    ...(waves.length ? [...body, ...checkLines(schedule, wave), ...stepLines(schedule, root)] : [`No ${unit} to run.`]),
  ];
}

function isolationLines({ isolated, resumed }: Schedule, unit: string): string[] {
  const pace = isolated?.parallel === 1 ? 'one at a time' : `up to ${isolated?.parallel} at a time`;
  return [
    ...(isolated
      ? [`Each ${unit} runs in its own workspace, ${pace}, as soon as those it waits for have landed.`]
      : []),
    ...(resumed ? [`Resumed first, from an earlier isolated run: ${list(resumed)}`] : []),
  ];
}

function waveLines(schedule: Schedule, units: Map<string, UnitJson>, root: string): string[] {
  return schedule.waves.flatMap((wave, index) => [
    schedule.isolated ? `Depth ${index + 1}` : `Wave ${index + 1}${wave.length > 1 ? ' (in parallel)' : ''}`,
    ...indent(wave.flatMap((id) => unitLines(id, units, schedule, root))),
  ]);
}

function skippedLines({ skipped }: Schedule): string[] {
  return unique(skipped.map(({ reason }) => reason)).map((reason) => {
    const ids = skipped.filter((entry) => entry.reason === reason).map(({ unit }) => unit);
    return `Skipped (${SKIPPED[reason]}): ${list(ids, 40)}`;
  });
}

function orderLines(schedule: Schedule, units: Map<string, UnitJson>): string[] {
  const { waves, isolated } = schedule;
  if (isolated && isolated.parallel > 1) {
    const taskLines = (id: string): string[] => [
      `${oneLine(id)} — ${oneLine(units.get(id)?.title ?? '', 100)}`,
      ...indent(waitLines(id, units, schedule)),
    ];
    return waves.flatMap((wave, index) => [`Depth ${index + 1}`, ...indent(wave.flatMap(taskLines))]);
  }
  return waves.flat().flatMap((id, index) => {
    const unit = units.get(id);
    const after = unit?.dependsOn?.length ? ` (depends on ${list(unit.dependsOn)})` : '';
    return [
      `${index + 1}. ${oneLine(id)}${unit?.title ? ` — ${oneLine(unit.title, 100)}` : ''}${after}`,
      ...(unit?.checks ?? []).map((command) => `   its own check: ${oneLine(command, 1000)}`),
    ];
  });
}

function unitLines(id: string, units: Map<string, UnitJson>, schedule: Schedule, root: string): string[] {
  const { plan, routing } = schedule;
  const unit = units.get(id);
  const own = schedule.implementers?.[id];
  const tasks = unit?.tasks.filter(({ status }) => status === 'open' || status === 'active' || status === 'blocked');
  return [
    `${unitName(plan, id, unit?.title)} (${count(tasks?.length ?? 0, 'task')}${unit?.ui ? ', UI' : ''})`,
    ...indent([
      ...waitLines(id, units, schedule),
      ...(own
        ? [oneLine(`its implementer: ${own.agent ?? noAgent(schedule)}${own.model ? ` (${own.model})` : ''}`)]
        : []),
      ...(routing?.[id] ? routingLines(routing[id], root) : []),
      ...(unit?.checks ?? []).map((command) => `its own check: ${oneLine(command, 1000)}`),
    ]),
  ];
}

/** In a graph, a unit's dependencies are shown even if something else holds it up too. */
function waitLines(id: string, units: Map<string, UnitJson>, { waits, isolated }: Schedule): string[] {
  const wait = waits[id];
  if (!wait) return [];
  const needs = isolated && wait.kind !== 'dependency' ? (units.get(id)?.dependsOn ?? []) : [];
  const on = needs.filter((other) => units.get(other)?.state === 'open');
  return [...(on.length > 0 ? [waitText(id, { kind: 'dependency', on })] : []), waitText(id, wait)];
}

function routingLines({ kind, design, implement, test }: Routing, root: string): string[] {
  const paths = (all: string[]): string => list(all.map((path) => shownPath(path, root)));
  const headings = design?.headings.length ? ` (${list(design.headings)})` : '';
  return [
    kind === 'ui' ? 'its implementer gets the UI skill' : '',
    design ? `design system: ${paths([design.path])}${headings}` : '',
    implement.length ? `skills: ${paths(implement)}` : '',
    test.length ? `skills for the wave test: ${paths(test)}` : '',
  ].filter(Boolean);
}

function waitText(id: string, wait: Wait): string {
  switch (wait.kind) {
    case 'dependency':
      return `waits: it depends on ${list(wait.on)}`;
    case 'previous':
      return `waits: it names no dependencies, so it follows ${oneLine(wait.on)}`;
    case 'stage':
      return `waits: the list's phases or [P] marks put it after ${list(wait.on)}`;
    case 'no-slot':
      return `waits: for a free slot, as at most ${wait.limit} may run at once (--parallel)`;
    case 'no-modules':
      return `waits: ${subject(id, wait.unit)} has no Module cells, so it might change the same files as another sprint`;
    case 'overlap':
      return `waits: it overlaps with ${oneLine(wait.with)} in ${oneLine(wait.path)}`;
    case 'schema':
      return `waits: both it and ${oneLine(wait.with)} touch migrations or a schema`;
    case 'manifest':
      return `waits: ${subject(id, wait.unit)} names ${oneLine(wait.path)}, and a sprint that changes a manifest or lockfile runs alone`;
    case 'parallel-limit':
      return `waits: a wave holds at most ${count(wait.limit, 'sprint')} (--parallel)`;
  }
}

function subject(id: string, unit: string): string {
  return unit === id ? 'it' : oneLine(unit);
}

function checkLines({ checks, suite, units, waves, isolated }: Schedule, wave: string): string[] {
  const lines = checks.map(({ command, why }) => `${oneLine(command, 1000)} (${oneLine(why)})`);
  const scheduled = new Set(waves.flat());
  const unchecked = units.filter((unit) => scheduled.has(unit.id) && !unit.checks.length).map((unit) => unit.id);
  const own = units.filter((unit) => scheduled.has(unit.id) && unit.checks.length > 0).map((unit) => unit.id);
  if (checks.length && own.length) lines.push(`  not for ${list(own)}, whose own checks run instead`);
  if (!checks.length && unchecked.length) {
    lines.push(`NONE FOUND for ${list(unchecked)}: name one with --check "CMD", or work can pass with no test run`);
  }
  if (suite) lines.push(`${oneLine(suite, 1000)} (the suite, on the last ${isolated ? 'landing' : wave})`);
  return lines.length ? ['Checks', ...indent(lines)] : [];
}

function noAgent({ onWorkers }: Schedule): string {
  return onWorkers ? "each worker's default" : 'no agent found';
}

function stepLines(schedule: Schedule, root: string): string[] {
  const { steps, mcpServers } = schedule;
  const rows = steps.map(({ role, agent, model, skills }) => [
    role,
    agent === null ? noAgent(schedule) : oneLine(agent) + (model ? ` (${oneLine(model)})` : ''),
    skills.length ? `skills: ${list(skills.map((skill) => skillName(skill, root)))}` : '',
  ]);
  const servers = mcpServers ? [`MCP servers connected: ${list(mcpServers) || 'none'}`] : [];
  return rows.length ? ['Agents', ...indent(table(rows)), ...servers] : [];
}

function skillName(path: string, root: string): string {
  const builtIn = isAbsolute(path) && isInside(packagePath('skills'), path);
  return builtIn ? `${basename(dirname(path))} (built in)` : shownPath(path, root);
}
