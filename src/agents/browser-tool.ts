import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import type { ToolServer } from './adapter.ts';

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

/** Playwright's MCP server, driving the user's `browser`. Whatever it saves goes to `dir`, which is made here. */
export function browserTool(options: { browser: string; dir: string }): ToolServer {
  const dir = resolve(options.dir);
  const config = join(dir, 'browser-tool.json');
  mkdirSync(dir, { recursive: true });
  writeFileSync(config, JSON.stringify({ browser: { browserName: 'chromium', launchOptions: { args: QUIET } } }));
  // The package does not export its cli.js.
  const cli = join(dirname(createRequire(import.meta.url).resolve('playwright-core/package.json')), 'cli.js');
  // A file that the agent names is saved in the server's own folder, and not every CLI can set that.
  const enterDir = `data:text/javascript,${encodeURIComponent(`process.chdir(${JSON.stringify(dir)})`)}`;
  return {
    name: 'browser',
    command: process.execPath,
    args: [
      ...['--import', enterDir, cli, 'mcp', '--ignore-roots'],
      ...['--config', config, '--output-dir', dir, '--file-paths', 'absolute'],
      ...['--headless', '--isolated', '--executable-path', options.browser],
      // Chromium does not start as root with its sandbox on.
      process.getuid?.() === 0 ? '--no-sandbox' : '--sandbox',
    ],
  };
}
