import { ejectSkill, installSkill } from '../../commands/setup/skills.ts';
import { ejectPassages, installPassages } from '../../views/start/setup.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { openProject } from '../../workspace/open-project.ts';

export async function install(): Promise<number> {
  createScreen(process.stdout).block(installPassages(installSkill(await workspace()), process.cwd()));
  return 0;
}

export async function eject(role: string): Promise<number> {
  createScreen(process.stdout).block(ejectPassages(role, ejectSkill(await workspace(), role), process.cwd()));
  return 0;
}

/** Neither the config nor the app root matters here. */
async function workspace(): Promise<string> {
  const options = { cwd: process.cwd(), phases: true, withoutConfig: true, chooseAppRoot: async () => '.' };
  return (await openProject(options)).workspaceRoot;
}
