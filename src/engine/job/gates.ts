import { join } from 'node:path';
import { acceptanceGate } from '../../gates/acceptance.ts';
import { waveTestGate } from '../../gates/browser/gate.ts';
import type { Gate } from '../../gates/gate.ts';
import { finalIfRefused } from '../../gates/refusals.ts';
import { unattendedDemands, unlessPersonNeeded } from '../../gates/unattended.ts';
import { verifyGate } from '../../gates/verify.ts';
import type { Job } from '../job.ts';
import { unitsOf } from '../job.ts';
import { withApproval } from './approval.ts';

/** The gates that the job's spec names, for the units that it still has. */
export function gatesOf(job: Job): Gate[] {
  const { run, spec, extensions } = job;
  const { review, prove, skills } = run.settings;
  const units = unitsOf(job);
  if (units.length === 0) return [];
  const waveTest = units.some(({ ui }) => ui.enabled) && spec.gates.some(({ kind }) => kind === 'wave-test');
  const suiteOf = ({ suite }: { suite?: string }): string[] =>
    suite && units.length === spec.units.length ? [suite] : [];
  const gates = spec.gates.flatMap((gate): Gate | Gate[] => {
    switch (gate.kind) {
      case 'verify': {
        const { strict = false, midway, unattended } = gate;
        const demands = unattended && unattendedDemands(unattended.acceptUnverified);
        const verify = finalIfRefused(
          verifyGate({ review, prove, strict, extraChecks: suiteOf(gate), waveTest, midway, demands }),
        );
        const judged = gate.approval ? withApproval(job, verify, run.settings.maxAttempts) : verify;
        return unattended ? unlessPersonNeeded(judged) : judged;
      }
      case 'wave-test': {
        const isolated = job.checkout !== undefined;
        // A workspace is reused, so screenshots go to the checkout.
        const folder = isolated ? `sprint-${units[0]?.id}` : `wave-${run.state.jobsStarted}`;
        const screenshots = join(run.checkoutRoot ?? run.tree.root, gate.screenshots, folder);
        return waveTest
          ? waveTestGate({ plan: gate.planUnits, screenshots, isolated, tester: review, strict: gate.strict, skills })
          : [];
      }
      case 'acceptance':
        return acceptanceGate({ review, since: gate.since, extraChecks: suiteOf(gate) });
      default:
        if (!extensions.gate) throw new Error(`The workflow supplies no gate "${gate.name}".`);
        return { name: gate.name, run: extensions.gate(job, gate.options ?? {}) };
    }
  });
  return gates.map((gate) => (spec.approval && gate === gates.at(-1) ? withApproval(job, gate) : gate));
}
