import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { decodeText, readText } from '../../system/encoding.ts';
import { UserError } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import { isRecord, parseJsonc } from '../../system/json.ts';
import type { ToolServer } from '../adapter.ts';

const SETTINGS = 'settings.json';
/** What else the CLI reads from a home folder. */
const BESIDE = ['.env', '.agents'];

export function geminiHome(): string {
  return resolve(process.env.GEMINI_CLI_HOME || homedir());
}

/** Whether the user has told the CLI to trust this folder. Of the rules that cover it, the longest path decides. */
export function isTrusted(folder: string): boolean {
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(), '.gemini', 'trustedFolders.json');
  const rules = parseJsonc(readText(file));
  const [rule] = Object.entries(isRecord(rules) ? rules : {})
    .filter(([path, level]) => isInside(level === 'TRUST_PARENT' ? dirname(path) : path, folder))
    .sort(([a], [b]) => b.length - a.length);
  return rule?.[1] === 'TRUST_FOLDER' || rule?.[1] === 'TRUST_PARENT';
}

/**
 * Gemini CLI has no flag for an MCP server, and takes a further settings file only from root. So a call with tools gets
 * a private home: the user's settings with the tools added, and links to everything else of theirs.
 */
export async function withToolSettings<T>(
  tools: ToolServer[],
  use: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  if (tools.length === 0) return use({});
  const theirs = join(geminiHome(), '.gemini');
  const settings = withTools(readSettings(join(theirs, SETTINGS)), tools);
  // Conversations are kept here, and must outlive the call.
  mkdirSync(join(theirs, 'tmp'), { recursive: true });
  const home = mkdtempSync(join(tmpdir(), 'phase-run-'));
  try {
    mkdirSync(join(home, '.gemini'));
    // A link to another process's lock would never be released.
    const kept = readdirSync(theirs).filter((name) => name !== SETTINGS && !name.endsWith('.lock'));
    for (const path of [...BESIDE, ...kept.map((name) => join('.gemini', name))]) {
      const target = join(geminiHome(), path);
      if (existsSync(target)) symlinkSync(target, join(home, path));
    }
    writeFileSync(join(home, '.gemini', SETTINGS), JSON.stringify(settings));
    return await use({ GEMINI_CLI_HOME: home });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function readSettings(file: string): Record<string, unknown> {
  const settings = existsSync(file) ? parseJsonc(decodeText(readFileSync(file))) : {};
  if (isRecord(settings)) return settings;
  throw new UserError('agent', { message: `${file} is not a JSON object.`, hint: 'Fix or remove it.' });
}

function withTools(settings: Record<string, unknown>, tools: ToolServer[]): Record<string, unknown> {
  const { mcp, mcpServers } = settings;
  const ours = tools.map(({ name, command, args }) => [name, { command, args, trust: true }]);
  const names = tools.map(({ name }) => name);
  return {
    ...settings,
    mcpServers: { ...(isRecord(mcpServers) ? mcpServers : {}), ...Object.fromEntries(ours) },
    ...(isRecord(mcp) && Array.isArray(mcp.allowed) && mcp.allowed.length > 0
      ? { mcp: { ...mcp, allowed: [...mcp.allowed, ...names] } }
      : {}),
  };
}
