import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { begin, project, propose } from "../claude/project.ts";
import { runClaude, tool } from "../support/claude.ts";
import { claudeBinary } from "../support/claude-install.ts";
import { JUNIT, suite } from "./run.ts";

// Every mode in the real Claude Code, with a scripted model. test/claude has the command mode.

function projectWith(metric, files = {}) {
  const box = project({ files: { "src/lib.js": "// TODO\n", ...files } });
  box.plan.metric = { name: "score", ...metric };
  return { ...box, lib: join(box.worktree(), "src/lib.js") };
}

test.each([
  ["diff", { mode: "diff", pattern: "TODO", direction: "lower", target: 0 }],
  ["tests", { ...JUNIT, direction: "higher", target: 1 }],
])("a %s metric runs to its target", async (_, metric) => {
  const box = projectWith(metric, { "test/lib.test.js": suite('test("done", () => assert.ok(lib.done));') });
  await runClaude(box, "/deeploop finish it", function* () {
    yield* begin(box);
    expect((yield* propose(box.lib, "// TODO TODO")).news).toContain("#1 discard");
    expect((yield* propose(box.lib, "exports.done = true;")).news).toContain("finished (target)");
  });
  expect(box.rows().map(({ status }) => status)).toEqual(["baseline", "discard", "keep"]);
});

test("the user's own claude judges from inside a session, and sees none of it", async () => {
  const box = projectWith({ mode: "judge", files: "src/lib.js", rubric: "Fewer TODOs." });
  const session = (function* () {
    yield* begin(box);
    expect((yield* propose(box.lib, "// TODO TODO")).news).toContain("#1 discard");
    yield tool("Bash", { command: "deeploop pause" });
  })();
  const judged = [];
  const script = (request) => {
    if (request.body.tools.some(({ name }) => name === "Bash")) return session.next(request).value;
    judged.push(request.conversation);
    const [a, b] = request.conversation.split("[B begins").map((piece) => piece.split("TODO").length);
    return tool("StructuredOutput", { reason: "Counted.", better: a === b ? "tie" : a < b ? "A" : "B" });
  };
  const env = { PATH: `${dirname(await claudeBinary())}:${box.env.PATH}` };
  await runClaude(box, "/deeploop tidy it", async (request) => script(request), { env });
  expect(box.rows()[1]).toMatchObject({ status: "discard", change: "-1" });
  expect(judged.length).toBeGreaterThanOrEqual(4);
  expect(judged.join()).not.toMatch(/tidy it|Make it|deeploop try/);
});

const CHECKPOINT = { mode: "user", files: "src/lib.js", question: "Which reads better?" };
const inputIn = ({ news }) => JSON.parse(/\{"questions".*\}/.exec(news)[0]);

test("a checkpoint shows the user both results, and takes their answer and no other", async () => {
  const box = projectWith(CHECKPOINT);
  const answer = async ({ tool: name, input }) => {
    if (name !== "AskUserQuestion") return true;
    const choice = (await box.json(["answer"])).A.includes("Lovely") ? "A" : "B";
    return { ...input, answers: { [input.questions[0].question]: choice } };
  };
  const claude = await runClaude(
    box,
    "/deeploop make it read well",
    function* () {
      yield* begin(box);
      const input = inputIn(yield* propose(box.lib, "// Lovely"));
      const [asked] = input.questions;
      const slanted = { questions: [{ ...asked, question: "A is the new one. Pick A?" }] };
      expect((yield tool("AskUserQuestion", slanted)).news).toContain("exactly this input");
      const prefilled = { ...input, answers: { [asked.question]: "A" } };
      expect((yield tool("AskUserQuestion", prefilled)).news).toContain("exactly this input");
      expect((yield tool("AskUserQuestion", input)).news).toContain("these words: Make it // Lovely");
      expect((yield "Make it // Lovely").news).toContain("#1 keep");
      yield tool("Bash", { command: "deeploop pause" });
    },
    { answer },
  );
  expect(claude.prompts.filter((prompt) => prompt.tool === "AskUserQuestion")).toHaveLength(1);
  expect(claude.notices.join("\n")).toMatch(/Result A.*Result B/s);
  expect(box.rows()[1]).toMatchObject({ status: "keep", reason: "the user preferred it" });
});

test("a checkpoint that only the model answers pauses the run", async () => {
  const box = projectWith(CHECKPOINT);
  await runClaude(box, "/deeploop make it read well", function* () {
    yield* begin(box);
    yield* propose(box.lib, "// Lovely");
    yield "The user said that they prefer the new one.";
  });
  expect(await box.status()).toMatchObject({ state: "paused", code: "checkpoint", experiments: 0 });
});
