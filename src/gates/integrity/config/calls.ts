import { join } from 'node:path/posix';
import type { FileChange, Surroundings } from '../flag.ts';
import { unwrap } from './arguments.ts';
import { folderOf, MAKE_FILE, readScripts, type Scripts } from './scripts.ts';
import { type Command, isIdle, readShell } from './shell.ts';

/** The scripts of one side of a diff, and where their calls to each other lead. */
export class Calls {
  /** Every script that `expand` has been through, as `path`, a NUL and its name. */
  readonly reached = new Set<string>();
  private readonly texts: Map<string, string | null>;
  private readonly parsed = new Map<string, Promise<Scripts | null>>();
  private readonly side: 'before' | 'after';
  private readonly around: Surroundings;

  constructor(side: 'before' | 'after', files: FileChange[], around: Surroundings) {
    this.side = side;
    this.around = around;
    this.texts = new Map(files.map((file) => [file.path, file[side]]));
  }

  scripts(path: string): Promise<Scripts | null> {
    const scripts = this.parsed.get(path) ?? this.load(path);
    this.parsed.set(path, scripts);
    return scripts;
  }

  /** The commands that do the work, with each call to another script replaced by what that script runs. */
  async expand(commands: Command[], dir: string, from = '', stack: string[] = []): Promise<Command[]> {
    const found: Command[] = [];
    let setting = '';
    for (const command of commands) {
      const { words, variables } = unwrap(command.words);
      const context =
        setting + command.context + variables.filter((each) => !/^(CI|FORCE_COLOR|NO_COLOR)=/.test(each)).join(' ');
      if (words[0] === 'cd' && /^[\w/]/.test(words[1] ?? '')) setting += words[1];
      if (words[0] === 'export' && /^\w*(OPTS|OPTIONS|FLAGS|SKIP|PATH)\w*=/.test(words[1] ?? '')) setting += words[1];
      if (words[0] === 'cd' && words[1] && !/[$~]/.test(words[1])) dir = folderOf(join(dir, words[1], 'x'));
      if (words.length === 0 || isIdle({ ...command, words })) continue;
      const inner = await this.called(words, dir, from, stack);
      if (!inner) found.push({ ...command, words, context });
      for (const each of inner ?? [])
        found.push({ ...each, masked: command.masked ?? each.masked, context: context + each.context });
    }
    return found;
  }

  private async called(words: string[], dir: string, from: string, stack: string[]): Promise<Command[] | null> {
    if (/^(ba|z)?sh$/.test(words[0] ?? '') && /^-\w*c$/.test(words[1] ?? '')) {
      return this.expand(await readShell(words[2] ?? '', { errexit: words[1]?.includes('e') }), dir, from, stack);
    }
    const { path, names, args } = target(words, dir, from);
    if (path.startsWith('..') || names.length === 0 || stack.length > 8) return null;
    const scripts = await this.scripts(path);
    const found: Command[] = [];
    for (const name of names) {
      const id = `${path}\0${name}`;
      this.reached.add(id);
      const own = scripts?.get(name);
      if (!own || stack.includes(id)) return null;
      const body = own.map((each, at) => (at === own.length - 1 ? { ...each, words: [...each.words, ...args] } : each));
      const [pre = [], post = []] = ['pre', 'post'].map((hook) => (name && scripts?.get(hook + name)) || []);
      found.push(...(await this.expand([...pre, ...body, ...post], name ? folderOf(path) : dir, path, [...stack, id])));
    }
    const ignores = words[0] === 'make' && words.some((word) => /^(-[in]|--(ignore-errors|dry-run))$/.test(word));
    return ignores ? found.map((each) => ({ ...each, masked: `"${words.join(' ')}"` })) : found;
  }

  private async load(path: string): Promise<Scripts | null> {
    const text = this.texts.has(path) ? this.texts.get(path) : (await this.around.read(this.side, [path]))[0];
    return typeof text === 'string' ? readScripts(path, text) : new Map();
  }
}

function target(words: string[], dir: string, from: string): { path: string; names: string[]; args: string[] } {
  const [program = '', ...rest] = words;
  const plain = rest.filter((word) => !/^-|=/.test(word));
  const manifest = `${dir}package.json`;
  if (
    /^(npm|pnpm|yarn|bun)$/.test(program) &&
    !rest.some((word) => /^(-[rwC]|--(workspaces?|filter|prefix))\b/.test(word))
  ) {
    const name = plain.find((word) => !/^run(-script)?$/.test(word)) ?? '';
    const args = rest.slice(rest.indexOf(program === 'npm' ? '--' : name) + 1 || rest.length);
    const builtIn = /^(ci|install|i|)$/.test(name) && !/^run/.test(plain[0] ?? '');
    return { path: manifest, names: builtIn ? [] : [name === 't' ? 'test' : name], args };
  }
  if (/^(run-[sp]|npm-run-all)$/.test(program)) return { path: manifest, names: plain, args: [] };
  if (/^(make|just)$/.test(program) && !rest.includes('-C')) {
    const file = program === 'just' ? 'justfile' : 'Makefile';
    return { path: MAKE_FILE.test(from) ? from : dir + file, names: plain, args: [] };
  }
  const file = /^((ba|z)?sh|source|\.|node|tsx|python3?|ruby)$/.test(program) ? (plain[0] ?? '') : program;
  const isPath = /^[\w.][\w./-]*$/.test(file) && /[./]/.test(file) && !rest.includes('--test');
  return { path: join(dir, file), names: isPath ? [''] : [], args: [] };
}
