import { expect, test } from "vitest";
import { fire } from "../support/claude-hooks.ts";
import { sandbox } from "../support/sandbox.ts";

test("a governed turn is not verified while a workflow or a pending subagent may be editing", async () => {
  const goal = { task: "Count down", verify_command: "cat errors", error_pattern: "(\\d+)" };
  const box = sandbox({ errors: "5\n", "goal.json": goal });
  await box.json(["govern", "start", "--goal", "goal.json", "--session", "one", "--yes"]);
  box.write({ errors: "4\n" });
  const stopWith = (type, status) => fire(box, "Stop", { background_tasks: [{ id: "a", type, status }] });

  expect(await stopWith("workflow", "running")).toBeUndefined();
  expect(await stopWith("subagent", "pending")).toBeUndefined();
  expect((await stopWith("shell", "running")).additionalContext).toContain("Keep working");
});
