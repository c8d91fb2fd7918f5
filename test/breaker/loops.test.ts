import { describe, expect, test } from "vitest";
import { alarmsOf, bash, call, edit, missing, read, times } from "./steps.ts";

const clock = (second) => new Date(Date.UTC(2026, 0, 1, 12, 0, second)).toISOString();
const word = (index) => (index * 7919 + 46_656).toString(36).replace(/\d/g, (digit) => "ghijklmnop"[digit]);
const page = (offset, limit) =>
  call(
    "Read",
    { file_path: "big.ts", offset, limit },
    times(limit, (line) => `${offset + line}\tconst ${word(offset + line)};`).join("\n"),
  );
const FAILURE = "FAIL test/sum.test.ts\nAssertionError: expected 5, got 4\n1 failed, 11 passed";
const OUTAGE = "HTTP 503 Service Unavailable";
const delegate = (subagent_type, prompt, report) => call("Task", { subagent_type, prompt }, report);

describe("healthy work raises no alarm", () => {
  test.each(
    Object.entries({
      "polling a job that makes progress": times(100, (i) => bash("jobctl show 7", `running: ${i}% done`)),
      "polling a job that moves at every fifth look": times(100, (i) => [
        bash("sleep 5", ""),
        bash("jobctl show 7", `running: ${Math.floor(i / 5)}/20`),
      ]),
      "polling with no word of waiting, once the job has been seen to move": times(80, (i) =>
        bash("wc -l out", `${Math.floor((i + 5) / 6)} out`),
      ),
      "watching a download grow": times(40, (i) => bash("du -sh data", `${100 + i}M data`)),
      "waiting a little for a server to start": times(5, () => [
        bash("curl api", "Connection refused", true),
        bash("sleep 2", ""),
      ]),
      "polling with only a countdown to show": times(60, (i) => bash("jobctl show 7", `ETA ${600 - i * 10}s`)),
      "polling a check that exits 1 until it is ready": times(30, (i) =>
        bash("rollout check", `${i} of 30 ready`, true),
      ),
      "waiting ten minutes for a build, half a minute at a time": times(20, () =>
        bash("sleep 30; gh run view", "in_progress"),
      ),
      "draining a stream with new text at each call": times(200, (i) => call("next", {}, `${clock(i)} ${word(i)}`)),
      "reading a long log that grows by a line": times(40, (i) =>
        bash("cat build.log", times(1500 + i, word).join(" is built\n")),
      ),
      "draining a stream of numbered chunks": times(200, (i) => call("BashOutput", { id: "b1" }, `chunk ${i}`)),
      "draining a stream of identifiers": times(200, (i) => call("next", {}, (0xabcdef1234 + i * 977).toString(16))),
      "the same three steps over many files": times(60, (i) => [
        read(`src/m${i}.ts`),
        edit(`src/m${i}.ts`, "var", "let"),
        bash("npm test", "12 passed"),
      ]),
      "an edit and two unchanging checks, over many files": times(60, (i) => [
        edit(`m${i}.ts`, "var", "let"),
        bash("npm run lint", ""),
        bash("npm test", "12 passed"),
      ]),
      "reading many files that are all alike": times(60, (i) =>
        read(`packages/p${i}/LICENSE`, "MIT License\nPermission is granted\nto any person"),
      ),
      "edit and test, with a changing failure": times(40, (i) => [
        edit("a.ts", `v${i}`, `v${i + 1}`),
        bash("npm test", `${40 - i} failed`, true),
      ]),
      "many edits to one file, with the tests passing": times(40, (i) => [
        edit("a.ts", `v${i}`, `v${i + 1}`),
        bash("npm test", "sum adds\nsum carries\n12 passed"),
      ]),
      "a build that fails alike until the last of many files is ported": times(20, (i) => [
        edit(`m${i}.ts`, "var", "let"),
        bash("make", "Error: the port is not complete", true),
      ]),
      "one suite after another, with output that is mostly the same": times(40, (i) =>
        bash(`python run.py ${word(i)} | tail`, `${times(9, word).join(" is set up\n")}\nRan ${i} tests`),
      ),
      "a few real attempts at one failure": times(5, (i) => [
        edit("a.ts", `v${i}`, `v${i + 1}`),
        bash("npm test", FAILURE, true),
      ]),
      "adding a print, running it and taking it out": times(8, (i) => [
        edit("a.ts", "x", `x; log(${word(i)})`),
        bash("node a.ts", word(i + 99)),
        edit("a.ts", `x; log(${word(i)})`, "x"),
      ]),
      "backing off during an outage": times(12, (i) => [
        bash("curl api", OUTAGE, true),
        bash(`sleep ${Math.min(60, 2 ** i)}`, ""),
      ]),
      "backing off within the call": times(12, (i) => bash(`sleep ${2 ** i} && curl api`, "Connection refused", true)),
      "backing off with a tool that waits": times(10, (i) => [
        call("http", { url: "api" }, "Connection refused", true),
        call("wait", { seconds: 2 ** i }, "ok"),
      ]),
      "backing off that shows only in the times": times(14, (i) => ({
        ...call("http", { url: "api" }, OUTAGE, true),
        at: 1000 * 2 ** i,
      })),
      '"Done" from different calls': times(200, (i) => call("archive", { id: i }, "Done")),
      "no output from different commands": times(200, (i) => bash(`./notify user${i}`, "")),
      "searching for several names that are gone": times(8, (i) =>
        call("Grep", { pattern: word(i) }, "No matches found"),
      ),
      "paging once through a long file": times(60, (i) => page(i * 50, 50)),
      "deeploop's experiments being discarded": times(50, (i) => [
        ...["a.ts", "b.ts", "c.ts", "d.ts", "e.ts", "f.ts"].map((file) => read(file)),
        edit("a.ts", "slow()", "cached()"),
        edit("b.ts", "size = 1", `size = ${i}`),
        bash("deeploop exec -- npm test", FAILURE, true),
        bash('deeploop try "a larger cache"', "discard: no better than the anchor"),
      ]),
      "many subagents that each read one file and meet one failure": [
        ...times(12, (i) => ({ ...read("README.md"), agent: `a${i}` })),
        ...times(12, (i) => ({ ...bash("npm test", FAILURE, true), agent: `a${i}` })),
      ],
      "a coder and a reviewer who get somewhere": times(20, (i) => [
        delegate("coder", `Do ${word(i)}`, `Fixed the error in ${word(i)}`),
        delegate("reviewer", `Check ${word(i)}`, "No errors, 0 failed"),
      ]),
    }),
  )("%s", (_, steps) => {
    expect(alarmsOf(steps)).toEqual([]);
  });
});

describe("a loop is named, and soon", () => {
  test.each([
    ["the same read, turn after turn", "repeat", 3, times(8, (i) => ({ ...read("a.ts"), at: i * 600_000 }))],
    [
      "the same command, described anew each time",
      "repeat",
      3,
      times(8, (i) => call("Bash", { command: "ls", description: word(i) }, "a.ts")),
    ],
    ...times(12, (i) => [
      [`a cycle of ${i + 2} calls`, "cycle", i + 7, times(5 * (i + 2), (step) => read(`f${step % (i + 2)}.ts`))],
    ]),
    [
      "the same failing test with a different read between",
      "same-failure",
      6,
      times(8, (i) => [bash("npm test", FAILURE, true), read(`f${i}.ts`)]),
    ],
    [
      "the same failure behind a pipe that hides the exit code",
      "same-failure",
      6,
      times(8, (i) => [bash("npm test | tail", FAILURE), read(`f${i}.ts`)]),
    ],
    [
      "the same failure, whatever is edited",
      "same-failure",
      15,
      times(12, (i) => [edit("a.ts", `v${i}`, `v${i + 1}`), bash("npm test", FAILURE, true)]),
    ],
    [
      "the same wrong answer, whatever is edited",
      "repeat",
      19,
      times(12, (i) => [
        edit("a.py", `v${i}`, `v${i + 1}`),
        bash("python show.py", "heading: Intro\nexpected: 2\nactual: 3"),
      ]),
    ],
    [
      "results that differ only in a time",
      "near-duplicate",
      3,
      times(8, (i) => bash("make", `[${clock(i)}] nothing to do (${i + 1}.2s)`)),
    ],
    [
      "results that differ only in a counter",
      "near-duplicate",
      3,
      times(8, (i) => bash("sync", `nothing to do, attempt ${i}`)),
    ],
    [
      "failures that differ only in some number",
      "near-duplicate",
      3,
      times(8, (i) => bash("deploy", `job ${900 + i * 7} was refused`, true)),
    ],
    [
      "calls that differ only in a time or a counter",
      "near-duplicate",
      3,
      times(8, (i) => call("fetch", { url: `x?t=${1_760_000_000 + i}`, attempt: i }, "[]")),
    ],
    [
      "a path guessed in ever new spellings",
      "same-failure",
      5,
      [
        "config.yml",
        "Config.yaml",
        "conf/file.yml",
        "./etc/app-config.yml",
        "../cfg/no_such.yaml",
        ".config",
        "settings.yml",
      ].map(missing),
    ],
    ["an edit made and undone", "undo", 3, times(4, () => [edit("a.ts", "x", "y"), edit("a.ts", "y", "x")])],
    [
      "an edit made and undone, with tests between",
      "undo",
      10,
      times(4, () => [
        edit("a.ts", "x", "y"),
        bash("npm test", "a broke", true),
        edit("a.ts", "y", "x"),
        bash("npm test", "b broke", true),
      ]),
    ],
    [
      "ever new edits, each undone",
      "undo",
      5,
      times(4, (i) => [edit("a.ts", "x", word(i)), edit("a.ts", word(i), "x")]),
    ],
    [
      "a file written back and forth",
      "cycle",
      6,
      times(8, (i) => call("Write", { file_path: "a.ts", content: `v${i % 2}` }, "Done")),
    ],
    ["paging round and round one file", "cycle", 10, times(20, (i) => page((i % 5) * 100, 100))],
    [
      "paging round one file, never at the same offsets",
      "near-duplicate",
      18,
      times(30, (i) => page((i * 83) % 400, 100)),
    ],
    [
      "a thousand polls that return nothing new",
      "repeat",
      10,
      times(1000, () => call("BashOutput", { id: "b1" }, "running")),
    ],
    [
      "a thousand patient polls that return nothing new",
      "near-duplicate",
      40,
      times(1000, (i) => bash("sleep 60; jobctl show", `${clock(i)} queued`)),
    ],
    [
      "two agents that meet one failure in turn",
      "ping-pong",
      4,
      times(8, (i) => ({ ...bash("npm test", FAILURE, true), agent: i % 2 ? "a" : "b" })),
    ],
    [
      "two roles that meet it in turn, each time as a new agent",
      "ping-pong",
      4,
      times(8, (i) => ({ ...bash("npm test", FAILURE, true), agent: `a${i}`, role: i % 2 ? "coder" : "tester" })),
    ],
    [
      "one new subagent after another giving up at it",
      "ping-pong",
      9,
      times(8, (i) => [
        delegate("general", word(i), "Started"),
        { ...bash("npm test", FAILURE, true), agent: `a${i}` },
      ]),
    ],
    [
      "two subagents handing the same failure back and forth",
      "ping-pong",
      7,
      times(6, (i) => [
        delegate("coder", `Fix the sum: ${word(i)}`, `Changed ${word(i + 50)}, please test`),
        delegate(
          "tester",
          `Test ${word(i + 50)}`,
          `${word(i + 70)}: the sum test still fails, as it expected 5 and got 4`,
        ),
      ]),
    ],
    [
      "two subagents saying the same things to each other",
      "ping-pong",
      6,
      times(6, () => [
        delegate("coder", "Fix it", "Over to the tester"),
        delegate("tester", "Test it", "Over to the coder"),
      ]),
    ],
  ])("%s", (_, pattern, by, steps) => {
    const [alarm] = alarmsOf(steps);
    expect(alarm?.pattern).toBe(pattern);
    expect(alarm.step).toBeLessThanOrEqual(by);
    expect(alarm.steps.at(-1)).toBe(alarm.step);
  });
});
