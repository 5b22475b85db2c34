import * as z from 'zod';
import { oneLine } from '../../../system/text.ts';
import type { CallHooks } from '../../adapter.ts';
import { fields, text } from '../fields.ts';
import { edits, type Tool } from './permissions.ts';

const paths = z.array(z.object({ path: text })).catch([]);
const toolSchema = z.object({
  toolCallId: text,
  kind: text,
  title: text,
  status: text,
  rawInput: fields,
  locations: paths,
  content: paths,
});

/** Reads a call's `session/update` notifications into activity, written files and the agent's messages. */
export class Updates {
  lastMessage: string | undefined;
  /** Whether it has said anything since its last tool call. */
  answered = false;
  #message = '';
  #messageId: unknown;
  #tools = new Map<string | undefined, Tool>();
  #announced = new Set<Tool>();
  #hooks: CallHooks;

  constructor(hooks: CallHooks) {
    this.#hooks = hooks;
  }

  read(update: Record<string, unknown>): void {
    const type = update.sessionUpdate;
    if (type === 'agent_message_chunk') this.#say(update);
    else if (type === 'tool_call' || type === 'tool_call_update') this.tool(update);
  }

  /** Adds to what is known of a tool call. Each update holds only the fields that changed. */
  tool(update: unknown, { asks = false } = {}): Tool {
    const { toolCallId, kind, title, status, rawInput, locations, content } = toolSchema.parse(update);
    const tool = this.#tools.get(toolCallId) ?? this.#begin(toolCallId);
    // OpenCode asks to read outside the project as `other`, having named the tool before.
    if (kind && kind !== 'other') tool.kind = kind;
    tool.title = title ?? tool.title;
    tool.command = [rawInput.command].flat().filter(Boolean).join(' ') || tool.command;
    const named = [...locations, ...content].flatMap(({ path }) => path ?? []);
    tool.paths = [...new Set([...tool.paths, ...named])];

    // A shell call's path is only the folder that it runs in.
    const subject = tool.command ?? (tool.kind === 'execute' ? undefined : tool.paths[0]);
    // A pending call may not have its input yet.
    if ((asks || status !== 'pending' || subject) && !this.#announced.has(tool)) {
      this.#announced.add(tool);
      const line = `${tool.kind === 'other' ? '' : tool.kind} ${subject ?? tool.title}`.trim();
      this.#hooks.onTool?.(line);
      this.#hooks.onActivity('tool', oneLine(line, 1000));
    }
    if (status === 'completed' && edits(tool)) for (const path of tool.paths) this.#hooks.onWrite?.(path);
    return tool;
  }

  /** ACP does not mark the end of a message. A tool call, another message's id or the end of the turn shows it. */
  endMessage(): void {
    if (this.#message.trim()) {
      this.lastMessage = this.#message;
      this.#hooks.onActivity('text', this.#message);
    }
    this.#message = '';
  }

  #begin(id: string | undefined): Tool {
    this.endMessage();
    this.answered = false;
    const tool: Tool = { kind: 'other', title: '', paths: [] };
    this.#tools.set(id, tool);
    return tool;
  }

  #say({ content, messageId }: Record<string, unknown>): void {
    if (messageId !== this.#messageId) this.endMessage();
    this.#messageId = messageId;
    const chunk = text.parse(fields.parse(content).text) ?? '';
    this.#message += chunk;
    if (chunk.trim()) this.answered = true;
  }
}
