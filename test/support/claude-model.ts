import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const tool = (name, input) => ({ tool: name, input });
export const bash = (command, more = {}) => tool("Bash", { command, description: "step", ...more });
export const write = (file_path, content) => tool("Write", { file_path, content });
export const read = (file_path) => tool("Read", { file_path });
export const apiError = (status, type = "rate_limit_error") => ({ status, type });

export const USAGE = { input_tokens: 1000, cache_creation_input_tokens: 200, output_tokens: 50 };

function textOf(content) {
  if (typeof content === "string") return content;
  return (content ?? []).map((block) => block.text ?? textOf(block.content)).join("\n");
}

/** `news` is what reached the model since its last reply: tool results, hook feedback, the user's words. */
function describe(body) {
  const since = body.messages.findLastIndex((message) => message.role === "assistant") + 1;
  const texts = body.messages.map((message) => textOf(message.content));
  return { body, news: texts.slice(since).join("\n"), conversation: texts.join("\n") };
}

function stream(response, id, reply) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const blocks = [reply].flat();
  response.writeHead(200, { "content-type": "text/event-stream" });
  const usage = { ...USAGE, input_tokens: reply.inputTokens ?? USAGE.input_tokens };
  const message = { id, type: "message", role: "assistant", model: "scripted", content: [], usage };
  send("message_start", { message });
  blocks.forEach((block, index) => {
    const [content_block, delta] = block.tool
      ? [
          { type: "tool_use", id: `toolu_${id}_${index}`, name: block.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: block },
        ];
    send("content_block_start", { index, content_block });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  });
  const stop_reason = blocks.some((block) => block.tool) ? "tool_use" : "end_turn";
  send("message_delta", { delta: { stop_reason }, usage: { output_tokens: USAGE.output_tokens } });
  send("message_stop", {});
  response.end();
}

/**
 * A Messages API on 127.0.0.1. A reply is text (which ends the turn), a tool call, a list of both, or an `apiError`.
 * The script is a list of replies, a function from request to reply, or a generator function, which is given the
 * first request and gets each later one from `yield`. A script that has run out says "Done."
 * `goalMet` answers the evaluator of `/goal`.
 */
export async function scriptedModel(script, { goalMet = () => false } = {}) {
  const requests = [];
  const faults = [];
  let steps = Array.isArray(script) ? script.values() : undefined;
  async function next(request) {
    if (!steps) {
      const reply = script(request);
      if (!reply?.next) return reply;
      steps = reply;
    }
    return (await steps.next(request)).value;
  }

  async function answer(body) {
    const request = describe(body);
    if (/create a detailed summary of the conversation/.test(request.news)) return "<summary>Work so far.</summary>";
    if (textOf(body.system).includes("evaluating a stop-condition hook")) {
      return JSON.stringify({ parts: [], failing: "none", ok: goalMet(), reason: "scripted" });
    }
    // Titles and the like are asked for without tools.
    if (!body.tools?.some(({ name }) => name === "Bash" || name === "StructuredOutput")) return "Untitled";
    requests.push(request);
    return next(request).catch((fault) => void faults.push(fault));
  }

  const server = createServer(async (request, response) => {
    if (new URL(request.url, "http://model").pathname !== "/v1/messages") return response.writeHead(404).end();
    const reply = (await answer(await json(request))) ?? "Done.";
    if (!reply.status) return stream(response, `msg_${crypto.randomUUID().slice(0, 8)}`, reply);
    response.writeHead(reply.status, { "content-type": "application/json", "x-should-retry": "false" });
    response.end(JSON.stringify({ type: "error", error: { type: reply.type, message: "scripted" } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    if (faults.length > 0) throw faults[0];
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
