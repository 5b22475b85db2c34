import { setUp } from '../../commands/setup/init.ts';
import { mask } from '../../system/mask.ts';
import { initPassages } from '../../views/start/setup.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { openProject } from '../../workspace/open-project.ts';
import { projectOptions } from '../location.ts';

export async function init(flags: { json?: boolean }): Promise<number> {
  const { chooseAppRoot, ...options } = projectOptions(flags, true);
  let chosen = false;
  const project = await openProject({
    ...options,
    async chooseAppRoot(candidates) {
      chosen = true;
      return chooseAppRoot?.(candidates) ?? null;
    },
  });
  const setup = await setUp(project, chosen);
  if (flags.json) process.stdout.write(`${mask(JSON.stringify({ status: 'ok', ...setup }))}\n`);
  else createScreen(process.stdout).block(initPassages(setup, process.cwd()));
  return 0;
}
