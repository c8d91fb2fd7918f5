import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A model API on 127.0.0.1 that speaks both Anthropic's and OpenAI's protocol, without streaming. `script` is given
 * `{ instructions, prompt, body, headers }`. It returns the reply as an object or as raw text, `{ status, message }`
 * for an API error, or a promise that never settles.
 */
export async function scriptedJudge(script, { finish_reason = "stop" } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const textOf = (content) => (typeof content === "string" ? content : content.map(({ text }) => text).join("\n"));
    const instructions = textOf(body.system ?? body.messages[0].content);
    requests.push({ instructions, prompt: textOf(body.messages.at(-1).content), body, headers: request.headers });
    const reply = await script(requests.at(-1));
    const wrap = request.url.endsWith("/messages") ? anthropicReply : openAiReply;
    const error = { type: "error", error: { type: "scripted", message: reply.message ?? "scripted" } };
    response.writeHead(reply.status ?? 200, { "content-type": "application/json" });
    response.end(JSON.stringify(reply.status ? error : wrap(reply, { ...body, finish_reason })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const base_url = `http://127.0.0.1:${server.address().port}/v1`;
  return { requests, config: { provider: "openai-compatible", model: "scripted", base_url } };
}

const asText = (reply) => (typeof reply === "string" ? reply : JSON.stringify(reply));

function openAiReply(reply, { finish_reason }) {
  const choices = [{ index: 0, message: { role: "assistant", content: asText(reply) }, finish_reason }];
  return { id: "1", choices, usage: { prompt_tokens: 100, completion_tokens: 10 } };
}

function anthropicReply(reply, { tools }) {
  const called = tools && typeof reply !== "string";
  const block = called
    ? { type: "tool_use", id: "toolu_1", name: tools[0].name, input: reply }
    : { type: "text", text: asText(reply) };
  const usage = { input_tokens: 100, output_tokens: 10 };
  return { type: "message", id: "1", content: [block], stop_reason: called ? "tool_use" : "end_turn", usage };
}
