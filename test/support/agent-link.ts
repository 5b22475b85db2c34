// The test's end of agent-stub.bash.
import type { Socket } from 'node:net';

export class AgentLink {
  #socket: Socket;
  #messages: AsyncGenerator<string>;

  /** `end` closes each of the stub's messages. */
  constructor(socket: Socket, end: string) {
    this.#socket = socket.setNoDelay().setEncoding('utf8');
    this.#messages = messages(socket, `${end}\n`);
  }

  /** The call, or null if the agent was killed first. */
  async hello() {
    const message = await this.#receive();
    if (message === null) return null;
    const [pid, cwd, request, ...rest] = message.split('\0');
    const variables = rest.slice(0, rest.indexOf(''));
    return {
      pid: Number(pid),
      cwd,
      env: Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s, 2))),
      prompt: rest.slice(variables.length + 1).join('\0'),
      request: JSON.parse(request),
    };
  }

  /** Runs a shell line as the agent's child. Gives its exit code, or null if the agent was killed. */
  async sh(line: string) {
    this.#socket.write(`sh ${escaped(line)}\n`);
    const status = await this.#receive();
    return status === null ? null : Number(status);
  }

  finish(stdout: string, stderr: string, exit: number) {
    this.#socket.write(`err ${escaped(stderr)}\nout ${escaped(stdout)}\nexit ${exit}\n`);
  }

  async #receive() {
    return (await this.#messages.next().catch(() => undefined))?.value ?? null;
  }
}

async function* messages(socket: Socket, end: string) {
  let pending = '';
  for await (const text of socket) {
    const parts = (pending + text).split(end);
    pending = parts.pop() as string;
    yield* parts;
  }
}

/** Plain ASCII, so that the shell's locale has no say. */
function escaped(text: string) {
  const octal = (byte: string) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return Buffer.from(text)
    .toString('latin1')
    .replace(/[^ -~]|\\/g, octal);
}
