import type { WavePolicy } from '../../engine/policy.ts';
import type { Run } from '../../engine/run.ts';
import { retryUpTo } from '../../engine/step.ts';
import { verifyGate } from '../../gates/verify.ts';
import type { Plan } from '../../plans/unit.ts';
import { STATUS_FOR } from './blockers.ts';
import type { PhaseOptions } from './options.ts';
import { isOpen, planRef } from './schedule.ts';
import type { Selection } from './selection.ts';

export function phasePolicy(run: Run, selection: Selection, plan: Plan, options: PhaseOptions): WavePolicy {
  const { suite } = run.project.config;
  return {
    workflow: 'phase',
    source: selection.source,
    ref: planRef(selection, plan),
    decide: retryUpTo(run.settings.maxAttempts),
    onBlocked: STATUS_FOR[options.onBlocked ?? 'stop'],
    gates(units) {
      const isLast = plan.units.filter(isOpen).every((unit) => units.includes(unit));
      const extraChecks = suite && isLast ? [suite] : [];
      return [verifyGate({ review: run.settings.review, strict: options.strict, extraChecks, waveTest: false })];
    },
  };
}
