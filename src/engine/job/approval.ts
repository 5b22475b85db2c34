import { join } from 'node:path';
import { finding } from '../../gates/findings.ts';
import type { Gate } from '../../gates/gate.ts';
import type { Repo } from '../../git/repo.ts';
import { writePatch } from '../../git/snapshots/diff.ts';
import { type AgentFailure, type GateResult, isFailure } from '../../model/records.ts';
import type { Unit } from '../../model/unit.ts';
import { NO_CLAIM } from '../../state/claims.ts';
import { gateOf } from '../../state/job-state.ts';
import { digest } from '../../system/hash.ts';
import { maskFile } from '../../system/mask.ts';
import { excludedPaths } from '../guarded-paths.ts';
import type { Job } from '../job.ts';
import { unitsOf } from '../job.ts';
import { Halt } from '../run.ts';

/** Puts the user in the reviewer's place: once the task has passed, or has used its attempts, they have the last word. */
export function withApproval(job: Job, verify: Gate): Gate {
  const { run, state } = job;
  const [unit] = unitsOf(job) as [Unit];
  return {
    name: verify.name,
    async run(input) {
      const result = (await verify.run(input)) as GateResult;
      const attempt = gateOf(state, verify.name).history.length + 1;
      if (result.status === 'FAIL' && attempt !== run.settings.maxAttempts) return result;
      if ((await askApproval(job, result)) === 'accept') {
        const findings = result.findings.map((item) =>
          isFailure(item) ? { ...item, excused: { by: 'waived' as const, reason: 'accepted by you' } } : item,
        );
        return { ...result, findings, affected: [], status: result.status === 'FAIL' ? 'PARTIAL' : result.status };
      }
      const refusal = finding('', {
        check: 'criterion',
        kind: 'not-approved',
        blocking: true,
        units: [unit.id],
        message: 'you did not accept it',
      });
      return { ...result, status: 'FAIL', findings: [...result.findings, refusal], affected: [unit.id], final: true };
    },
  };
}

export async function askApproval(job: Job, result?: GateResult, failure?: AgentFailure): Promise<'accept' | 'park'> {
  const { run, state } = job;
  const [unit] = unitsOf(job) as [Unit];
  const patch = join(run.store.folder('runs', run.id), `approval-${digest(state.id)}.diff`);
  const tree = result?.tree ?? (await run.tree.snapshot(state.base)).tree;
  await writePatch(run.tree.repo as Repo, [state.base.tree, tree], excludedPaths(run, state), patch);
  await maskFile(patch);
  const claim = state.units.get(unit.id)?.claim ?? NO_CLAIM;
  const shown = {
    unit: unit.id,
    title: unit.title,
    claim,
    checks: result?.checks ?? [],
    findings: result?.findings ?? [],
    patch,
    failure,
  };
  const answer = await run.ask({ kind: 'approval', ...shown });
  if (answer === 'stop') throw new Halt({ kind: 'stopped', units: [unit.id] });
  return answer;
}
