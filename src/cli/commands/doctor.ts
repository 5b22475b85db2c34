import { examine } from '../../commands/setup/doctor.ts';
import { mask } from '../../system/mask.ts';
import { doctorPassages } from '../../views/start/setup.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import type { SharedFlags } from '../flags.ts';
import { namedRemote } from '../remote.ts';
import { agentOf } from '../role-agents.ts';

export async function doctor(flags: SharedFlags): Promise<number> {
  const checks = await examine(
    process.cwd(),
    (role, config) => agentOf(role, {}, config).agent,
    (config) => namedRemote(flags, config),
  );
  const failed = checks.some(({ status }) => status === 'fail');
  if (flags.json) process.stdout.write(`${mask(JSON.stringify({ status: failed ? 'failed' : 'ok', checks }))}\n`);
  else createScreen(process.stdout).block(doctorPassages(checks, process.cwd()));
  return failed ? 1 : 0;
}
