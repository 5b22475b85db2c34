import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readIfExists } from '../../../system/files.ts';
import { unwrap } from '../../integrity/config/arguments.ts';
import { readScripts } from '../../integrity/config/scripts.ts';
import { type Command, readShell } from '../../integrity/config/shell.ts';

/** A command that does work of its own, or one whose scripts cannot be followed. */
export interface Step {
  /** Without variables and launchers. */
  words: string[];
  /** The calls that lead to it, as they are written, from the outermost to itself. */
  calls: Command[];
  /** Where it runs, if that is known. */
  dir: string | null;
}

/** The scripts that a command calls. */
interface Call {
  path: string;
  names: string[];
  args: string[];
  /** Where they run. */
  dir: string;
}

const MAX_DEPTH = 8;
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const VALUED_UV_FLAG = /^(-p|--(extra|group|with|python|project|directory|package|env-file))$/;

/** The steps of a shell line in the order that they run, through package scripts, make recipes and shell scripts. */
export async function stepsOf(command: string, cwd: string): Promise<Step[]> {
  return expand(await readShell(command), cwd, []);
}

async function expand(commands: Command[], cwd: string, outer: Command[]): Promise<Step[]> {
  const steps: Step[] = [];
  let dir: string | null = cwd;
  for (const command of commands) {
    const words = withoutLaunchers(command.words);
    const calls = [...outer, command];
    if (/^(cd|pushd|popd)$/.test(words[0] ?? '')) dir = afterCd(dir, words, command);
    const inner: Step[] | null = dir && calls.length <= MAX_DEPTH ? await follow(words, dir, calls) : null;
    steps.push(...(inner ?? [{ words, calls, dir }]));
  }
  return steps;
}

/** Null where the folder is not known. */
function afterCd(dir: string | null, [program, to]: string[], { inSubshell }: Command): string | null {
  return dir && program === 'cd' && to && !inSubshell && !/[$~`]|^-/.test(to) ? resolve(dir, to) : null;
}

function withoutLaunchers(words: string[]): string[] {
  // These run the program once in each package.
  if (/\b(npx|exec) (\S+ )*(-r|-ws|--recursive|--workspaces)\b/.test(words.join(' '))) return words;
  const isUv = words.includes('uv');
  const valued = (word = ''): boolean => isUv && VALUED_UV_FLAG.test(word);
  return unwrap(words.filter((word, at) => !valued(word) && !valued(words[at - 1]))).words;
}

async function follow(words: string[], dir: string, calls: Command[]): Promise<Step[] | null> {
  const [program = '', flag = '', text = ''] = words;
  if (/^(ba|z)?sh$/.test(program) && /^-\w*c$/.test(flag)) return expand(await readShell(text), dir, calls);
  const call = callOf(words, dir);
  const source = call && readIfExists(call.path)?.toString();
  const scripts = call && source ? await readScripts(call.path, source) : null;
  if (!call || !scripts) return null;
  const steps: Step[] = [];
  for (const name of call.names.length > 0 ? call.names : [...scripts.keys()].slice(0, 1)) {
    const own = scripts.get(name);
    // With no script of that name, pnpm and yarn run the program.
    if (!own) return /^(pnpm|yarn)$/.test(program) ? [{ words: [name, ...call.args], calls, dir }] : null;
    const body = own.map((each, at) =>
      at === own.length - 1 ? { ...each, words: [...each.words, ...call.args] } : each,
    );
    const hook = (prefix: string): Command[] =>
      (basename(call.path) === 'package.json' && scripts.get(prefix + name)) || [];
    for (const part of [hook('pre'), body, hook('post')]) steps.push(...(await expand(part, call.dir, calls)));
  }
  return steps;
}

/** Null for a call with any flag that could change what runs, such as `pnpm -r` or `make -k`. */
function callOf([program = '', ...all]: string[], dir: string): Call | null {
  const rest = all.filter((word) => !/^(-s|--silent|--if-present|--no-print-directory)$/.test(word));
  if (/^(npm|pnpm|yarn)$/.test(program) || (program === 'bun' && rest[0] === 'run')) {
    const [name = '-', ...args] = /^run(-script)?$/.test(rest[0] ?? '') ? rest.slice(1) : rest;
    if (name.startsWith('-') || (program === 'npm' && args[0]?.match(/^-(?!-$)/))) return null;
    return packageCall(dir, [name === 't' ? 'test' : name], args[0] === '--' ? args.slice(1) : args);
  }
  if (program === 'node' && rest[0] === '--run') return packageCall(dir, rest.slice(1, 2), rest.slice(3));
  const hasFlag = rest.some((word) => /^-|=/.test(word));
  if (/^(run-s|npm-run-all)$/.test(program)) return hasFlag ? null : packageCall(dir, rest, []);
  if (program === 'make') {
    const path = MAKEFILES.map((name) => join(dir, name)).find((each) => existsSync(each));
    // Its reader follows neither includes nor conditions, and keeps one recipe for each target.
    const hidden = /^(-?s?include|ifn?(eq|def)|MAKEFLAGS|\.DEFAULT_GOAL)\b|^[\w-]+ *::/m;
    return !path || hasFlag || hidden.test(String(readIfExists(path))) ? null : { path, names: rest, args: [], dir };
  }
  const [file = '', ...args] = /^(ba|z)?sh$/.test(program) ? rest : [program, ...rest];
  return file.includes('/') || /sh$/.test(file) ? { path: resolve(dir, file), names: [''], args, dir } : null;
}

function packageCall(dir: string, names: string[], args: string[]): Call | null {
  const path = join(dir, 'package.json');
  if (existsSync(path)) return { path, names, args, dir };
  return dirname(dir) === dir ? null : packageCall(dirname(dir), names, args);
}
