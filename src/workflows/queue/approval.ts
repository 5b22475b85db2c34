import { join } from 'node:path';
import { NO_CLAIM } from '../../engine/claims.ts';
import { unjudgedPaths } from '../../engine/guard.ts';
import { Halt, type Run } from '../../engine/run.ts';
import { gateOf, type WaveState } from '../../engine/wave-state.ts';
import { finding } from '../../gates/findings.ts';
import type { Gate } from '../../gates/gate.ts';
import { writePatch } from '../../git/diff.ts';
import type { Repo } from '../../git/repo.ts';
import { type AgentFailure, type GateResult, isFailure } from '../../journal/records.ts';
import type { Unit } from '../../plans/unit.ts';
import { maskFile } from '../../system/mask.ts';

/** Puts the user in the reviewer's place: once the task has passed, or has used its attempts, they have the last word. */
export function withApproval(run: Run, unit: Unit, verify: Gate): Gate {
  return {
    name: verify.name,
    async run(input) {
      const result = (await verify.run(input)) as GateResult;
      const attempt = gateOf(run.state.wave as WaveState, verify.name).history.length + 1;
      if (result.status === 'FAIL' && attempt !== run.settings.maxAttempts) return result;
      if ((await askApproval(run, unit, result)) === 'accept') {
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

export async function askApproval(
  run: Run,
  unit: Unit,
  result?: GateResult,
  failure?: AgentFailure,
): Promise<'accept' | 'park'> {
  const wave = run.state.wave as WaveState;
  const patch = join(run.store.folder('runs', run.id), `approval-${run.state.waves}.diff`);
  const tree = result?.tree ?? (await run.tree.snapshot(wave.base)).tree;
  await writePatch(run.tree.repo as Repo, [wave.base.tree, tree], unjudgedPaths(run, wave), patch);
  await maskFile(patch);
  const claim = wave.units.get(unit.id)?.claim ?? NO_CLAIM;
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
