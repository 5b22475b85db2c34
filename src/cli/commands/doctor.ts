import { examine } from '../../commands/setup/doctor.ts';
import { mask } from '../../system/mask.ts';
import { doctorPassages } from '../../views/start/setup.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { agentOf } from '../role-agents.ts';

export async function doctor(flags: { json?: boolean }): Promise<number> {
  const checks = await examine(process.cwd(), (role, config) => agentOf(role, {}, config).agent);
  const failed = checks.some(({ status }) => status === 'fail');
  if (flags.json) process.stdout.write(`${mask(JSON.stringify({ status: failed ? 'failed' : 'ok', checks }))}\n`);
  else createScreen(process.stdout).block(doctorPassages(checks, process.cwd()));
  return failed ? 1 : 0;
}
