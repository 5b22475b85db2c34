// One reply in the wire format of each API. Each reports 1000 fresh and 200 cached input tokens, and 50 of output.

export const APIS = [
  // Bedrock's `invoke` streams in another format, so only its errors can be scripted.
  { path: /\/messages|\/invoke/, vendor: 'anthropic', answer: messages },
  { path: /\/responses/, vendor: 'openai', answer: responses, streamsOverflow: true },
  { path: /chat\/completions/, vendor: 'openai', answer: chatCompletions },
  { path: /generateContent/i, vendor: 'gemini', answer: generateContent },
];

function messages({ id, body, text, call, cut, send, json, finishReason }) {
  const blocks = [];
  if (text) blocks.push({ type: 'text', text });
  if (call) blocks.push({ type: 'tool_use', id: `toolu_${id}`, name: call.name, input: call.args });
  const usage = { input_tokens: 1000, cache_read_input_tokens: 200, cache_creation_input_tokens: 0, output_tokens: 50 };
  const stop_reason = finishReason ?? (call ? 'tool_use' : 'end_turn');
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, stop_sequence: null };
  if (!body.stream) return json(200, { ...message, content: blocks, stop_reason, usage });
  send({
    type: 'message_start',
    message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  if (cut) return;
  for (const [index, block] of blocks.entries()) {
    const isText = block.type === 'text';
    const delta = isText
      ? { type: 'text_delta', text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
    send({
      type: 'content_block_start',
      index,
      content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) },
    });
    send({ type: 'content_block_delta', index, delta });
    send({ type: 'content_block_stop', index });
  }
  send({ type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 50 } });
  send({ type: 'message_stop' });
}

function responses({ id, body, text, call, cut, send, finishReason }) {
  const status = 'completed';
  const output = [];
  if (text) {
    output.push({
      type: 'message',
      id: `msg_${id}`,
      role: 'assistant',
      status,
      content: [{ type: 'output_text', text, annotations: [] }],
    });
  }
  if (call) {
    const input = call.raw
      ? { type: 'custom_tool_call', input: call.raw }
      : { type: 'function_call', arguments: JSON.stringify(call.args) };
    output.push({
      id: `fc_${id}`,
      call_id: `call_${id}`,
      name: call.name,
      namespace: call.namespace,
      status,
      ...input,
    });
  }
  send({ type: 'response.created', response: { id: `resp_${id}`, created_at: 1, model: body.model } });
  if (cut) return;
  for (const [output_index, item] of output.entries()) send({ type: 'response.output_item.done', output_index, item });
  const usage = {
    input_tokens: 1200,
    input_tokens_details: { cached_tokens: 200 },
    output_tokens: 50,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: 1250,
  };
  const end = finishReason ? { status: 'incomplete', incomplete_details: { reason: finishReason } } : { status };
  send({ type: `response.${end.status}`, response: { id: `resp_${id}`, ...end, output, usage } });
}

function chatCompletions({ id, body, text, call, cut, send, finishReason }) {
  const chunk = (delta, finish_reason = null, usage = undefined) =>
    send(
      {
        id: `chatcmpl-${id}`,
        object: 'chat.completion.chunk',
        created: 1,
        model: body.model,
        choices: [{ index: 0, delta, finish_reason }],
        usage,
      },
      false,
    );
  chunk({ role: 'assistant', content: text ?? '' });
  if (cut) return;
  if (call) {
    chunk({
      tool_calls: [
        {
          index: 0,
          id: `call_${id}`,
          type: 'function',
          function: { name: call.name, arguments: JSON.stringify(call.args) },
        },
      ],
    });
  }
  chunk({}, finishReason ?? (call ? 'tool_calls' : 'stop'), {
    prompt_tokens: 1200,
    prompt_tokens_details: { cached_tokens: 200 },
    completion_tokens: 50,
    total_tokens: 1250,
  });
  send('[DONE]', false);
}

function generateContent({ url, text, call, cut, send, json, finishReason }) {
  const last = (rest) => ({
    candidates: [
      {
        index: 0,
        content: {
          role: 'model',
          parts: [
            ...(rest ? [{ text: rest }] : []),
            ...(call ? [{ functionCall: { name: call.name, args: call.args } }] : []),
          ],
        },
        finishReason: finishReason ?? 'STOP',
      },
    ],
    usageMetadata: {
      promptTokenCount: 1200,
      cachedContentTokenCount: 200,
      candidatesTokenCount: 50,
      totalTokenCount: 1250,
    },
  });
  if (!/stream/.test(url)) return json(200, last(text));
  // In two parts, so that a reader has to join them.
  const half = Math.floor((text?.length ?? 0) / 2);
  if (half)
    send({ candidates: [{ index: 0, content: { role: 'model', parts: [{ text: text.slice(0, half) }] } }] }, false);
  if (!cut) send(last(text?.slice(half)), false);
}
