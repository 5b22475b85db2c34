import { execFileSync, spawnSync } from 'node:child_process';
import { findProgram, quote, until } from './scratch.ts';

const ENDED = /^\[ended with (\d+)\]$/m;
/** The highlighted option of an open question. */
const HIGHLIGHTED = /● ([^○\n]*)/g;

/** A command on a real terminal: a tmux server of its own, on a private socket. */
export class Terminal {
  #tmux: string;
  #socket: string;
  #env: Record<string, string>;

  constructor(command: string[], cwd: string, env: Record<string, string>, socket: string, columns = 160) {
    const tmux = findProgram('tmux');
    if (!tmux) throw new Error('The terminal tests need tmux: `apt-get install tmux` or `brew install tmux`.');
    this.#tmux = tmux;
    this.#socket = socket;
    this.#env = { ...env, SHELL: '/bin/sh' };
    // The trap keeps the shell alive through a Ctrl-C, and `cat` keeps the screen readable after the end.
    const line = `trap : INT; ${command.map(quote).join(' ')}; printf '\\n[ended with %s]\\n' $?; cat`;
    this.#send('-f', '/dev/null', 'new-session', '-d', '-c', cwd, '-x', String(columns), '-y', '60', line);
  }

  /** All that is on the screen or has scrolled off it. */
  screen() {
    return this.#send('capture-pane', '-p', '-J', '-S', '-').replace(/ +$/gm, '').trimEnd();
  }

  /** tmux key names, such as `Enter`, `Down` or `C-c`. */
  press(...keys: string[]) {
    this.#send('send-keys', ...keys);
  }

  resize(columns: number, rows = 60) {
    this.#send('resize-window', '-x', String(columns), '-y', String(rows));
  }

  waitFor(pattern: RegExp) {
    return this.#until(`${pattern}`, (screen) => pattern.test(screen) && screen);
  }

  /** Waits for a question and picks the option that matches. Returns the screen as it was while the question stood. */
  async choose(option: RegExp) {
    let screen = await this.#until('a question', (now) => highlighted(now) && now);
    const seen = new Set<string>();
    while (!option.test(highlighted(screen))) {
      const from = highlighted(screen);
      if (seen.has(from)) throw new Error(`No option matches ${option} in:\n${screen}`);
      seen.add(from);
      this.press('Down');
      screen = await this.#until('the next option', (now) => ![from, ''].includes(highlighted(now)) && now);
    }
    this.press('Enter');
    await this.#until('the answer to be taken', (now) => answered(now) > answered(screen));
    return screen;
  }

  async ended() {
    const output = await this.waitFor(ENDED);
    return { code: Number(ENDED.exec(output)?.[1]), output };
  }

  close() {
    spawnSync(this.#tmux, ['-S', this.#socket, 'kill-server'], { env: this.#env });
  }

  async #until<T>(what: string, probe: (screen: string) => T | false | '') {
    let screen = '';
    const explain = () => `waiting for ${what} on this screen:\n${screen}`;
    const look = () => {
      screen = this.screen();
      const value = probe(screen);
      if (!value && ENDED.test(screen)) throw new Error(`The command ended while ${explain()}`);
      return value;
    };
    return (await until(look, explain)) as T;
  }

  #send(...args: string[]) {
    return execFileSync(this.#tmux, ['-u', '-S', this.#socket, ...args], { env: this.#env, encoding: 'utf8' });
  }
}

function highlighted(screen: string) {
  const open = screen.lastIndexOf('◆');
  return open < 0 ? '' : ([...screen.slice(open).matchAll(HIGHLIGHTED)].at(-1)?.[1].trim() ?? '');
}

function answered(screen: string) {
  return screen.split('◇').length;
}
