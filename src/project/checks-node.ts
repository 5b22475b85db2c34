import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../system/encoding.ts';
import { isInside } from '../system/files.ts';
import { ancestors } from './folders.ts';
import type { Project, ProjectCheck } from './project.ts';

const LOCKFILES = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['package-lock.json', 'npm'],
] as const;
const NPM_PLACEHOLDER = /^echo ["']?Error: no test specified["']? *&& *exit 1$/;
const TYPE_CHECKS = ['typecheck', 'type-check', 'types', 'tsc'];
const WATCHES = /\s(--watch|-w)\s*($|-|&)/;
const GENERATES = /\b(gen|generate|codegen|typegen|wrangler|openapi-typescript)\b|>/;
const REWRITES = /\s--(write|fix)(=true)?(["'\s]|$)|\b(prettier|gofmt)\b.*\s-w(\s|$)/;

type Scripts = Map<string, string>;

/** The checks among the scripts of the app's package.json. */
export function nodeChecks(project: Project): ProjectCheck[] {
  const file = join(project.appRoot, 'package.json');
  if (!existsSync(file)) return [];
  const manifest = readManifest(file);
  const manager = packageManager(project, manifest?.manager);
  // `bun test` is Bun's own runner, not the script.
  const run = (name: string): string =>
    name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`;
  // The command fails on a broken manifest too, so breaking the manifest does not bypass the checks.
  if (!manifest) return [{ command: run('test'), why: 'package.json, which cannot be read' }];

  const { scripts } = manifest;
  const typeCheck = TYPE_CHECKS.find((name) => isTypeCheck(name, scripts.get(name))) ?? [];
  let names = scripts.has('check')
    ? ['check']
    : [typeCheck, 'lint', 'build'].flat().filter((name) => scripts.has(name));
  const test = scripts.get('test');
  if (test && !NPM_PLACEHOLDER.test(test) && !names.some((name) => runs(name, 'test', scripts))) {
    // Whether other package managers run `pretest` and `posttest` depends on their version.
    const callers = manager === 'npm' ? withHooks('test') : ['test'];
    names = [...names.filter((name) => !callers.some((caller) => runs(caller, name, scripts))), 'test'];
  }
  return names.map((name) => ({ command: run(name), why: `package.json script "${name}"` }));
}

export function readManifest(file: string): { scripts: Scripts; manager?: string } | null {
  try {
    const manifest = JSON.parse(readText(file));
    const scripts = manifest.scripts ?? {};
    if ([manifest, scripts].some((value) => typeof value !== 'object' || Array.isArray(value))) return null;
    const bodies = Object.entries(scripts).flatMap(([name, body]): [string, string][] =>
      typeof body === 'string' && body.trim() ? [[name, body.trim()]] : [],
    );
    return { scripts: new Map(bodies), manager: /^(npm|pnpm|yarn|bun)@/.exec(manifest.packageManager)?.[1] };
  } catch {
    return null;
  }
}

/** A package in a monorepo shares the lockfile above it. */
export function packageManager({ appRoot, repoRoot, workspaceRoot }: Project, declared?: string): string {
  for (const folder of ancestors(appRoot)) {
    if (folder !== appRoot && !isInside(repoRoot ?? workspaceRoot, folder)) break;
    const managers = LOCKFILES.filter(([name]) => existsSync(join(folder, name))).map(([, manager]) => manager);
    if (managers[0]) return managers.find((manager) => manager === declared) ?? managers[0];
  }
  return declared ?? 'npm';
}

/** A sentence for each step of these check commands, or of the scripts that they call, that rewrites files. */
export function rewritingSteps({ appRoot }: Project, commands: string[]): string[] {
  const scripts: Scripts = readManifest(join(appRoot, 'package.json'))?.scripts ?? new Map();
  const seen = new Set<string>();
  const visit = (label: string, body: string): string[] =>
    body.split(/[&|;]+/).flatMap((part) => {
      const step = part.trim();
      if (REWRITES.test(step)) return `${label} rewrites files (${step})`;
      return scriptsCalled(step)
        .flatMap(withHooks)
        .flatMap((name) => {
          if (seen.has(name)) return [];
          seen.add(name);
          return visit(`the script "${name}"`, scripts.get(name) ?? '');
        });
    });
  return commands.flatMap((command) => visit('the check', command));
}

function withHooks(name: string): string[] {
  return [`pre${name}`, name, `post${name}`];
}

/** A script that watches never ends, and one named `types` may generate them instead. */
function isTypeCheck(name: string, body: string | undefined): boolean {
  if (!body || name === 'typecheck') return Boolean(body);
  return !WATCHES.test(body) && (/tsc\b/.test(body) || !GENERATES.test(body));
}

/** Whether the script `name` does all that `target` does. In doubt this says no, since running it twice is the smaller harm. */
function runs(name: string, target: string, scripts: Scripts, seen = new Set<string>()): boolean {
  if (name === target) return true;
  if (seen.has(name)) return false;
  seen.add(name);
  const body = scripts.get(name) ?? '';
  // After `||`, `;` or a pipe, a failed step need not fail the script.
  if (/[|;]/.test(body)) return false;
  const steps = stepsOf(body);
  if (stepsOf(scripts.get(target) ?? '').every((step) => steps.includes(step))) return true;
  return steps.flatMap(scriptsCalled).some((called) => runs(called, target, scripts, seen));
}

function stepsOf(body: string): string[] {
  return body.split('&&').map((step) => step.trim());
}

function scriptsCalled(step: string): string[] {
  const words = step.split(/\s+/).map((word) => word.replace(/^["']|["']$/g, ''));
  while (/^\w+=/.test(words[0] ?? '')) words.shift();
  const [tool = '', ...rest] = words.filter((word) => !['-s', '--silent', '--if-present'].includes(word));
  if (['run-s', 'run-p', 'npm-run-all'].includes(tool)) return rest;
  if (tool === 'concurrently') return rest.flatMap((word) => /^(?:npm|pnpm|yarn|bun):(.+)/.exec(word)?.[1] ?? []);
  const call = /^(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|npm|pnpm|yarn|node --run) (\S+)$/.exec(
    [tool, ...rest].join(' '),
  );
  return call?.[1] ? [call[1] === 't' ? 'test' : call[1]] : [];
}
