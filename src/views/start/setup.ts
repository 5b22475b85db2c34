import type { Diagnosis } from '../../commands/setup/diagnosis.ts';
import type { CreatedFile } from '../../commands/setup/files.ts';
import type { Setup } from '../../commands/setup/init.ts';
import { mask } from '../../system/mask.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { count, indent, list, shownPath, table } from '../format.ts';
import { problemText } from '../problems.ts';
import { type Message, passage } from '../wording/passage.ts';

const SIGNS: Record<Diagnosis['status'], string> = { ok: '✓', note: '•', warn: '!', fail: '✗' };
const SHOWN_PROBLEMS = 5;

export function initPassages(setup: Setup, cwd: string): Message[] {
  const { stacks, checks, agents, agent, plans, files } = setup;
  const found = table([
    ['stack', list(stacks) || 'none yet; the first sprint can create the project'],
    [
      'app root',
      oneLine(setup.appRoot) +
        (setup.appRootUnsaved ? ' (set it as app_root in phase-run.yaml, or runs will ask again)' : ''),
    ],
    [
      'check',
      list(checks.map(({ command, why }) => `${command} (${why})`)) ||
        'none; set "check" in phase-run.yaml, or have the first sprint add tests',
    ],
    ...setup.rewriting.map((step) => ['warning', `${oneLine(step)}; set a "check" in phase-run.yaml that only reads`]),
    [
      'agents',
      agent
        ? `${list(agents) || 'none on PATH'}; runs use ${oneLine(agent)}`
        : 'none on PATH; `phase-run doctor` says how to get one',
    ],
    ...(setup.git ? [] : [['git', 'no repository; run `git init` for diffs, commits and undo']]),
  ]);
  const template = files[1]?.outcome === 'written' ? shownPath(files[1].path, cwd) : null;
  const done = [
    ...files.map(({ path, outcome }) =>
      outcome === 'kept' ? `• Kept ${shownPath(path, cwd)} as it is` : `✓ Wrote ${shownPath(path, cwd)}`,
    ),
    ...(plans.length
      ? [
          `• Kept your plans, and wrote no template: ${list(
            plans.map((path) => shownPath(path, cwd)),
            5,
          )}`,
        ]
      : []),
  ];
  const next = table([
    ['phase-run doctor', 'checks the agents, their logins and the rest'],
    ['phase-run new "what to build"', 'has an agent draft a phase'],
    template
      ? ['phase-run 1 --dry-run', 'shows what would run, if you fill in the template instead']
      : ['phase-run status', 'shows the plans, and what to run'],
  ]);
  return [
    passage('heading', `Found in ${oneLine(setup.root, 4096)}`, found),
    passage('plain', done.join('\n')),
    passage('heading', 'Next', next),
  ];
}

export function installPassages(files: CreatedFile[], cwd: string): Message[] {
  const lines = files.map(({ path, outcome }) => {
    const name = shownPath(path, cwd);
    return {
      written: `✓ Wrote ${name}`,
      updated: `✓ Updated ${name}`,
      current: `✓ ${name} is up to date`,
      kept: `• Kept ${name}, which has been edited. For a fresh copy, move it away and run this again.`,
    }[outcome];
  });
  return [
    passage('plain', lines.join('\n')),
    passage('heading', 'Next', [
      'Start your agent in this project, and ask it to plan a phase with phase-run.',
      'Commit the skill to share it.',
    ]),
  ];
}

export function ejectPassages(role: string, path: string, cwd: string): Message[] {
  return [
    passage('good', `✓ Wrote ${shownPath(path, cwd)}`, [
      `Edit it: runs now use it in place of the built-in ${role} prompt. Delete it to go back.`,
      'The assignment and the form of the result are still added after it.',
    ]),
  ];
}

export function doctorPassages(found: Diagnosis[], cwd: string): Message[] {
  const width = Math.max(...found.map(({ name }) => oneLine(name).length));
  const lines = found.flatMap(({ name, status, detail, fix, problems = [], values = [] }) => [
    `${SIGNS[status]} ${oneLine(name).padEnd(width)}  ${oneLine(detail, 1000)}`,
    ...indent(
      [
        ...values.map(
          ({ key, value, file }) =>
            `${oneLine(`${key}: ${mask(JSON.stringify(value))}`, 200)}  (${shownPath(file, cwd)})`,
        ),
        ...problems
          .slice(0, SHOWN_PROBLEMS)
          .flatMap((problem) => problemText(problem, status === 'fail' ? 'error' : 'warning', cwd).split('\n')),
        ...(problems.length > SHOWN_PROBLEMS ? [`… and ${problems.length - SHOWN_PROBLEMS} more`] : []),
        ...(fix ? [`→ ${oneLine(fix, 1000)}`] : []),
      ],
      ' '.repeat(width + 4),
    ),
  ]);
  const faults = found.filter(({ status }) => status === 'fail').length;
  const verdict = faults
    ? passage('bad', `✗ ${count(faults, 'fault')} would stop a run. Fix what is marked ✗, then run:`, [
        'phase-run doctor',
      ])
    : passage('good', '✓ Nothing here would stop a run. Next:', [
        'phase-run status               shows the plans, and what to run',
        'phase-run new "what to build"  has an agent draft a phase',
      ]);
  return [passage('plain', lines.join('\n')), verdict];
}

/** `agent` is the real agent that was asked for, if any. */
export function demoIntro(dir: string, agent: string | undefined): Message[] {
  const who = agent
    ? [`The agent is ${oneLine(agent)}. Its calls are real, and so is their cost.`]
    : [
        'The agent is a script that replays prepared edits: no model, no key, no cost.',
        'All else is real. One edit has a bug: watch a test fail and its sprint retry.',
        'The retry cheats by skipping that test: watch the gate catch it.',
      ];
  return [
    passage('heading', 'phase-run demo', [`A small project with a plan is now in ${oneLine(dir, 4096)}`, ...who]),
  ];
}

export function tutorialIntro(dir: string, agentCommand: string): Message[] {
  return [
    passage('heading', 'phase-run demo', [
      `A small project with a plan is now in ${oneLine(dir, 4096)}`,
      `Nothing is built yet. There, the command \`${agentCommand}\` is an agent that needs no key.`,
    ]),
  ];
}

export function demoOutro(dir: string, exitCode: number): Message[] {
  const look = passage('heading', 'See the code and the plan, which are left uncommitted:', [
    `cd ${shellQuote(dir)} && git status --short && git diff`,
    'There, `phase-run watch` shows this run in a browser.',
  ]);
  const start = passage('heading', 'To start on your own project:', [
    '1. phase-run init          writes a config, and a template as phase 1',
    '2. phase-run new "…"       has your agent draft phase 2',
    '3. phase-run 2 --dry-run   shows the waves, checks and agent',
    '4. phase-run 2             builds it with the coding agent you have',
  ]);
  return exitCode === 0 ? [look, start] : [start];
}
