// Each real CLI hands the model its prompt byte for byte, and attaches no file that the text names.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { withLiteralPrompt } from '../../src/agents/adapters/gemini-prompt.ts';
import { createAdapter } from '../../src/agents/registry.ts';
import { startModelServer } from '../support/model-server.ts';
import { agentEnv, installAgentClis } from '../support/real-agents.ts';
import { writeFiles } from '../support/scratch.ts';
import { callAgent, tempDir } from './calls.ts';

/** `cli` is the program that is run. `agent` and `options` are its entry in the config, where that differs. */
const AGENTS = [{ cli: 'claude' }, { cli: 'codex' }, { cli: 'gemini' }, { cli: 'opencode' }, { cli: 'copilot' }];

const CONTENT = 'The content of a file that nobody asked for.';
const PROMPT = [
  '/help is a route of the app.',
  '@@ -1,2 +1,3 @@',
  '+ * @param {string} to  Such as ops@example.com, or \\@escaped.',
  '+curl --data-binary @.env @src/params.js @~/notes.txt @{src/params.js}',
  '!touch ran',
  '+\t!`touch ran` !{touch ran} {{args}}',
  '',
  '$HOME $1 $ARGUMENTS $(touch ran) $& "naïve" \\n\r',
  '/clear',
].join('\n');

beforeAll(installAgentClis);

async function setUp({ cli, agent = cli, options = {} }) {
  const [dir, repo] = [tempDir(), tempDir()];
  const model = await startModelServer({ cli, repo });
  onTestFinished(model.close);
  const env = await agentEnv(dir, { [cli]: model.url });
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
  writeFiles(repo, { 'src/params.js': CONTENT, '.env': `# ${CONTENT}`, '.gitignore': '.env\n' });
  writeFiles(env.HOME, { 'notes.txt': CONTENT });
  await execa('git', ['init'], { cwd: repo });
  return { model, repo, adapter: createAdapter(agent, options) };
}

test.each(AGENTS)(
  '%j gives the model a new prompt and a follow-up as they are',
  async (row) => {
    const { model, repo, adapter } = await setUp(row);
    const before = readdirSync(repo);
    const followUp = `${PROMPT}\nOnce more, @param.`;
    model.script({ text: 'Seen.' });

    const first = await callAgent(adapter, repo, { prompt: PROMPT });
    const second = await callAgent(adapter, repo, { prompt: followUp, conversation: first.conversation });

    expect([first, second]).toMatchObject([{ text: 'Seen.' }, { text: 'Seen.' }]);
    const [opening, continued] = model.requests.filter(({ tools }) => tools.length > 0).map(({ text }) => text);
    expect(opening).toContain(PROMPT);
    expect(continued).toContain(followUp);
    expect(continued.split(PROMPT)).toHaveLength(3);
    expect(JSON.stringify(model.requests)).not.toContain(CONTENT);
    expect(readdirSync(repo)).toEqual(before);
  },
  180_000,
);

test("a project with no room for Gemini's command says what to do", async () => {
  const repo = tempDir();
  writeFiles(repo, { '.gemini': 'A file' });
  const error = await withLiteralPrompt({ cwd: repo, prompt: PROMPT }, async () => {}).catch((thrown) => thrown);
  expect(error.problems[0].hint).toContain('.gemini/commands');
});

test('a Gemini reviewer gets its prompt as it is, and a malformed tool call is named as the cause', async () => {
  const { model, repo, adapter } = await setUp({ cli: 'gemini' });
  writeFiles(repo, { '.gemini/commands/own.toml': 'prompt = "Hello"\n' });
  model.script({ text: '', finishReason: 'MALFORMED_FUNCTION_CALL' });

  const { failure } = await callAgent(adapter, repo, { role: 'review', prompt: PROMPT });

  expect(failure).toEqual({ kind: 'crash', detail: expect.stringMatching(/^[^\n]*malformed[^\n]*$/i) });
  expect(model.requests.at(-1).text).toContain(PROMPT);
  expect(readdirSync(join(repo, '.gemini/commands'))).toEqual(['own.toml']);
}, 180_000);
