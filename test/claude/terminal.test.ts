import { describe, expect, test } from "vitest";
import { apiError, bash, runClaude } from "../support/claude.ts";
import { hasTmux, openTerminal } from "../support/claude-terminal.ts";
import { begin, project, propose } from "./project.ts";

describe.skipIf(!hasTmux && !process.env.CI)("the interactive UI (needs tmux)", () => {
  test.each(["default", "acceptEdits"])("in %s mode the user acts three times: goal, plan, merge", async (mode) => {
    const box = project({ metric: { target: 500 } });
    const script = function* () {
      yield* begin(box);
      yield bash("npm test");
      for (const cost of [900, 950, 400]) yield* propose(box.costFile(), cost);
      yield ["Here is the summary.", bash("deeploop merge")];
      yield "All merged.";
    };
    const terminal = await openTerminal(box, script, ["--permission-mode", mode]);
    await terminal.type("/deeploop lower the cost");
    await terminal.until(/not a\s+sandbox[\s\S]*Do you want/);
    await terminal.press("Enter");
    const screen = await terminal.until(/Here is the summary[\s\S]*Do you want/);
    expect(screen).toMatch(/deeploop #1 keep[\s\S]*deeploop #2 discard[\s\S]*deeploop #3 keep/);
    await terminal.press("Enter");
    await terminal.until(/All merged/);
    expect(box.read("src/cost")).toBe("400\n");
  });

  test("`claude --resume` carries a run on with nothing typed, a rate limit is waited out, and Esc pauses", async () => {
    const box = project();
    const first = await runClaude(box, "hello", ["Hello."]);
    await box.start(first.sessionId);
    const script = function* ({ news }) {
      expect(news).toContain("Goal: lower the cost");
      yield apiError(429);
      yield* propose(box.costFile(), `800 ${box.gate.path}`);
      yield "Paris.";
    };
    const terminal = await openTerminal(box, script, ["--permission-mode", "default", "--resume", first.sessionId]);
    await terminal.until(/Make it 800/);
    await box.gate.reached();
    await terminal.press("Escape");
    await terminal.until(/Interrupted/);
    await terminal.type("What is the capital of France?");
    await terminal.until(/Paris/);
    expect(await box.status()).toMatchObject({ state: "paused", code: "interrupted" });
    box.gate.open();
    expect(await box.json(["finish"])).toMatchObject({ final: 800 });
  });
});
