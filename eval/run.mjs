// `npm run eval -- --agent NAME`: how well an agent reviews. See docs/reference/eval.md.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import { readCases } from './cases.mjs';
import { caseText, costText, scoreText } from './report.mjs';
import { repositoryOf, review } from './review.mjs';

const BUILT_CLI = fileURLToPath(new URL('../dist/phase-run.js', import.meta.url));

const program = new Command('npm run eval --')
  .description('Has an agent review small changes, and prints the defects it caught, its false alarms and its cost.')
  .argument('[cases...]', 'names of files in eval/cases, without .yaml (default: all)')
  .addOption(new Option('--agent <name>', 'the agent that reviews').conflicts('agentCommand'))
  .option('--model <model>', 'its model')
  .option('--agent-command <cmd>', 'any shell command as the agent; give paths in full')
  .option('--cli <file>', 'the build of phase-run to use', BUILT_CLI)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const { agent, model, agentCommand, cli } = program.opts();

// With neither flag, phase-run would take an agent from PATH and spend the user's money on it.
if (!agent?.trim() && !agentCommand?.trim())
  program.error('Name the reviewer with --agent NAME or --agent-command CMD.');
const agentFlags = [
  agent ? `--agent=${agent}` : `--agent-command=${agentCommand}`,
  ...(model ? [`--model=${model}`] : []),
];

const all = readCases();
const names = all.map(({ name }) => name);
const unknown = program.args.find((name) => !names.includes(name));
if (unknown !== undefined) program.error(`There is no case "${unknown}". The cases are: ${names.join(', ')}.`);
const cases = all.filter(({ name }) => program.args.length === 0 || program.args.includes(name));

console.log(`Reviewer: ${agent ?? agentCommand}${model ? `, ${model}` : ''}. The cases are model-labelled.\n`);
const results = [];
const usages = [];
for (const testCase of cases) {
  const repository = await repositoryOf(testCase);
  const { usage, problem, ...answer } = await review(resolve(cli), repository, agentFlags);
  if (usage) usages.push(usage);
  if (problem !== undefined) {
    console.error(
      `${problem}\n\n${testCase.name} could not be judged, so there is no score. It is kept in ${repository}`,
    );
    process.exitCode = 1;
    break;
  }
  rmSync(repository, { recursive: true, force: true });
  results.push({ ...testCase, ...answer });
  console.log(caseText(results.at(-1)));
}
if (results.length === cases.length) console.log(`\n${scoreText(results)}`);
if (usages.length > 0) console.log(costText(usages));
