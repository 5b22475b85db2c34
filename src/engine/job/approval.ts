import { join } from 'node:path';
import { finding } from '../../gates/findings.ts';
import type { Gate } from '../../gates/gate.ts';
import type { Repo } from '../../git/repo.ts';
import { writePatch } from '../../git/snapshots/diff.ts';
import { type AgentFailure, type GateResult, isFailure } from '../../model/records.ts';
import { addClaim } from '../../state/claims.ts';
import { gateOf } from '../../state/job-state.ts';
import { digest } from '../../system/hash.ts';
import { maskFile } from '../../system/mask.ts';
import { excludedPaths } from '../guarded-paths.ts';
import type { Job } from '../job.ts';
import { unitsOf } from '../job.ts';
import { Halt } from '../run.ts';

/** Gives the user the last word on work that has passed this gate. With `attempts`, also on work that has failed it that often. */
export function withApproval(job: Job, gate: Gate, attempts = 0): Gate {
  const { state } = job;
  const units = unitsOf(job).map(({ id }) => id);
  return {
    name: gate.name,
    async run(input) {
      const result = await gate.run(input);
      const isLastAttempt = attempts > 0 && gateOf(state, gate.name).history.length + 1 >= attempts;
      if (!result || (result.status === 'FAIL' && !isLastAttempt)) return result;
      const answer = await askApproval(job, result);
      if (answer === 'sent-back') return result;
      if (answer === 'accept') {
        const findings = result.findings.map((item) =>
          isFailure(item) ? { ...item, excused: { by: 'waived' as const, reason: 'accepted by you' } } : item,
        );
        return { ...result, findings, affected: [], status: result.status === 'FAIL' ? 'PARTIAL' : result.status };
      }
      const refusal = finding('', {
        check: 'criterion',
        kind: 'not-approved',
        blocking: true,
        units,
        message: 'you did not accept it',
      });
      return { ...result, status: 'FAIL', findings: [...result.findings, refusal], affected: units, final: true };
    },
  };
}

export async function askApproval(
  job: Job,
  result?: GateResult,
  failure?: AgentFailure,
): Promise<'accept' | 'park' | 'sent-back'> {
  const { run, state, spec } = job;
  const units = unitsOf(job);
  const patch = join(run.store.folder('runs', run.id), `approval-${digest(state.id)}.diff`);
  const tree = result?.tree ?? (await run.tree.snapshot(state.base)).tree;
  await writePatch(run.tree.repo as Repo, [state.base.tree, tree], excludedPaths(run, state), patch);
  await maskFile(patch);
  const claim = [...state.units.values()].map((progress) => progress.claim).reduce(addClaim);
  const verified = result?.gate === 'verify' ? undefined : state.gates.get('verify')?.result;
  const results = [verified, result].flatMap((one) => one ?? []);
  const shown = {
    unit: units.map(({ id }) => id).join(', '),
    title: units.map(({ title }) => title).join(', '),
    claim,
    checks: results.flatMap(({ checks }) => checks),
    findings: results.flatMap(({ findings }) => findings),
    commits: spec.landing.commit !== undefined,
    canPark: spec.onFailure.kind === 'park',
    patch,
    failure,
  };
  for (;;) {
    const answer = await run.ask({ kind: 'approval', ...shown });
    if (answer === 'stop') throw new Halt({ kind: 'stopped', units: units.map(({ id }) => id) });
    if (answer !== 'send-back') return answer;
    const typed = await run.ask({ kind: 'approval-note', unit: shown.unit });
    if (typed === 'stop') continue;
    for (const { id } of units) run.emit({ type: 'unit.noted', unit: id, note: typed.slice('answer:'.length) });
    return 'sent-back';
  }
}
