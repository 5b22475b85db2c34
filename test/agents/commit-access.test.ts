import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeAdapter } from '../../src/agents/adapters/claude.ts';
import { codexAdapter } from '../../src/agents/adapters/codex.ts';
import { geminiAdapter } from '../../src/agents/adapters/gemini.ts';
import { opencodeAdapter } from '../../src/agents/adapters/opencode.ts';
import { callAgent, put, tempDir } from './calls.ts';

/** The arguments, config and policy that an adapter starts its CLI with. A script stands in for the CLI. */
async function launch(adapter, cwd, call) {
  const record = join(tempDir(), 'record');
  const script = put(`${record}.sh`, 'out=$1; shift; printf "%s\\n" "$@" "$OPENCODE_CONFIG_CONTENT" > "$out"');
  const { dir } = await callAgent(adapter({ wrap: ['sh', script, record] }), cwd, call);
  const files = [record, join(dir, 'policy.toml')].filter((file) => existsSync(file));
  return files.map((file) => readFileSync(file, 'utf8')).join('\n');
}

test.each([
  ['claude', claudeAdapter],
  ['gemini', geminiAdapter],
  ['opencode', opencodeAdapter],
])('%s is denied git commit unless it is to commit, and the rest either way', async (_, adapter) => {
  expect(await launch(adapter, tempDir(), {})).toContain('git commit');
  const allowed = await launch(adapter, tempDir(), { mayCommit: true });
  expect(allowed).not.toMatch(/git commit|\|commit|\* commit|git add/);
  for (const name of ['push', 'reset', 'checkout', 'stash', 'clean']) expect(allowed).toContain(`git ${name}`);
});

test('codex may write to the git directory only when it is to commit', async () => {
  const root = tempDir();
  execFileSync('git', ['init', '-q', root]);
  const app = join(put(join(root, 'app', 'a.txt'), ''), '..');
  const opened = `--add-dir\n${join(root, '.git')}\n`;
  expect(await launch(codexAdapter, app, { mayCommit: true })).toContain(opened);
  expect(await launch(codexAdapter, app, {})).not.toContain(opened);
});
