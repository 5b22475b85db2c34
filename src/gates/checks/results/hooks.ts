import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { packagePath } from '../../../system/package.ts';
import type { Env } from '../../../system/process/spec.ts';
import { shellJoin, shellQuote } from '../../../system/text.ts';

const PYTHON_LAUNCHERS = ['pytest', 'python', 'python3', 'uv', 'poetry', 'pipenv', 'pdm', 'coverage'];
const LISTS_PACKAGES = /\b(pip-(audit|licenses|sync)|pip3? (freeze|list)|pipdeptree)\b/;

/**
 * Fills `dir` with the hooks that make runners report into it, and returns the variables that load them.
 * `scripts` is the text of the command and of the scripts that it may call.
 */
export function installHooks(dir: string, checkEnv: Env, scripts: string, cwd: string): Env {
  const env = { ...process.env, ...checkEnv };
  const [preload, python, bin] = [join(dir, 'preload.cjs'), join(dir, 'python'), join(dir, 'bin')];
  const plugin = join(python, 'phase_run_results-1.dist-info');
  mkdirSync(plugin, { recursive: true });
  writeFileSync(preload, `require(${JSON.stringify(hookPath('node.cjs'))})(__dirname);\n`);
  // pytest finds an entry point by itself. A plugin named by a flag would crash it where PYTHONPATH is replaced.
  copyFileSync(hookPath('phase_run_results.py'), join(python, 'phase_run_results.py'));
  writeFileSync(join(plugin, 'METADATA'), 'Metadata-Version: 2.1\nName: phase-run-results\nVersion: 1\n');
  writeFileSync(join(plugin, 'entry_points.txt'), '[pytest11]\nphase_run_results = phase_run_results\n');

  const added: Env = {};
  const variables: Env = {};
  const append = (name: string, separator: string, value: string, launchers: string[]): void => {
    added[name] = separator + value;
    variables[name] = env[name] ? env[name] + added[name] : value;
    if (!new RegExp(`\\b${name} *[:?]?=`).test(scripts)) return;
    // The command sets this variable itself, so the hook is put back when the program starts.
    const restore = `case $${name} in *"$hook"*) ;; *) export ${name}="\${${name}:+$${name}${separator}}$hook" ;; esac`;
    for (const launcher of launchers) shim(launcher, `hook=${shellQuote(value)}\n${restore}`);
  };
  const shim = (program: string, lines: string): void => {
    if (!env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, program)))) return;
    mkdirSync(bin, { recursive: true });
    writeFileSync(join(bin, program), shimScript(bin, program, lines), { mode: 0o755 });
    added.PATH = bin + delimiter;
    variables.PATH = added.PATH + env.PATH;
  };

  // Under its permission model, Node refuses to start with a preload that it may not read.
  if (!/--(experimental-)?permission\b/.test(`${scripts} ${env.NODE_OPTIONS}`))
    append('NODE_OPTIONS', ' ', `--require "${preload.replace(/["\\]/g, '\\$&')}"`, ['node']);
  // Such a tool would count the plugin among the installed packages.
  if (!LISTS_PACKAGES.test(scripts)) append('PYTHONPATH', delimiter, python, PYTHON_LAUNCHERS);
  if (/\bgo test\b/.test(scripts) || ['go.mod', 'go.work'].some((name) => existsSync(join(cwd, name)))) {
    const hook = `${shellJoin([process.execPath, hookPath('go.cjs'), dir])} "$options" "$real" "$@"`;
    shim('go', `options=$NODE_OPTIONS\n[ "$1" = test ] && NODE_OPTIONS= exec ${hook}`);
  }
  writeFileSync(join(dir, 'added.json'), JSON.stringify(added));
  return variables;
}

function hookPath(name: string): string {
  return packagePath('runner-hooks', name);
}

/** A script that stands first on PATH, runs `lines`, and then becomes the real program. */
function shimScript(bin: string, program: string, lines: string): string {
  return `#!/bin/sh
bin=${shellQuote(bin + delimiter)}
real=$(PATH=\${PATH##*"$bin"}; command -v ${program})
${lines}
exec "$real" "$@"
`;
}
