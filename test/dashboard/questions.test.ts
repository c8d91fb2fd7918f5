import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createMonitor } from "../../src/convergence/index.ts";
import { recorder } from "../../src/store/recordings.ts";
import { readAllowlist, Supervisor } from "../../src/supervise/index.ts";
import { project, startedRun } from "../support/run.ts";
import { browserTest, DESKTOP, MARKUP, open, PHONE, serve } from "./support.ts";

function shareHome({ env }) {
  vi.stubEnv("DEEPLOOP_HOME", env.DEEPLOOP_HOME);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Repeats one failing call until the breaker asks, and gives what the answer makes it decide. */
async function getStuck(name, root) {
  const supervisor = new Supervisor({ name, root, mode: "flag" });
  for (;;) {
    const decision = await supervisor.observe({ tool: "Bash", input: "make", output: MARKUP, error: true });
    if (decision.incident) return decision;
  }
}

test("while a checkpoint waits, the run's page does not give away which result is new", async () => {
  const metric = { mode: "user", direction: "higher", command: "cat src/value", question: "Which reads better?" };
  const run = await startedRun({ plan: { metric } });
  const { view } = await serve(run);
  const trying = run.attempt("shorter");
  await expect.poll(() => view("runs/t"), { timeout: 60_000 }).toContain("Which reads better?");
  expect(await view("runs/t")).not.toContain("Change to");
  await run.json(["answer", "same"]);
  await trying;
});

describe("in Chromium (needs chromium)", () => {
  browserTest("a checkpoint shows both results side by side on a phone, and takes the answer", async () => {
    const metric = { mode: "user", direction: "higher", command: "cat src/value", question: "Which reads better?" };
    const run = await startedRun({ plan: { metric } });
    const page = await open((await serve(run)).url, PHONE);
    const trying = run.attempt(MARKUP);
    await page.sees("Which reads better?");
    const [a, b] = ["A", "B"].map((side) => page.getByLabel(`Result ${side}`));
    expect((await a.boundingBox()).y).toBe((await b.boundingBox()).y);
    expect([await a.textContent(), await b.textContent()].sort()).toEqual(["100", MARKUP]);
    await page.getByLabel("A note").fill("much clearer");
    await page.push((await a.textContent()) === MARKUP ? "Choose A" : "Choose B");
    expect(await trying).toMatchObject({ status: "keep", reason: expect.stringContaining("much clearer") });
    await page.sees("1 win");
  });

  browserTest.each([
    ["a desktop", DESKTOP],
    ["a phone", PHONE],
  ])("on %s, the breaker's four answers reach the agent, and its allowlist is edited", async (_, device) => {
    const box = project();
    shareHome(box);
    const page = await open((await serve(box)).url, device);
    const answer = async (name, button, correction) => {
      const deciding = getStuck(name, box.repo);
      await page.sees(`${name} seems stuck`);
      await page.sees(MARKUP, "#attention");
      if (correction) await page.getByLabel("Correction").fill(correction);
      await page.push(button);
      return deciding;
    };
    expect(await answer("one", "Send correction", "Read the Makefile")).toMatchObject({
      action: "correct",
      message: expect.stringContaining("Read the Makefile"),
    });
    expect(await answer("two", "Continue once")).toMatchObject({ incident: { outcome: "continued" } });
    expect(await answer("three", "Terminate")).toMatchObject({ action: "stop" });
    expect(await answer("four", "Always allow Bash")).toMatchObject({ incident: { outcome: "allowed" } });

    await page.follow("Breakers");
    await page.getByLabel("Tool", { exact: true }).fill("Poll");
    await page.push("Allow");
    await page.sees("Poll", "#allowlist");
    await page.push("Remove Bash");
    await page.sees("watched again");
    expect(readAllowlist()).toEqual([{ tool: "Poll", project: box.repo }]);
    expect(await page.overflows()).toBe(false);
  });

  browserTest("governed tasks and recorded loops are listed, and open to their charts", async () => {
    const box = project();
    shareHome(box);
    box.write({ "goal.json": { task: "Empty the file", verify_command: "cat src/value", error_pattern: "(\\d+)" } });
    expect(await box.json(["govern", "start", "--goal", "goal.json", "--session", "s", "--yes"])).not.toHaveProperty(
      "error",
    );
    const monitor = createMonitor({ onReading: recorder("Mend the query", "a/b c") });
    monitor.observe(9);
    const page = await open((await serve(box)).url);
    await page.follow("Empty the file");
    await page.sees("turn 0", ".turn");
    await page.goBack();
    await page.follow("Mend the query");
    await page.getByRole("img").waitFor();
    monitor.observe(0);
    await page.sees("9 → 0");
  });
});
