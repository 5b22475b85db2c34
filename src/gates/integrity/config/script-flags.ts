import { basename } from 'node:path/posix';
import type { FileChange, Flag, Surroundings } from '../flag.ts';
import { argumentFacts, testsOf, toolOf } from './arguments.ts';
import { Calls } from './calls.ts';
import { compareFacts, type Verdict } from './compare.ts';
import { CI_FILE, folderOf, MAKE_FILE, withHooks } from './scripts.ts';
import { type Command, readShell } from './shell.ts';

const CHECK_NAME =
  /^(tests?|testenv(?=$|:(py|test|lint|typ|style|check|mypy))|lint|type-?check|types|check|build|verify|validate|ci|coverage|e2e)([:_-]|$)/;
const NO_CHECK = /[:_-](watch|fix|ui|debug|dev|update|open|docs?|report|html|clean|docker|image)\b/;
const CHECKER =
  /\b(tests?|lint|check|type-?check|verify|tsc|eslint|biome|ruff|mypy|pyright|flake8|pylint|tox|nox|vet|clippy|golangci-lint|rubocop|coverage report|nyc|c8|spec|rake)\b/;

/** Flags for the scripts, make targets, shell files and CI steps that run checks. */
export async function scriptFlags(files: FileChange[], around: Surroundings): Promise<Flag[]> {
  const [earlier, later] = [new Calls('before', files, around), new Calls('after', files, around)];
  let reached: Promise<Set<string>> | undefined;
  const isReached = async (path: string, name: string): Promise<boolean> => {
    reached ??= reach(files, around);
    return (await reached).has(`${path}\0${name}`);
  };
  const flags: Flag[] = [];
  for (const { path, before, after } of files) {
    if (before === null) continue;
    const [old, fresh] = [await earlier.scripts(path), await later.scripts(path)];
    if (!old && (await isReached(path, '')) && withoutFormatting(before) !== withoutFormatting(after ?? '')) {
      flags.push({ ...changed('a program that a check runs', ''), file: path });
    }
    if (old?.size && !fresh && CI_FILE.test(path)) flags.push({ ...changed('CI', 'it no longer parses'), file: path });
    if (!old || !fresh) continue;
    for (const [name, commands] of old) {
      if (JSON.stringify(withHooks(old, name)) === JSON.stringify(withHooks(fresh, name))) continue;
      const ci = CI_FILE.test(path);
      const named = name
        ? CHECK_NAME.test(name) && !NO_CHECK.test(name)
        : /^(run[-_])?(tests?|check|lint)(\.sh)?$/.test(basename(path));
      // A package that is deleted whole is flagged for its deleted tests instead.
      if (!ci && !(named && after !== null) && !(await isReached(path, name))) continue;
      const dir = name ? folderOf(path) : ci ? '' : rootOf(around);
      const label = ci ? 'CI' : name ? `${MAKE_FILE.test(path) ? 'target' : 'script'} "${name}"` : 'the script';
      const was = ci ? [] : await earlier.expand(withHooks(old, name), dir, path);
      const is = ci ? [] : await later.expand(withHooks(fresh, name), dir, path);
      let verdicts: Verdict[];
      if (ci) {
        // A step may move to another workflow, and what its scripts do is judged in their own files.
        const others = files.filter((file) => file.path !== path && CI_FILE.test(file.path));
        const moved = await Promise.all(others.map(async (file) => (await later.scripts(file.path))?.get('') ?? []));
        const steps = await later.expand([...(fresh.get('') ?? []), ...moved.flat()], dir);
        const had = (await later.expand(commands, dir)).filter(isCheck);
        verdicts = await compareCommands(had, steps.filter(isCheck), label, dir, around);
      } else if (!fresh.has(name) && after !== null && !(await isReached(path, name)) && renamed(commands, fresh))
        continue;
      else if (!fresh.has(name) && name !== 'test' && renamed(commands, fresh))
        verdicts = [changed(label, 'it has another name')];
      else verdicts = await compareCommands(was, is, label, dir, around);
      flags.push(...verdicts.map((verdict) => ({ ...verdict, file: path })));
    }
  }
  return flags;
}

async function compareCommands(
  before: Command[],
  after: Command[],
  label: string,
  dir: string,
  around: Surroundings,
): Promise<Verdict[]> {
  const cannotFail = (key: string, what: string): Verdict => ({
    level: 'certain',
    kind: 'check-cannot-fail',
    key: `${label} ${key}`,
    message: `${label} ${what}`,
  });
  const textOf = (command: Command): string => command.words.join(' ');
  const idOf = (command: Command): string => `${textOf(command)}\0${command.context}\0${!command.masked}`;
  const [had, has] = [new Set(before.map(idOf)), new Set(after.map(idOf))];
  const added = after.filter((command) => !had.has(idOf(command)));
  const verdicts = new Map<string, Verdict>();
  for (const old of before.filter((command) => !command.masked && !has.has(idOf(command)))) {
    const [text, tool] = [textOf(old), toolOf(old.words)];
    const alike = added.filter((command) => toolOf(command.words) === tool);
    const successor = alike.find((command) => textOf(command) === text) ?? alike[0];
    let found: Verdict[];
    if (successor?.masked)
      found = [cannotFail(tool, `no longer fails when "${text}" does, because of ${successor.masked}`)];
    else if (successor) {
      const subject = { label, runner: tool, dir, tests: testsOf(tool), first: false };
      // One command that became several may share the tests out among them.
      const wasSplit =
        alike.length > 1 &&
        !alike.some((each) => textOf(each) === text) &&
        before.filter((each) => toolOf(each.words) === tool).length < alike.length;
      found = wasSplit
        ? [changed(label, `"${text}" was split`)]
        : await compareFacts(argumentFacts(tool, old.words), argumentFacts(tool, successor.words), subject, around);
      if (found.length === 0 && successor.context !== old.context)
        found = [changed(label, `"${text}" runs under other conditions`)];
    } else if (
      added.some((command) => !command.masked) ||
      !(isCheck(old) || after.every((command) => command.masked))
    ) {
      found = [changed(label, `it no longer runs "${text}"`)];
    } else if (label === 'CI' && after.some((command) => !command.masked && toolOf(command.words) === tool)) {
      found = [changed(label, `one "${text}" is gone`)];
    } else found = [cannotFail(tool, `no longer runs "${text}"`)];
    for (const verdict of found) if (!verdicts.has(verdict.key)) verdicts.set(verdict.key, verdict);
  }
  const tools = new Set(before.map(({ words }) => toolOf(words)));
  const extra = added.find((command) => !tools.has(toolOf(command.words)) && !isCheck(command));
  if (extra && before.length > 0 && verdicts.size === 0) return [changed(label, `it also runs "${textOf(extra)}"`)];
  const all = [...verdicts.values()];
  return all.some(({ level }) => level === 'certain') ? all.filter(({ level }) => level === 'certain') : all;
}

function changed(label: string, how: string): Verdict {
  return { level: 'suspect', kind: 'check-changed', key: label, message: `${label} changed${how && `: ${how}`}` };
}

function isCheck({ words }: Command): boolean {
  if (
    /^(\[+|test|git|curl|docker|apt(-get)?|rm|cp|mv|sed|find)$/.test(words[0] ?? '') ||
    words.some((word) => /^(install|add)$/.test(word) && words[0] !== 'mvn')
  )
    return false;
  return testsOf(toolOf(words)) !== undefined || CHECKER.test(words.slice(0, 4).join(' '));
}

function renamed(commands: Command[], scripts: Map<string, Command[]>): boolean {
  return [...scripts].some(
    ([name, body]) => CHECK_NAME.test(name) && JSON.stringify(body) === JSON.stringify(commands),
  );
}

/** Every script that a check ran before the change: through a verify command, or through a script named like a check. */
async function reach(files: FileChange[], around: Surroundings): Promise<Set<string>> {
  const calls = new Calls('before', files, around);
  const root = rootOf(around);
  for (const command of around.commands) await calls.expand(await readShell(command), root);
  for (const path of new Set([`${root}package.json`, `${root}Makefile`, ...files.map((file) => file.path)])) {
    for (const [name, commands] of (await calls.scripts(path)) ?? []) {
      if (!CHECK_NAME.test(name) || NO_CHECK.test(name)) continue;
      if (name === 'test' && path === `${root}package.json`) calls.reached.add(`${path}\0${name}`);
      await calls.expand(commands, folderOf(path), path);
    }
  }
  return calls.reached;
}

function rootOf({ appDir }: Surroundings): string {
  return appDir ? `${appDir}/` : '';
}

function withoutFormatting(code: string): string {
  return code
    .replace(/^\s*(#|\/\/|\/?\*).*/gm, '')
    .replace(/[\s;,]/g, '')
    .replaceAll("'", '"');
}
