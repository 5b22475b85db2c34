// A scripted model on loopback, for the real agent CLIs to talk to.
import { createServer } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { APIS } from './model-server/apis.ts';
import { ERRORS } from './model-server/errors.ts';
import { toolCall, toolNames } from './model-server/tools.ts';

/** What every reply reports. */
export const REPLY_USAGE = { inputTokens: 1000, cachedTokens: 200, outputTokens: 50 };

/** One reply. `text` may go with a tool call. */
export interface Step {
  text?: string;
  /** A file to write, relative to `repo`. */
  write?: string;
  content?: string;
  shell?: string;
  /** A tool by the CLI's own name for it. */
  tool?: string;
  args?: Record<string, unknown>;
  error?: keyof typeof ERRORS.anthropic | keyof typeof ERRORS.openai;
  hang?: boolean;
  /** Break the connection in mid-stream. */
  cut?: boolean;
  /** Why the reply ended, in its API's own word, such as `max_tokens` or `content_filter`. */
  finishReason?: string;
}

export interface Route {
  /** Looked for in everything that the request says. The first route that matches answers. */
  when: string | RegExp;
  /** One for each request that offers tools. The last one repeats. */
  steps: Step[];
}

export async function startModelServer({
  cli,
  repo,
}: {
  cli: 'claude' | 'codex' | 'gemini' | 'opencode' | 'copilot';
  repo: string;
}) {
  let routes = [];
  let count = 0;
  const requests = [];

  function nextStep(text) {
    const route = routes.find(({ when }) => (typeof when === 'string' ? text.includes(when) : when.test(text)));
    return route?.steps[Math.min(route.at++, route.steps.length - 1)] ?? { text: 'No script matches this request.' };
  }

  const server = createServer(async (request, response) => {
    const body = await readBody(request);
    const json = (status, value, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const { url, headers } = request;
    if (/count_?tokens/i.test(url)) return json(200, { input_tokens: 1200, totalTokens: 1200 });
    const api = APIS.find(({ path }) => path.test(url));
    if (!api || request.method !== 'POST') return json(404, { error: { message: 'not scripted' } });

    const tools = toolNames(body);
    const text = strings(body.messages ?? body.input ?? body.contents).join('\n');
    const step = tools.length > 0 ? nextStep(text) : sideReply(body);
    requests.push({ url, headers, body, model: body.model, tools, text, step });
    if (step.hang) return;
    const reply = {
      id: `${Date.now().toString(36)}${++count}`,
      url,
      body,
      text: step.text,
      call: toolCall(step, cli, repo, tools),
      json,
      cut: step.cut,
      finishReason: step.finishReason,
      send(event, named = true) {
        if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
        response.write(
          `${named ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
        );
      },
    };
    if (!step.error) api.answer(reply);
    else if (api.streamsOverflow && step.error === 'overflow') {
      reply.send({
        type: 'response.failed',
        response: { id: reply.id, status: 'failed', ...ERRORS.openai.overflow()[1] },
      });
    } else json(...ERRORS[api.vendor][step.error]());
    if (step.cut) setTimeout(() => response.destroy(), 50);
    else if (!response.writableEnded) response.end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

  function route(...list: Route[]) {
    routes = list.map((entry) => ({ ...entry, at: 0 }));
    requests.length = 0;
  }

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Since the last script was set. `text` is every string in the conversation, tool results included. */
    requests,
    route,
    script: (...steps: Step[]) => route({ when: '', steps }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

async function readBody(request) {
  const chunks = [];
  try {
    for await (const chunk of request) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    return JSON.parse(request.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes);
  } catch {
    return {};
  }
}

/** A request without tools is a CLI's own: a title, a choice of model or a compaction. */
function sideReply(body) {
  const routing = {
    complexity_reasoning: '-',
    complexity_score: 10,
    reasoning: '-',
    model_choice: 'flash',
    next_speaker: 'user',
  };
  const wantsJson = body.generationConfig?.responseMimeType === 'application/json';
  return { text: wantsJson ? JSON.stringify(routing) : 'A side reply.', side: true };
}

function strings(value) {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(strings) : [];
}
