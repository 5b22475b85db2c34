import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createRepository } from '../../git/repo.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import { ignoreUserConfig } from '../../project/user-config.ts';
import { errorMessage, UserError } from '../../system/errors.ts';
import { packagePath } from '../../system/package.ts';
import { shellJoin, shellQuote } from '../../system/text.ts';
import { demoIntro, demoOutro, tutorialIntro } from '../../views/start/setup.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { canIsolate } from '../../workspace/pool/requirements.ts';
import { locate } from '../location.ts';
import { cleanWorkspaces } from './clean.ts';
import { phaseArgv, runPhases } from './phase.ts';

const TUTORIAL_AGENT = 'demo-agent.mjs';

/** Makes a small project and runs a real phase on it, with a scripted agent unless one is named. */
export async function demo(
  dir: string | undefined,
  options: { run: boolean; agent?: string; model?: string; verbose?: boolean; json?: boolean },
): Promise<number> {
  const { run, agent, model, verbose, json } = options;
  if (!run) {
    if (agent || model || verbose || json) {
      const message = '--no-run only makes the project, so it takes no other flag.';
      throw new UserError('usage', { message, hint: 'Leave out --no-run, or the other flags.' });
    }
    return makeTutorialProject(dir);
  }
  if (model && !agent) {
    throw new UserError('usage', {
      message: "--model needs --agent: the demo's own agent is a script.",
      hint: `For example: phase-run demo --agent claude --model ${shellQuote(model)}`,
    });
  }
  ignoreUserConfig();
  const cwd = copyProject(dir);
  if (await canIsolate({ repoRoot: cwd, workspaceRoot: cwd, appRoot: cwd }))
    writeFileSync(join(cwd, CONFIG_FILE), 'isolate: true\n');
  await createRepository(cwd);

  const out = json ? process.stderr : process.stdout;
  const screen = createScreen(out);
  screen.block(demoIntro(cwd, agent));
  out.write('\n');
  const script = shellJoin([process.execPath, demoFile('agent.mjs')]);
  const agentFlags = agent ? { agent, model } : { agentCommand: script };
  const flags = { cwd, ...agentFlags, verbose, json, unattended: true };
  const exitCode = await runPhases(['1'], { ...flags, argv: phaseArgv(['1'], flags) }).finally(() =>
    removeIdleWorkspaces(cwd),
  );
  if (exitCode < 128) screen.block(demoOutro(cwd, exitCode));
  return exitCode;
}

/** The project has no config, which `init` writes, and a script by which a config can name the demo's agent. */
async function makeTutorialProject(dir: string | undefined): Promise<number> {
  const cwd = copyProject(dir);
  const agentUrl = JSON.stringify(pathToFileURL(demoFile('agent.mjs')));
  writeFileSync(join(cwd, TUTORIAL_AGENT), `// The scripted agent that ships with phase-run.\nimport ${agentUrl};\n`);
  await createRepository(cwd);
  createScreen(process.stdout).block(tutorialIntro(cwd, `node ${TUTORIAL_AGENT}`));
  return 0;
}

function copyProject(dir: string | undefined): string {
  const folder = emptyFolder(dir);
  cpSync(demoFile('project'), folder, { recursive: true });
  return folder;
}

function demoFile(name: string): string {
  return packagePath('fixtures', 'demo', name);
}

/** One that holds an unfinished sprint stays, so that the run can be resumed. */
async function removeIdleWorkspaces(cwd: string): Promise<void> {
  await cleanWorkspaces(await locate({ cwd, phases: true }));
}

function emptyFolder(dir: string | undefined): string {
  const hint = 'Name a new or empty folder, or none to get a temporary one.';
  let folder = resolve(dir ?? tmpdir());
  try {
    if (dir === undefined) folder = mkdtempSync(join(folder, 'phase-run-demo-'));
    mkdirSync(folder, { recursive: true });
    if (!readdirSync(folder).length) return realpathSync(folder);
  } catch (cause) {
    const message = `The demo cannot use this folder: ${errorMessage(cause)}`;
    throw new UserError('usage', { file: folder, message, hint }, { cause });
  }
  throw new UserError('usage', { file: folder, message: 'This folder is not empty.', hint });
}
