import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { poll } from "../../src/store/lock.ts";
import {
  allowTool,
  answerQuestion,
  disallowTool,
  listBreakers,
  listQuestions,
  modelJudge,
  readAllowlist,
  Supervisor,
} from "../../src/supervise/index.ts";
import { missing, read, times } from "../breaker/steps.ts";
import { scriptedJudge } from "../support/judge.ts";
import { sandbox } from "../support/sandbox.ts";

afterEach(() => vi.unstubAllEnvs());

function project() {
  const box = sandbox({ "pyproject.toml": "[project]\n", "src/app/main.py": "" });
  vi.stubEnv("DEEPLOOP_HOME", box.env.DEEPLOOP_HOME);
  return box;
}

/** The decisions that came of an alarm. */
async function feed(supervisor, steps) {
  const decisions = [];
  for (const step of steps) decisions.push(await supervisor.observe(step));
  return decisions.filter(({ incident }) => incident);
}

const loop = (count) => times(count, () => missing("package.json"));
const actions = (decisions) => decisions.map(({ action }) => action);

describe("auto", () => {
  test("corrects twice, then stops for good, and touches no file", async () => {
    const box = project();
    const supervisor = new Supervisor();
    expect(actions(await feed(supervisor, [...loop(10), read("new.ts")]))).toEqual([
      "correct",
      "correct",
      "stop",
      "stop",
    ]);
    expect(supervisor.stopped).toMatch(/went on looping/);
    expect(existsSync(box.env.DEEPLOOP_HOME)).toBe(false);
  });

  test("never stops an agent that recovers from each loop", async () => {
    const steps = times(5, (round) => [
      ...times(4, () => missing(`x${round}`)),
      ...times(12, (i) => read(`f${round}-${i}.ts`)),
    ]);
    expect(actions(await feed(new Supervisor(), steps))).toEqual(times(5, () => "correct"));
  });

  test("stops at once when a budget is spent", async () => {
    const decisions = await feed(new Supervisor({ budget: { steps: 2 } }), [read("a"), read("b")]);
    expect(decisions).toMatchObject([{ action: "stop", message: "The budget for steps is used up: 2 of 2." }]);
  });
});

describe("the judge", () => {
  const ruling = (correction) => ({ stuck: true, reason: "It repeats.", correction });

  test("is shown the task, the steps and the real files, and its correction is sent", async () => {
    const correction = "This is a Python project: read pyproject.toml, not package.json.";
    const { config, requests } = await scriptedJudge(() => ruling(correction));
    const supervisor = new Supervisor({ root: project().repo, task: "List dependencies", judge: modelJudge(config) });
    expect(await feed(supervisor, loop(4))).toMatchObject([
      { message: `Loop breaker: ${correction}`, incident: { judge: { tokens: 110 } } },
    ]);
    const shown = JSON.parse(requests[0].prompt);
    expect(shown).toMatchObject({ task: "List dependencies", files: ["pyproject.toml", "src/app/main.py"] });
    expect(shown.steps).toHaveLength(4);
  });

  test.each([
    ["Read requirements.txt instead.", "requirements.txt"],
    ["Read package.json once more.", "package.json"],
    ["Read pyproject.toml, not setup.py.", "setup.py"],
    ["Look in `src/lib/`, or the Makefile, or .env.", "src/lib/, Makefile, .env"],
    ["Read main.py and/or ./src/app, e.g. with os.listdir. This is not Node.js 20.1.", undefined],
    ["`package.json` does not exist. Open src/app/main.py.", undefined],
  ])("may name only files that exist: %s", async (correction, invented) => {
    const supervisor = new Supervisor({ root: project().repo, judge: async () => ruling(correction) });
    const [{ message, incident }] = await feed(supervisor, loop(4));
    expect(incident.judge.fault).toBe(invented && `named files that do not exist: ${invented}`);
    expect(message).toContain(invented ? "gave the same result 4 times" : correction);
  });

  test.each([[{ status: 429 }], ["not JSON"], [{ stuck: "maybe" }], [ruling(null)]])(
    "leaves layer 1's finding standing when it replies %o",
    async (reply) => {
      const { config } = await scriptedJudge(() => reply);
      const [decision] = await feed(new Supervisor({ root: project().repo, judge: modelJudge(config) }), loop(4));
      expect(decision).toMatchObject({ action: "correct", incident: { judge: { fault: expect.any(String) } } });
      expect(decision.message).toContain("gave the same result 4 times");
    },
  );

  test("can dismiss alarms, but only until its calls run out", async () => {
    const judge = vi.fn(async () => ({ stuck: false, reason: "It is waiting.", correction: null }));
    const decisions = await feed(new Supervisor({ root: project().repo, judge, judgeCalls: 2 }), loop(16));
    expect(actions(decisions)).toEqual(["continue", "continue", "correct", "correct", "stop"]);
    expect(judge).toHaveBeenCalledTimes(2);
  });
});

describe("flag", () => {
  const flagged = (options) => new Supervisor({ mode: "flag", root: project().repo, ...options });

  test.each([
    [{ action: "terminate" }, ["stop", "stop", "stop", "stop"]],
    [{ action: "continue" }, ["continue", "continue"]],
    [{ action: "allow" }, ["continue"]],
    [{ action: "prompt", text: "Use pip" }, ["correct", "correct"]],
  ])("does as the user answers: %o", async (answer, expected) => {
    const decisions = await feed(flagged({ ask: () => answer }), loop(7));
    expect(actions(decisions)).toEqual(expected);
    if (answer.text) expect(decisions[0].message).toBe("Loop breaker: Use pip");
  });

  test("takes the first answer, refuses the second, and closes its own prompt", async () => {
    let closed = null;
    const ask = (_, signal) =>
      new Promise(() => {
        closed = signal;
      });
    const decisions = feed(flagged({ name: "importer", ask }), loop(4));
    const { id } = await poll(() => listQuestions()[0]);
    expect(listBreakers()).toMatchObject([{ name: "importer", question: id, incidents: [{ outcome: "asked" }] }]);
    answerQuestion(id, { action: "continue" });
    expect(() => answerQuestion(id, { action: "allow" })).toThrow(/already answered: continue/);
    expect(actions(await decisions)).toEqual(["continue"]);
    expect([closed.aborted, listQuestions(), readAllowlist()]).toEqual([true, [], []]);
    expect(listBreakers()).toMatchObject([{ alarms: 1, incidents: [{ outcome: "continued" }] }]);
  });

  test("stops the agent when nobody answers in time", async () => {
    const ask = vi.fn();
    const decisions = await feed(flagged({ waitSeconds: 0.05, ask }), loop(4));
    expect(decisions).toMatchObject([{ action: "stop", message: expect.stringMatching(/Nobody answered/) }]);
    expect(() => answerQuestion(ask.mock.calls[0][0].id, { action: "continue" })).toThrow(/closed with no answer/);
  });
});

describe("the allowlist", () => {
  test("holds in its project and no other, until it is edited", async () => {
    const { repo } = project();
    allowTool({ tool: "Read", project: repo });
    const inside = new Supervisor({ name: "inside", root: join(repo, "src") });
    expect(await feed(inside, loop(4))).toEqual([]);
    expect(await feed(new Supervisor({ name: "beside", root: `${repo}-2` }), loop(4))).toHaveLength(1);
    disallowTool({ tool: "Read", project: repo });
    expect(await feed(inside, loop(3))).toHaveLength(1);
  });

  test("is not overwritten when damaged", () => {
    const { repo, env } = project();
    allowTool({ tool: "Read", project: repo });
    writeFileSync(join(env.DEEPLOOP_HOME, "breaker-allowlist.json"), "{");
    expect(() => allowTool({ tool: "Bash", project: repo })).toThrow(/is damaged/);
  });
});
