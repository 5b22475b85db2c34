import { join } from 'node:path';
import { commitGate } from '../../engine/committing.ts';
import type { WavePolicy } from '../../engine/policy.ts';
import { suiteIf } from '../../engine/project-checks.ts';
import type { Run } from '../../engine/run.ts';
import { retryUpTo } from '../../engine/step.ts';
import { waveTestGate } from '../../gates/browser/gate.ts';
import { verifyGate } from '../../gates/verify.ts';
import type { Plan, Unit } from '../../plans/unit.ts';
import type { Subject } from '../../project/subject.ts';
import { STATUS_FOR } from './blockers.ts';
import type { PhaseOptions } from './options.ts';
import { isOpen, phaseRef } from './schedule.ts';
import type { Selection } from './selection.ts';

export const PARKED_BRANCHES = 'phase-run/parked';

export function phasePolicy(run: Run, selection: Selection, plan: Plan, options: PhaseOptions): WavePolicy {
  const onBlocked = STATUS_FOR[options.onBlocked ?? 'stop'];
  return {
    workflow: 'phase',
    source: selection.source,
    ref: phaseRef(selection, plan),
    decide: retryUpTo(run.settings.maxAttempts),
    onBlocked,
    park: options.keepGoing ? { prefix: PARKED_BRANCHES, ownsTree: false } : undefined,
    gates(units) {
      const isLast = plan.units.filter(isOpen).every((unit) => units.includes(unit));
      const { review, skills } = run.settings;
      const { strict } = options;
      const hasUi = options.waveTest && units.some((unit) => unit.ui.enabled);
      const screenshots = join(run.project.workspaceRoot, 'docs/phases/.runs/screenshots', `phase-${selection.phase}`);
      return [
        verifyGate({ review, strict, extraChecks: suiteIf(isLast, run), waveTest: hasUi }),
        ...(hasUi ? [waveTestGate({ plan: plan.units, screenshots, tester: review, strict, skills })] : []),
        ...(options.commit
          ? [commitGate({ source: selection.source, subject, onBlocked, also: run.state.design.files })]
          : []),
      ];
    },
  };
}

function subject(units: Unit[]): Subject {
  return {
    type: 'feat',
    id: units.map(({ id }) => id).join(','),
    title: units.map(({ title }) => title).join('; '),
    standard: `Sprint ${units.map(({ id, title }) => `${id}: ${title}`).join('; ')}`,
  };
}
