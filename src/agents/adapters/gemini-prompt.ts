import { mkdirSync, mkdtempSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { onDisk } from '../../system/files.ts';
import type { AgentCall } from '../adapter.ts';

/** The CLI sends the model this text, and then the whole input as it came. */
const COMMAND = { prompt: 'The next line only names this command. Your instructions follow it.' };

const WRITING = {
  verb: "write Gemini CLI's prompt command",
  hint: 'Make .gemini/commands a folder that you can write in, or use another agent.',
};

/**
 * Gemini CLI reads each `@word` of a prompt as a file to attach, and rewrites the text around it. It has no switch or
 * escape for that, but leaves the text after a custom command alone. So the call gets a command of its own, in the
 * project, where a sandbox or a wrapper sees it too. Git ignores it.
 */
export async function withLiteralPrompt<T>({ cwd, prompt }: AgentCall, use: (input: string) => Promise<T>): Promise<T> {
  if (!/@|^\s*\//.test(prompt)) return use(prompt);
  const commands = join(cwd, '.gemini', 'commands');
  const folder = onDisk(commands, WRITING, () => {
    mkdirSync(commands, { recursive: true });
    return mkdtempSync(join(commands, 'phase-run-'));
  });
  try {
    writeFileSync(join(folder, '.gitignore'), '*\n');
    writeFileSync(join(folder, 'prompt.toml'), stringify(COMMAND));
    return await use(`/${basename(folder)}:prompt\n${prompt}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
    for (const parent of [commands, dirname(commands)]) removeIfEmpty(parent);
  }
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds the project's own files, or another call's command.
  }
}
