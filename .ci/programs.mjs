// The system programs that the tests run, and how to install them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { findProgram } from './install.mjs';

/** The other names under which src/gates/browser/find.ts accepts a browser. */
const BROWSERS = [
  ...['chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', '/opt/google/chrome/chrome'],
  ...['', homedir()].flatMap((home) => ['Google Chrome', 'Chromium'].map((app) => `${home}/Applications/${app}.app`)),
];

const PROGRAMS = [
  { name: 'git', apt: 'git', brew: 'git', from: 'https://git-scm.com/downloads' },
  { name: 'ps', apt: 'procps', brew: 'procps', from: 'https://gitlab.com/procps-ng/procps' },
  { name: 'tmux', apt: 'tmux', brew: 'tmux', from: 'https://github.com/tmux/tmux/wiki/Installing' },
  { name: 'gh', apt: 'gh', brew: 'gh', from: 'https://cli.github.com' },
  { name: 'make', apt: 'make', brew: 'make', from: 'https://www.gnu.org/software/make' },
  { name: 'pytest', apt: 'python3-pytest', brew: 'pytest', from: 'pipx install pytest' },
  { name: 'go', apt: 'golang-go', brew: 'go', from: 'https://go.dev/doc/install' },
  { name: 'cargo', apt: 'cargo', brew: 'rust', from: 'https://rustup.rs' },
  { name: 'chromium', or: BROWSERS, apt: 'chromium', brew: 'google-chrome', from: 'https://www.google.com/chrome' },
];

/** Installs the missing programs with apt-get or Homebrew. If any is still missing, it says how to get each. */
export async function installPrograms() {
  const wanted = missingPrograms();
  if (wanted.length === 0) return;
  for (const command of installCommands(wanted)) {
    console.error(`Installing ${wanted.map(({ name }) => name).join(', ')}: ${command.join(' ')}`);
    // A failure shows in its own output, and in what is missing afterwards. sudo may ask for a password.
    await once(spawn(command[0], command.slice(1), { stdio: 'inherit' }), 'close');
  }
  const lines = missingPrograms().map(
    ({ name, apt, brew, from }) => `  ${name}: apt-get install ${apt}, brew install ${brew}, or ${from}`,
  );
  if (lines.length > 0)
    throw new Error(['The tests need these programs. Install them and run again:', ...lines].join('\n'));
}

function missingPrograms() {
  return PROGRAMS.filter(({ name, or = [] }) => ![name, ...or].some(findProgram));
}

function installCommands(programs) {
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo'];
  if (['apt-get', ...asRoot].every(findProgram)) {
    const aptGet = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
    // A machine that has just started may be installing its own updates.
    const flags = ['-y', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300'];
    return [
      [...aptGet, 'update'],
      [...aptGet, 'install', ...flags, ...programs.map(({ apt }) => apt)],
    ];
  }
  return findProgram('brew') ? [['brew', 'install', ...programs.map(({ brew }) => brew)]] : [];
}
