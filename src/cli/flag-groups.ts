import type { Command, Option } from 'commander';

/** A command with no more flags than this shows them as one list. */
const MOST_UNGROUPED = 8;
export const EVERYDAY = 'Everyday flags';
const OTHER = 'Other flags';

/** Each group's heading and flags, in the order in which they are shown. `--no-x` follows `--x`. */
const GROUPS: [heading: string, flags: string][] = [
  [EVERYDAY, 'dry-run agent model note commit pr keep-going max-cost verbose'],
  ['What to build', 'from to phase only-phases finalize continue pause ignore-deps progress-path'],
  [
    'Checks and review',
    'check review strict prove require-approval accept-unverified allow-red wave-test design-check',
  ],
  ['When work fails', 'max-attempts max-retries max-consecutive-failures on-blocked retry-parked keep-env'],
  ['Parallel work', 'parallel sequential isolate worktree merge resolve cleanup'],
  ['Agents', 'gate-agent gate-model agent-command skill'],
  ['Budgets and time limits', 'max-tokens max-time timeout idle-timeout check-timeout wait'],
  ['Workers on other machines', 'temporal repo namespace task-queue'],
  [OTHER, 'yes json C help'],
];

/** Flags that are everyday ones for one command only. They come first. */
const EVERYDAY_FOR: Record<string, string> = {
  verify: 'base fix sync',
  finish: 'resolve cleanup',
  work: 'tasks',
  steps: 'continue',
  redo: 'note tasks',
  new: 'from',
};

/** The flags of a command by heading, in the order of its help. Null if they are too few to need groups. */
export function flagGroups(command: Command, options: Option[]): Map<string, Option[]> | null {
  if (options.filter((option) => !['C', 'help'].includes(option.name())).length <= MOST_UNGROUPED) return null;
  const left = new Set(options);
  const take = (name: string): Option[] =>
    options.filter((option) => option.name().replace(/^no-/, '') === name && left.delete(option));
  const groups = new Map<string, Option[]>();
  for (const [heading, flags] of GROUPS) {
    const first = heading === EVERYDAY ? (EVERYDAY_FOR[command.name()] ?? '') : '';
    groups.set(heading, `${first} ${flags}`.split(' ').flatMap(take));
  }
  groups.get(OTHER)?.push(...left);
  return new Map([...groups].filter(([, members]) => members.length > 0));
}
