import { createServer } from "node:http";

/** A reply that calls one tool. For several calls, write { calls: [{ name, args }, ...] }. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] });

/** The text of a wire message's content, whether it is a string or a list of blocks. */
export const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? textOf(part.content)).join("\n") : (content ?? "");

/**
 * Starts the scripted model. It speaks streaming chat completions and Anthropic messages.
 * A reply is a string, { text?, calls?, inputTokens? }, { status, error? }, { hang: true }, or a
 * (possibly async) function from the request body to one of those. `fallback` plays once the list
 * is empty. A large `inputTokens` makes pi compact. `otherApi` writes the stream of any other API.
 */
export async function startModel(replies = [], { fallback = "ok", otherApi } = {}) {
  const queue = [...replies];
  const requests = [];
  const server = createServer(async (req, res) => {
    const fail = (status, message) =>
      res.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
    try {
      const body = JSON.parse(Buffer.concat(await Array.fromAsync(req)).toString());
      const serial = requests.push(body);
      let reply = queue.shift() ?? fallback;
      if (typeof reply === "function") reply = await reply(body);
      if (typeof reply === "string") reply = { text: reply };
      if (reply.hang) return;
      if (reply.status) return fail(reply.status, reply.error ?? "scripted failure");
      const calls = (reply.calls ?? []).map(({ name, args = {} }, index) => ({
        id: `call_${serial}_${index}`,
        name,
        json: JSON.stringify(args),
      }));
      const encode = otherApi ?? (req.url.includes("/messages") ? anthropicStream : openaiStream);
      const stream = encode(body.model, reply.text, calls, reply.inputTokens ?? 10);
      res.writeHead(200, { "content-type": "text/event-stream" }).end(stream);
    } catch (error) {
      fail(400, `scripted model: ${error.message}`);
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    push: (...more) => void queue.push(...more),
    pending: () => queue.length,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

function openaiStream(model, text, calls, inputTokens) {
  const chunk = (delta, finish_reason = null, extra = {}) =>
    `data: ${JSON.stringify({ id: "scripted", model, choices: [{ index: 0, delta, finish_reason }], ...extra })}\n\n`;
  const usage = { prompt_tokens: inputTokens, completion_tokens: 1, total_tokens: inputTokens + 1 };
  return [
    chunk({ role: "assistant", content: text ?? "" }),
    ...calls.map(({ id, name, json }, index) =>
      chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: json } }] }),
    ),
    chunk({}, calls.length ? "tool_calls" : "stop", { usage }),
    "data: [DONE]\n\n",
  ].join("");
}

function anthropicStream(model, text, calls, inputTokens) {
  const event = (type, data) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
  const usage = { input_tokens: inputTokens, output_tokens: 1 };
  const blocks = calls.map(({ id, name, json }) => [
    { type: "tool_use", id, name, input: {} },
    { type: "input_json_delta", partial_json: json },
  ]);
  if (text)
    blocks.unshift([
      { type: "text", text: "" },
      { type: "text_delta", text },
    ]);
  return [
    event("message_start", { message: { id: "scripted", role: "assistant", model, content: [], usage } }),
    ...blocks.flatMap(([content_block, delta], index) => [
      event("content_block_start", { index, content_block }),
      event("content_block_delta", { index, delta }),
      event("content_block_stop", { index }),
    ]),
    event("message_delta", { delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage }),
    event("message_stop"),
  ].join("");
}
