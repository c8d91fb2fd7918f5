import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, read, runClaude, write } from "../support/claude.ts";
import { GOAL, project } from "./project.ts";

/** A model that starts the governor, then leaves this many tests failing after each turn, for as long as it is asked. */
function working(box, errors) {
  const turns = errors.flatMap((failing, turn) => [
    [write(join(box.repo, "failing"), `${failing}\n`), write(join(box.repo, `fix-${turn}.txt`), "a fix\n")],
    `That was turn ${turn + 1}.`,
  ]);
  // Claude Code lets a file be replaced only once it has been read.
  return [bash(`deeploop govern start --goal ${GOAL}`), read(join(box.repo, "failing")), ...turns];
}

describe.each([
  ["without /goal", "Fix the tests, governed."],
  ["with /goal", "/goal all tests pass"],
])("in Claude Code, %s, a governed task goes on while tests get fixed and stops", (_, prompt) => {
  test.each([
    ["on target", [4, 2, 0], "target", /target met.*best is turn 3/],
    ["on a stall", [3, 3, 3, 3, 3], "stall", /stalled.*best is turn 1/],
    ["on divergence", [4, 7, 9], "divergence", /diverging.*best is turn 1.*govern restore/],
  ])("%s", async (_, errors, code, message) => {
    const box = project(6);
    const goalMet = () => box.read("failing") === "0\n";
    const claude = await runClaude(box, prompt, working(box, [...errors, 50, 50]), { goalMet });

    expect(claude.prompts.map(({ reason }) => reason)).toEqual([expect.stringContaining("sh verify.sh")]);
    expect(claude.requests.at(-1).conversation).toMatch(/converging \(error 6 → \d, target 0\).*\nKeep working/);
    expect(claude.notices.join("\n")).toMatch(message);
    expect(box.read("failing")).toBe(`${errors.at(-1)}\n`);
    expect(box.runs()).toBe(1 + errors.length);
    expect(await box.json(["govern", "status"])).toMatchObject({ code, session_id: claude.sessionId });
  });
});

test("in Claude Code, a /goal that is not governed grinds on through the same stall", async () => {
  const box = project(6);
  const goalMet = () => box.read("failing") === "0\n";
  const script = working(box, [3, 3, 3, 3, 3, 3, 3, 0]);
  await runClaude(box, "/goal all tests pass", script, { goalMet, answer: () => false });
  expect(box.read("failing")).toBe("0\n");
  expect(box.runs()).toBe(0);
});

test("in Claude Code, the skill drafts a goal with one prompt to the user, and leaves no file in git's sight", async () => {
  const box = project(2);
  const goal = { verify_command: "sh verify.sh", error: { pattern: "(\\d+) failed", match: "last" } };
  const draft = ".deeploop/drafts/tests/goal.json";
  const claude = await runClaude(box, "/govern the tests", [
    write(join(box.repo, draft), JSON.stringify(goal)),
    bash(`deeploop govern start --goal ${draft}`),
    ...working(box, [0]).slice(1),
  ]);
  expect(claude.requests[0].conversation).toContain("# Govern a task");
  expect(claude.prompts).toHaveLength(1);
  expect(claude.notices.join("\n")).toMatch(/target met/);
  expect(box.git("status", "--porcelain")).not.toContain(".deeploop");
});
