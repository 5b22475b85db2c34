import { join } from 'node:path';
import { readText } from '../system/encoding.ts';
import { relativePath } from '../system/files.ts';
import { labelledCommand } from './checks-labelled.ts';
import { nodeChecks } from './checks-node.ts';
import { pythonChecks } from './checks-python.ts';
import { CONFIG_FILE } from './config.ts';
import { namesIn } from './folders.ts';
import type { Project, ProjectCheck } from './project.ts';

/** The project's check commands, in order, from the first source that has any. `flag` is the value of `--check`. */
export function projectChecks(project: Project, flag?: string): ProjectCheck[] {
  if (flag?.trim()) return [{ command: flag, why: '--check' }];
  const file = project.userKeys?.includes('check') ? 'your own config' : CONFIG_FILE;
  if (project.config.check) return [{ command: project.config.check, why: `"check" in ${file}` }];
  for (const file of project.conventionFiles) {
    const found = labelledCommand(readText(file));
    if (!found) continue;
    const why = `labelled "${found.label}" in ${relativePath(project.workspaceRoot, file)}:${found.line}`;
    return [{ command: fromAppRoot(found.command, project), why }];
  }
  const detected = [...nodeChecks(project), ...stackChecks(project.appRoot)];
  // A Makefile beside a manifest usually wraps the same commands.
  return detected.length > 0 ? detected : makeChecks(project.appRoot);
}

/** A workspace's notes say `cd app && …`, but a check already runs there. */
function fromAppRoot(command: string, { workspaceRoot, appRoot }: Project): string {
  const [, folder, rest] = /^cd (?:\.\/)?(\S+?)\/? *&& *(.+)$/.exec(command) ?? [];
  return rest && folder === relativePath(workspaceRoot, appRoot) ? rest : command;
}

/** The test commands of the Python, Rust and Go projects in a folder. */
function stackChecks(appRoot: string): ProjectCheck[] {
  const names = namesIn(appRoot);
  const checks = pythonChecks(appRoot);
  if (names.includes('Cargo.toml'))
    checks.push({ command: 'cargo test --workspace --no-fail-fast', why: 'Cargo.toml' });
  if (names.includes('go.mod')) checks.push({ command: 'go test ./...', why: 'go.mod' });
  return checks;
}

/** A Makefile's `check` and `test` targets. If one runs the other, only that one. */
function makeChecks(appRoot: string): ProjectCheck[] {
  const names = namesIn(appRoot);
  const file = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => names.includes(name));
  if (!file) return [];
  const needs = new Map<string, string[]>();
  for (const [, targets = '', rest = ''] of readText(join(appRoot, file)).matchAll(
    /^(\w[^:=#\n]*)::?(?![:=])([^#;\n]*)/gm,
  )) {
    if (rest.includes('=')) continue;
    for (const target of targets.trim().split(/\s+/)) needs.set(target, rest.trim().split(/\s+/));
  }
  const wanted = ['check', 'test'].filter((target) => needs.has(target));
  const covering = wanted.find((target) => wanted.some((other) => needs.get(target)?.includes(other)));
  return (covering ? [covering] : wanted).map((target) => ({
    command: `make ${target}`,
    why: `${file} target "${target}"`,
  }));
}
