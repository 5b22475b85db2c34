export interface TaskSpec {
  text?: string;
  status?: string;
  module?: string;
}

export interface SprintSpec {
  id: string;
  title?: string;
  goal?: string;
  /** By default one open task. A string is a task's text. */
  tasks?: (string | TaskSpec)[];
  /** The Module of every task that names none. By default `src/<id>/`. */
  module?: string;
  criteria?: string[];
  /** By default `None`. Null leaves the section out, so the sprint waits for the one before it. */
  depends?: string | null;
  /** Its `cli:` lines. */
  checks?: string[];
  /** Markdown to end the sprint with. */
  extra?: string;
}

export interface PhaseSpec {
  title?: string;
  preamble?: string;
}

/** The markdown of a phase. A bare id is a sprint with one task, one criterion and a folder of its own. */
export function phaseFile(phase: number | string, sprints: (string | SprintSpec)[], spec: PhaseSpec = {}) {
  const head = `# Phase ${phase} — ${spec.title ?? 'Work'}\n\n${spec.preamble ?? `What phase ${phase} is for.`}\n`;
  return [head, ...sprints.map((one) => sprintText(typeof one === 'string' ? { id: one } : one))].join('\n');
}

function sprintText(sprint: SprintSpec) {
  const { id, tasks = [{}], criteria = [`Part ${id} works`], depends = 'None', checks = [] } = sprint;
  const rows = tasks.map((one, index) => {
    const task = typeof one === 'string' ? { text: one } : one;
    const text = task.text ?? `Build piece ${index + 1} of ${id}`;
    return `| ${task.status ?? '—'} | ${index + 1} | ${text} | ${task.module ?? sprint.module ?? `src/${id}/`} |`;
  });
  const section = (name, lines) => (lines.length > 0 ? [`### ${name}\n${lines.join('\n')}\n`] : []);
  const bullets = (items) => items.map((item) => `- ${item}`);
  return [
    `# Sprint ${id} — ${sprint.title ?? `Part ${id}`}\n`,
    ...section('Goal', [sprint.goal ?? `The goal of ${id}.`]),
    ...section('Tasks', ['| Status | # | Task | Module |', '|--------|---|------|--------|', ...rows]),
    ...section('Acceptance Criteria', bullets(criteria)),
    ...section('Dependencies', bullets(depends === null ? [] : [depends])),
    ...section('Verification', bullets(checks.map((check) => `cli: \`${check}\``))),
    ...(sprint.extra ? [`${sprint.extra}\n`] : []),
  ].join('\n');
}

/** The Status cells of a file from `phaseFile`, by sprint. It shares no code with the product's reader. */
export function statusCells(markdown: string) {
  const cells: Record<string, string[]> = {};
  let sprint = '';
  for (const line of markdown.split(/\r?\n/)) {
    sprint = /^# Sprint (\S+)/.exec(line)?.[1] ?? sprint;
    const status = /^\|([^|]*)\| *\d+ *\|/.exec(line)?.[1];
    if (status !== undefined) cells[sprint] = [...(cells[sprint] ?? []), status.trim()];
  }
  return cells;
}
