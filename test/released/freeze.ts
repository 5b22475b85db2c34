import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { outliving } from '../support/kill.ts';
import { writeFiles } from '../support/scratch.ts';
import { commandFacts, configFacts, type Facts, jsonFacts, SCENARIOS } from './interface.ts';
import { Project } from './project.ts';
import { RECIPES, type Recipe } from './recipes.ts';
import { save } from './stored-state.ts';

const MADE_AT = '2024-01-15T09:00:00Z';

/** Writes the states and the interface of a built release to test/released/<its version>/. */
export async function freeze(release: string) {
  const readJson = (name: string) => JSON.parse(readFileSync(join(release, name), 'utf8'));
  const dist = join(release, 'dist');
  const folder = join('test/released', readJson('package.json').version);
  const write = (name: string, data: unknown) => {
    const text = stringify(data, { lineWidth: 0, blockQuote: 'literal' });
    writeFiles(folder, { [name]: `# Made by test/released/freeze.mjs. Do not edit.\n${text}` });
    console.log(join(folder, name));
  };

  for (const [name, recipe] of Object.entries(RECIPES)) write(`${name}.yaml`, await makeState(release, recipe));
  const json: Record<string, Facts> = {};
  for (const [name, scenario] of Object.entries(SCENARIOS)) json[name] = await jsonFacts(dist, scenario);
  const config = configFacts(readJson('phase-run.schema.json'));
  write('interface.yaml', { version: 1, commands: await commandFacts(dist), config, json });
}

async function makeState(release: string, { files, setup, command, env, exitCode }: Recipe) {
  const project = new Project(join(release, 'dist'));
  Object.assign(project.env, {
    NODE_OPTIONS: `--require ${JSON.stringify(resolve('test/released/freeze-preload.cjs'))}`,
    CLOCK_OFFSET_MS: String(Date.parse(MADE_AT) - Date.now()),
    // Some reflog entries ignore the config, and would name this machine.
    GIT_COMMITTER_NAME: 'Test User',
    GIT_COMMITTER_EMAIL: 'test@example.invalid',
    GIT_AUTHOR_DATE: MADE_AT,
    GIT_COMMITTER_DATE: MADE_AT,
  });
  try {
    project.init(files);
    if (setup) await project.prepare(setup);
    const { code, output } = await project.sh(command, env);
    if (code !== exitCode) throw new Error(`\`${command}\` exited ${code}, not ${exitCode}:\n${output}`);
    const running = await outliving(({ environment }) => environment().includes(`HOME=${project.env.HOME}`));
    if (running.length > 0) throw new Error(`\`${command}\` left processes running: ${running.join(', ')}.`);
    return save(project, release);
  } finally {
    await project.close();
  }
}
