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
  const names = scripts.has('check') ? ['check'] : ['typecheck', 'lint', 'build'].filter((name) => scripts.has(name));
  const test = scripts.get('test');
  if (test && !NPM_PLACEHOLDER.test(test) && !names.some((name) => runsTest(name, scripts, new Set())))
    names.push('test');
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

/** In doubt this says no, since running the tests twice is the smaller harm. */
function runsTest(name: string, scripts: Scripts, seen: Set<string>): boolean {
  if (name === 'test') return true;
  if (seen.has(name)) return false;
  seen.add(name);
  const body = scripts.get(name) ?? '';
  // After `||`, `;` or a pipe, a failed test need not fail the script.
  if (/[|;]/.test(body)) return false;
  const steps = stepsOf(body);
  if (stepsOf(scripts.get('test') ?? '').every((step) => steps.includes(step))) return true;
  return steps.flatMap(scriptsCalled).some((called) => runsTest(called, scripts, seen));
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
