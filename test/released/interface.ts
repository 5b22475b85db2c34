// Lists what a build offers to people and scripts, one fact to a line, so that two builds can be compared as sets.

import { phaseFile } from '../support/phase-file.ts';
import type { Files } from '../support/scratch.ts';
import {
  AGENT,
  DIVERGE,
  FAILING,
  featureProject,
  PHASE,
  phaseProject,
  queueProject,
  STEP_PLAN,
  stepsProject,
} from './plans.ts';
import { Project } from './project.ts';

export type Facts = Record<string, string[]>;

const sorted = (facts: string[]) => [...new Set(facts)].sort();

/** The subcommands, flags and choices in the help of both bins and of every command. */
export async function commandFacts(dist: string): Promise<Facts> {
  const project = new Project(dist);
  const facts: Facts = {};
  const visit = async (command: string) => {
    const { stdout } = await project.sh(`${command} --help`);
    const help = stdout.replace(/^Arguments:\n(?: .*\n)*/m, '').replace(/\n {6,}/g, ' ');
    const names = [...help.matchAll(/^ {2}([a-z][\w-]*) {2,}/gm)].map(([, name]) => name);
    const flags = [...help.matchAll(/^ {2}(-[\w-]+(?:, -[\w-]+)*)( <.*?>)?(.*)/gm)].flatMap(
      ([, spellings, value, text]) => {
        const choices = /\(choices: (.*?)\)/.exec(text)?.[1].match(/(?<=")[\w-]+(?=")/g) ?? [];
        const uses = [value ? ' <value>' : '', ...choices.map((choice) => ` ${choice}`)];
        return spellings.split(', ').flatMap((flag) => uses.map((use) => flag + use));
      },
    );
    facts[command] = sorted([...names, ...flags]);
    for (const name of names) if (name !== 'help') await visit(`${command} ${name}`);
  };
  try {
    await Promise.all([visit('phase-run'), visit('work-phase')]);
  } finally {
    await project.close();
  }
  return Object.fromEntries(Object.entries(facts).sort());
}

/** Each key of a JSON Schema, with each type and each listed value that it takes. */
export function configFacts(schema, path = ''): string[] {
  const below = (child, step: string) => (typeof child === 'object' ? configFacts(child, path + step) : []);
  return sorted([
    ...[schema.type ?? []].flat().map((type) => `${path || '.'} is ${type}`),
    ...(schema.enum ?? []).map((value) => `${path} takes ${value}`),
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((choice) => below(choice, '')),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, child]) => below(child, `.${key}`)),
    ...below(schema.additionalProperties, '.*'),
    ...below(schema.items, '[]'),
  ]);
}

/** The path and type of each value. A null has no type, so a later build may fill it in. */
function fields(value: unknown, path = ''): string[] {
  if (value === null) return [path];
  const own = path ? [`${path} is ${Array.isArray(value) ? 'array' : typeof value}`] : [];
  if (Array.isArray(value)) return [...own, ...value.flatMap((item) => fields(item, `${path}[]`))];
  if (typeof value !== 'object') return own;
  return [...own, ...Object.entries(value).flatMap(([key, item]) => fields(item, `${path}.${key}`))];
}

/** The facts of a release that today's lack. */
export function missing(released: Facts, today: Facts) {
  return Object.entries(released).flatMap(([subject, facts]) => {
    const found = new Set(today[subject]?.flatMap((fact) => [fact, fact.replace(/ is \w+$/, '')]));
    return facts.filter((fact) => !found.has(fact)).map((fact) => `${subject}: ${fact}`);
  });
}

interface Scenario {
  files: Files;
  setup?: string;
  /** Shell lines, run in order with `--json` added. */
  commands: string[];
}

/** A release's fields are stored by scenario and command, so add to these and change none. */
export const SCENARIOS: Record<string, Scenario> = {
  phase: {
    files: phaseProject({ id: '4.1', checks: ['true'] }, { id: '4.2', depends: 'Sprint 4.1' }),
    commands: [
      'phase-run doctor',
      'phase-run 4 --dry-run',
      `phase-run 4 --commit ${AGENT}`,
      'phase-run status',
      'phase-run report',
      'phase-run undo',
    ],
  },
  'failing phase': {
    files: phaseProject('4.1', FAILING, { id: '4.3', tasks: ['This needs a key'], depends: 'Sprint 4.1' }),
    commands: [
      `phase-run 4.2 --max-attempts 2 ${AGENT}`,
      'phase-run status',
      `phase-run verify 4.2 ${AGENT}`,
      'phase-run abandon',
      `phase-run 4 --keep-going --retry-parked --max-attempts 1 ${AGENT}`,
      'phase-run report',
      'phase-run status',
    ],
  },
  limit: {
    files: phaseProject('4.1'),
    commands: [
      `AGENT_LIMITED=review phase-run 4 --no-wait ${AGENT}`,
      'phase-run verify 4.1 --dry-run',
      `phase-run verify 4.1 --sync ${AGENT}`,
    ],
  },
  worktree: {
    files: phaseProject('4.1'),
    commands: [`phase-run 4 --worktree ${AGENT}`, 'phase-run status', 'phase-run finish 4 --cleanup'],
  },
  queue: {
    files: queueProject('The part exists', 'Something impossible holds'),
    commands: ['work-phase --dry-run', `work-phase --max-attempts 1 ${AGENT}`, 'phase-run status', 'phase-run report'],
  },
  feature: {
    files: featureProject(),
    setup: DIVERGE,
    commands: [
      'phase-run feature F03 --dry-run',
      `phase-run feature F03 ${AGENT}`,
      'phase-run status',
      'phase-run report',
    ],
  },
  steps: {
    files: stepsProject(),
    commands: [
      `phase-run steps ${STEP_PLAN} --dry-run`,
      `phase-run steps ${STEP_PLAN} ${AGENT}`,
      'phase-run status',
      `phase-run steps ${STEP_PLAN} --continue ${AGENT}`,
      'phase-run report',
    ],
  },
  'new project': {
    files: { 'draft.txt': phaseFile(1, ['1.1']) },
    commands: [`phase-run new Export ${AGENT}`, 'phase-run init', 'phase-run check', 'phase-run demo'],
  },
  'bad plan': {
    files: { [PHASE]: phaseFile(4, [{ id: '4.1', depends: 'Sprint 4.9', criteria: [] }]) },
    commands: ['phase-run check', `phase-run 4 ${AGENT}`, 'phase-run status'],
  },
};

/** The exit code and JSON fields of each command of a scenario, and the fields of the run log's lines. */
export async function jsonFacts(dist: string, { files, setup, commands }: Scenario): Promise<Facts> {
  const project = new Project(dist);
  const facts: Facts = {};
  try {
    project.init(files);
    if (setup) await project.prepare(setup);
    for (const [at, command] of commands.entries()) {
      const { code, stdout, output } = await project.sh(`${command} --json`);
      if (!stdout.startsWith('{')) throw new Error(`\`${command} --json\` printed no JSON:\n${output}`);
      facts[`${at + 1}. ${command}`] = [`exits ${code}`, ...sorted(fields(JSON.parse(stdout)))];
    }
    const log = 'docs/phases/.runs/phase-4.jsonl';
    for (const text of project.exists(log) ? project.read(log).trimEnd().split('\n') : []) {
      const line = JSON.parse(text);
      const kind = `run log: ${line.gate} ${line.result}`;
      facts[kind] = sorted([...(facts[kind] ?? []), ...fields(line)]);
    }
  } finally {
    await project.close();
  }
  return facts;
}
