// The streams of the two APIs that pi's tests have no use for.
const event = (data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;

/** OpenAI's Responses. A call's name may start with its namespace and a dot. */
export function responsesStream(model, text, calls) {
  const items = calls.map(({ id, name, json }) => {
    const [tool, namespace] = name.split(".").reverse();
    return { type: "function_call", call_id: id, name: tool, namespace, arguments: json };
  });
  if (text) items.push({ type: "message", id: "message", role: "assistant", content: [{ type: "output_text", text }] });
  const response = { id: "scripted", model, usage: { input_tokens: 10, output_tokens: 1, total_tokens: 11 } };
  return [
    { type: "response.created", response },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response },
  ]
    .map(event)
    .join("");
}

export function geminiStream(_, text, calls) {
  const parts = calls.map(({ name, json }) => ({ functionCall: { name, args: JSON.parse(json) } }));
  if (text) parts.push({ text });
  return event({
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 },
  });
}
