import { join } from 'node:path';
import type { Run } from '../../engine/index.ts';
import type { Subject } from '../../model/commits.ts';
import type { JobRules, ParkRule } from '../../model/job.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { relativePath } from '../../system/files.ts';
import { STATUS_FOR } from './blockers.ts';
import type { PhaseOptions } from './options.ts';
import { isOpen } from './schedule.ts';

export const PARKED_BRANCHES = 'phase-run/parked';

/** What a job on these sprints must pass, how it lands, and what its failure means. */
export function phaseRules(
  run: Run,
  phase: number,
  plan: Plan,
  units: Unit[],
  options: PhaseOptions,
  isolated?: JobRules['isolated'],
): JobRules {
  const { project, tree, settings, state } = run;
  const { strict } = options;
  const isLast = plan.units.filter(isOpen).every((unit) => units.includes(unit));
  const screenshots = relativePath(
    tree.root,
    join(project.workspaceRoot, `docs/phases/.runs/screenshots/phase-${phase}`),
  );
  // The user may yet give an isolated sprint a route.
  const hasWaveTest = options.waveTest && (isolated !== undefined || units.some(({ ui }) => ui.enabled));
  const subjects = units.map(({ id, title }): [string, Subject] => [
    id,
    { type: 'feat', id, title, standard: `${id}: ${title}` },
  ]);
  const commit = {
    subjects: Object.fromEntries(subjects),
    prefix: 'Sprint ',
    also: isolated ? [] : [...state.design.files],
  };
  const park: ParkRule = { kind: 'park', prefix: PARKED_BRANCHES, ownsTree: false };
  return {
    workflow: 'phase',
    isolated,
    gates: [
      { kind: 'verify', strict, suite: isLast && !isolated ? project.config.suite : undefined },
      ...(hasWaveTest ? [{ kind: 'wave-test' as const, strict, screenshots, planUnits: plan.units }] : []),
    ],
    approval: options.requireApproval,
    maxAttempts: settings.maxAttempts,
    needsCleanTree: options.commit,
    landing: {
      record: 'tick',
      onBlocked: STATUS_FOR[options.onBlocked ?? 'stop'],
      commit: options.commit ? commit : undefined,
      suite: isolated && project.config.suite,
    },
    onFailure: options.keepGoing ? park : { kind: 'ask' },
    onSkip: park,
  };
}
