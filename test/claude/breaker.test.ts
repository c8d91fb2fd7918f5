import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { poll } from "../../src/store/lock.ts";
import { bash, openClaude, read, tool } from "../support/claude.ts";
import { scriptedJudge } from "../support/judge.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";
import { project, propose } from "./project.ts";

/** The real Claude Code, armed with `flags`. `script` is also given the sandbox. */
async function armed(flags, script) {
  const box = sandbox({ "pyproject.toml": "[project]\nname = 'tidewatch'\n" });
  const session = randomUUID();
  await box.json(["breaker", "on", "--session", session, ...flags]);
  const claude = await openClaude(box, (request) => script(request, box), { args: ["--session-id", session] });
  return { box, claude, session };
}

const stubborn = (_, box) => read(join(box.repo, "package.json"));
function teachable({ conversation }, box) {
  if (conversation.includes("tidewatch")) return "It is tidewatch.";
  return read(join(box.repo, conversation.includes("Loop breaker:") ? "pyproject.toml" : "package.json"));
}

describe("auto", () => {
  test("a looping model is corrected by the judge, and its transcript shows the loop afterwards", async () => {
    const correction = "Read pyproject.toml, not package.json.";
    const { config, requests } = await scriptedJudge(() => ({ stuck: true, reason: "It repeats.", correction }));
    const model = ["--provider", config.provider, "--model", config.model, "--base-url", config.base_url];
    const { box, claude, session } = await armed(["--judge", ...model], teachable);
    expect((await claude.send("Name the project")).result).toBe("It is tidewatch.");
    expect(claude.requests[4].news).toContain(correction);
    expect(JSON.parse(requests[0].prompt)).toMatchObject({ task: "Name the project", files: ["pyproject.toml"] });

    await claude.close();
    const projects = join(box.env.HOME, ".claude/projects");
    const transcript = join(projects, readdirSync(projects)[0], `${session}.jsonl`);
    expect(await box.json(["breaker", "inspect", transcript])).toMatchObject({
      steps: 5,
      alarms: [{ step: 3, tool: "Read" }],
    });
  });

  test("in a run, discards raise no alarm, and a loop is stopped until the user speaks", async () => {
    const box = project();
    const session = randomUUID();
    await box.start(session);
    function* script() {
      for (let cost = 2000; cost < 2003; cost++) {
        for (let look = 0; look < 3; look++) yield read(join(box.worktree(), "bench.sh"));
        const { conversation } = yield* propose(box.costFile(), cost);
        expect(conversation).not.toContain("Loop breaker:");
      }
      for (let call = 0; call < 10; call++) yield read(join(box.worktree(), "package.json"));
      yield read(box.costFile());
      yield "Seen.";
    }
    const claude = await openClaude(box, script, { args: ["--session-id", session] });
    await claude.send("Go");
    expect(claude.requests).toHaveLength(28);
    expect((await box.json(["breaker", "status"])).breakers).toMatchObject([{ name: "run cost", alarms: 3 }]);
    expect(await box.status()).toMatchObject({
      state: "paused",
      experiments: 3,
      reason: expect.stringMatching(/looping/),
    });
    expect((await claude.send("What is the cost?")).result).toBe("Seen.");
  });

  test("the same read, once in each of several turns, is caught", async () => {
    const { claude } = await armed([], ({ news }, box) =>
      news.includes("Again") ? read(join(box.repo, "pyproject.toml")) : "Read.",
    );
    for (let turn = 0; turn < 5; turn++) await claude.send("Again");
    expect(claude.requests.at(-1).conversation).toContain("Loop breaker:");
  });

  test("a subagent's loop is corrected in the subagent", async () => {
    const { box, claude } = await armed([], (request, box) => {
      if (!request.conversation.includes("Delegate it")) return teachable(request, box);
      const input = {
        description: "look",
        prompt: "Name it",
        subagent_type: "general-purpose",
        run_in_background: false,
      };
      return request.body.messages.some(({ role }) => role === "assistant") ? "Delegated." : tool("Agent", input);
    });
    await claude.send("Delegate it");
    const corrected = await poll(() => claude.requests.find(({ news }) => news.includes("Loop breaker:")), 120);
    expect(corrected.conversation).not.toContain("Delegate it");
    expect((await box.json(["breaker", "status"])).breakers[0].incidents[0].alarm.agent).toBeTypeOf("string");
  });

  test("a token budget stops the agent", async () => {
    const { box, claude } = await armed(["--max-tokens", "5000"], ({ body }) => bash(`echo ${body.messages.length}`));
    await claude.send("Go");
    expect(claude.requests.length).toBeLessThan(8);
    expect((await box.json(["breaker", "status"])).breakers[0].stopped).toMatch(/budget for tokens/);
  });

  test("a fault in the hook blocks no tool", async () => {
    const { box, claude } = await armed([], ({ news }, box) =>
      news.includes("tidewatch") ? "Read." : read(join(box.repo, "pyproject.toml")),
    );
    writeFiles(box.env.DEEPLOOP_HOME, { "breaker-allowlist.json": "{" });
    const [id] = readdirSync(join(box.env.DEEPLOOP_HOME, "breakers"));
    writeFiles(box.env.DEEPLOOP_HOME, {
      [`breakers/${id}/memory.json/in-the-way`]: "",
      [`breakers/${id}/record.json`]: "{",
    });
    expect((await claude.send("Go")).result).toBe("Read.");
    expect(claude.notices.join()).toMatch(/hook failed/);
  });
});

describe("flag", () => {
  /** Loops for `rounds` calls unless corrected. Each question is answered as its notice says to. */
  async function answering(answers, rounds = 9, script = teachable) {
    const { box, claude } = await armed(["--mode", "flag"], (request, box) =>
      claude.requests.length > rounds ? "Gave up." : script(request, box),
    );
    const turn = claude.send("Go");
    const ids = () => claude.notices.flatMap((notice) => /--id (\w+)/.exec(notice)?.[1] ?? []);
    const paused = [];
    for (const [index, answer] of answers.entries()) {
      const id = await poll(() => ids()[index]);
      await poll(() => claude.requests[4 + 3 * index]);
      const { questions } = await box.json(["breaker", "status"]);
      paused.push([questions.length, claude.requests.length]);
      await box.json(["breaker", "answer", "--id", id, ...answer]);
    }
    return { box, claude, paused, result: (await turn).result, asked: ids().length };
  }

  test("terminate ends the turn", async () => {
    const { claude, paused } = await answering([["terminate"]]);
    expect([paused, claude.requests.length]).toEqual([[[1, 5]], 5]);
  });

  test("continue lets it go on, once", async () => {
    expect(await answering([["continue"], ["continue"]])).toMatchObject({
      paused: [
        [1, 5],
        [1, 8],
      ],
      result: "Gave up.",
    });
  });

  test("allow puts the tool on the list, and asks no more", async () => {
    const { box, asked, result } = await answering([["allow"]]);
    expect([asked, result]).toEqual([1, "Gave up."]);
    expect(await box.json(["breaker", "allowlist"])).toEqual({ allowed: [{ tool: "Read", project: box.repo }] });
  });

  test("prompt sends the user's own words", async () => {
    const { claude, result } = await answering([["prompt", "It is Python"]]);
    expect(claude.requests[5].news).toContain("Loop breaker: It is Python");
    expect(result).toBe("It is tidewatch.");
  });

  test("calls that Claude Code refuses by itself are paused too", async () => {
    const edit = (_, box) =>
      tool("Edit", { file_path: join(box.repo, "pyproject.toml"), old_string: "zzz", new_string: "y" });
    expect((await answering([["terminate"]], 9, edit)).claude.requests).toHaveLength(5);
  });

  test("with no answer in time, the agent stops", async () => {
    const { box, claude } = await armed(["--mode", "flag", "--wait", "1s"], stubborn);
    await claude.send("Go");
    expect(claude.requests).toHaveLength(5);
    expect((await box.json(["breaker", "status"])).breakers[0].stopped).toMatch(/Nobody answered/);
  });
});
