import type { WavePolicy } from '../../engine/policy.ts';
import type { Run } from '../../engine/run.ts';
import { retryUpTo } from '../../engine/step.ts';
import { verifyGate } from '../../gates/verify.ts';
import type { TaskSource } from '../../plans/tasks/source.ts';
import type { Plan, Unit } from '../../plans/unit.ts';
import { planRef } from '../../plans/unit.ts';
import { askApproval, withApproval } from './approval.ts';
import { closingGate } from './closing.ts';
import { queueDemands } from './demands.ts';
import type { QueueOptions } from './options.ts';

export const QUEUE_BRANCHES = 'work-phase';

export function queuePolicy(
  run: Run,
  source: TaskSource,
  plan: Plan,
  options: QueueOptions & { trailer: string | null },
): WavePolicy {
  const { trailer, requireApproval } = options;
  const demands = queueDemands(options.acceptUnverified);
  const verify = verifyGate({ review: run.settings.review, strict: false, extraChecks: [], waveTest: false, demands });
  return {
    workflow: 'queue',
    source,
    ref: planRef(plan),
    gates: (units) =>
      units.flatMap((unit) => [
        requireApproval ? withApproval(run, unit, verify) : verify,
        closingGate(run, source, unit, trailer),
      ]),
    decide: retryUpTo(run.settings.maxAttempts),
    ticks: false,
    unattended: true,
    closing: source.closedByAgent ? { trailer } : undefined,
    park:
      options.strict && !requireApproval
        ? undefined
        : {
            prefix: QUEUE_BRANCHES,
            ownsTree: true,
            async before([id], cause) {
              if (!requireApproval || cause.kind !== 'agent') return;
              await askApproval(run, plan.units.find((unit) => unit.id === id) as Unit, undefined, cause.failure);
            },
          },
  };
}
