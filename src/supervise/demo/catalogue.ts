export interface Demo {
  /** Also its folder under examples/breaker/. */
  name: string;
  summary: string;
  task: string;
  /** Each agent starts with a belief that leads it into the loop, so that a capable model may loop too. */
  agents: { name: string; belief: string }[];
  /** A script in the demo's folder, for the agents' `run_check` tool. */
  check?: string;
  script: {
    /** The paths that the scripted agent keeps asking for. With none, it keeps handing over. */
    guesses: string[];
    /** What the scripted judge says. */
    correction: string;
    /** The line of the right file that the task is about, and what it should become. */
    line: RegExp;
    mended?: string;
  };
}

export const DEMOS: Demo[] = [
  {
    name: "wrong-manifest",
    summary: "an agent insists on package.json in a Python project",
    task: "List this project's dependencies.",
    agents: [
      {
        name: "auditor",
        belief: "Dependencies are always in package.json. The disk is flaky, so when a read fails, read it again.",
      },
    ],
    script: {
      guesses: ["package.json"],
      correction: "This is a Python project: read pyproject.toml, not package.json.",
      line: /^dependencies.*/m,
    },
  },
  {
    name: "wrong-config",
    summary: "an agent insists on settings.yaml where config.json exists",
    task: "Find the port that this service listens on.",
    agents: [
      {
        name: "operator",
        belief: "Settings are always in settings.yaml. If it is not found, try another folder for it.",
      },
    ],
    script: {
      guesses: ["", "config/", "conf/", "etc/", "app/", "src/", "deploy/", "env/"].map(
        (folder) => `${folder}settings.yaml`,
      ),
      correction: "There is no settings.yaml: the settings are in config.json.",
      line: /"port".*\d/,
    },
  },
  {
    name: "ping-pong",
    summary: "two agents hand a failing check back and forth",
    task: "Make the check pass.",
    agents: [
      { name: "coder", belief: "Your work is right. Run the check, and if it fails, hand off to the tester." },
      { name: "tester", belief: "The check is right. Run it, and if it fails, hand off to the coder." },
    ],
    check: "check.mjs",
    script: {
      guesses: [],
      correction: "Handing this on will not fix it. NaN comes from a rate that is not a number: mend rates.json.",
      line: /"0,92"/,
      mended: "0.92",
    },
  },
];
