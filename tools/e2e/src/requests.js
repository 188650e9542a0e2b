import { textOf } from "./scripted-model.js";

const isSystem = ({ role }) => role === "system" || role === "developer";

/** The system prompt of a request to either API. */
export const systemOf = (request) => textOf(request.system ?? request.messages.find(isSystem).content);

/** The text of a request's messages, without the system prompt. */
export const conversationOf = (request) =>
  request.messages
    .filter((message) => !isSystem(message))
    .map((message) => textOf(message.content))
    .join("\n");

/** A request as the provider's cache sees it: a list of parts, without the cache markers, which move. */
function partsOf({ tools, system, messages }) {
  const blocks = messages.flatMap(({ content, ...rest }) =>
    (Array.isArray(content) ? content : [{ type: "text", text: content }]).map((block) => [rest, block]),
  );
  const withoutMarkers = (key, value) => (key === "cache_control" ? undefined : value);
  return [tools, system ?? null, ...blocks].map((part) => JSON.stringify(part, withoutMarkers));
}

/** Asserts that each request begins with the one before it, byte for byte. */
export function expectEachToExtendTheLast(requests) {
  expect(requests.length).toBeGreaterThan(1);
  requests.map(partsOf).reduce((earlier, later) => {
    expect(later.slice(0, earlier.length)).toEqual(earlier);
    return later;
  });
}
