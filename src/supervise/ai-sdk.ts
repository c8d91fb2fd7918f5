import type { AiSdkSettings, Correction, SdkStep, Supervisor } from "./types.ts";

/** Settings to spread into `generateText`, `streamText` or `ToolLoopAgent`. */
export function aiSdk(
  supervisor: Pick<Supervisor, "observe" | "stopped">,
  { agent }: { agent?: string } = {},
): AiSdkSettings {
  const corrections = new WeakMap<SdkStep, Promise<string[]>>();
  const positions = new WeakMap<SdkStep, number>();

  async function observe(step: SdkStep): Promise<string[]> {
    const results = step.content.filter(({ type }) => type === "tool-result" || type === "tool-error");
    const messages: string[] = [];
    for (const [index, { type, toolName = "", input, output, error }] of results.entries()) {
      const tokens = index === 0 ? step.usage.totalTokens : 0;
      const failed = type === "tool-error";
      const decision = await supervisor.observe({
        tool: toolName,
        input,
        output: failed ? error : output,
        error: failed,
        agent,
        tokens,
      });
      if (decision.action === "correct") messages.push(decision.message);
    }
    return messages;
  }

  function once(step: SdkStep): Promise<string[]> {
    const messages = corrections.get(step) ?? observe(step);
    corrections.set(step, messages);
    return messages;
  }

  return {
    async stopWhen({ steps }) {
      for (const step of steps) await once(step);
      return supervisor.stopped !== undefined;
    },
    // The SDK rebuilds the messages for each step, so every correction is put back where it was first given.
    async prepareStep<Message>({ steps, messages }: { steps: readonly SdkStep[]; messages: Message[] }) {
      const corrected: (Message | Correction)[] = [...messages];
      for (const step of steps.toReversed()) {
        const content = (await once(step)).join("\n");
        if (!positions.has(step)) positions.set(step, messages.length);
        if (content) corrected.splice(Number(positions.get(step)), 0, { role: "user", content });
      }
      return corrected.length > messages.length ? { messages: corrected } : undefined;
    },
  };
}
