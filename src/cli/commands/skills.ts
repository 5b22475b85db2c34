import { ejectSkill, installSkill } from '../../commands/setup/skills.ts';
import { ejectPassages, installPassages } from '../../views/start/setup.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { openProject, ROOTS_ONLY } from '../../workspace/open-project.ts';

export async function install(): Promise<number> {
  createScreen(process.stdout).block(installPassages(installSkill(await workspace()), process.cwd()));
  return 0;
}

export async function eject(role: string): Promise<number> {
  createScreen(process.stdout).block(ejectPassages(role, ejectSkill(await workspace(), role), process.cwd()));
  return 0;
}

async function workspace(): Promise<string> {
  return (await openProject({ cwd: process.cwd(), phases: true, ...ROOTS_ONLY })).workspaceRoot;
}
