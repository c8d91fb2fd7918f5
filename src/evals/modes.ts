import * as z from "zod";
import { choice } from "../base/choice.ts";
import { duration } from "../base/duration.ts";
import { judgeConfigSchema } from "../judge/config.ts";
import { globs, regex, reportPath, text } from "./fields.ts";

/** It goes on the command line of `claude`, where Linux allows one argument 128 KiB. */
const rubric = text.max(20_000);
const common = { name: text.max(80), timeout: duration.default(600) };
/** What a judge or the user is shown of a commit: a command's output, some files, or both. */
const exhibit = { command: text.optional(), files: globs.optional() };

export const commandMode = z.strictObject({
  mode: z.literal("command"),
  ...common,
  command: text,
  pattern: regex.optional(),
  match: choice(["only", "first", "last"]).optional(),
  json_path: text.optional(),
  file: reportPath.optional(),
  wall_time: z.boolean().optional(),
});

export const testsMode = z.strictObject({
  mode: z.literal("tests"),
  ...common,
  command: text,
  junit: reportPath.optional(),
  coverage: reportPath.optional(),
  measure: choice(["passed", "failed", "pass_rate", "line_coverage", "branch_coverage"]).optional(),
  paths: globs.optional(),
});

export const judgeMode = z.strictObject({
  mode: z.literal("judge"),
  ...common,
  ...exhibit,
  rubric,
  judge: judgeConfigSchema.prefault({}),
});

export const diffMode = z.strictObject({
  mode: z.literal("diff"),
  ...common,
  measure: choice(["lines", "files", "bytes", "matches", "changed_lines", "changed_files"]).optional(),
  paths: globs.optional(),
  pattern: regex.optional(),
  rule: z.union([text, z.record(z.string(), z.unknown())]).optional(),
  rubric: rubric.optional(),
  judge: judgeConfigSchema.prefault({}),
});

export const userMode = z.strictObject({
  mode: z.literal("user"),
  ...common,
  ...exhibit,
  question: text.default("Which is better?"),
  wait: duration.default(600),
});

export type CommandSpec = z.output<typeof commandMode>;
export type TestsSpec = z.output<typeof testsMode>;
export type JudgeSpec = z.output<typeof judgeMode>;
export type DiffSpec = z.output<typeof diffMode>;
export type UserSpec = z.output<typeof userMode>;
export type ModeSpec = CommandSpec | TestsSpec | JudgeSpec | DiffSpec | UserSpec;
export type VotedSpec = JudgeSpec | UserSpec | (DiffSpec & { rubric: string });

/** A fault that only shows between keys: the key to blame, and the message. */
export type Conflict = [key: string, message: string];

export function testsMeasure(spec: TestsSpec): NonNullable<TestsSpec["measure"]> {
  return spec.measure ?? (spec.coverage ? "line_coverage" : "passed");
}

export function measuresCoverage(spec: ModeSpec): boolean {
  return spec.mode === "tests" && testsMeasure(spec).endsWith("_coverage");
}

export function modeConflict(spec: ModeSpec): Conflict | undefined {
  switch (spec.mode) {
    case "command": {
      const [first, second] = (["wall_time", "pattern", "json_path"] as const).filter((key) => spec[key]);
      if (second) return [second, `cannot be used with "${first}": name one way to read the value`];
      if (spec.wall_time && spec.file) return ["file", 'cannot be used with "wall_time"'];
      return spec.match && !spec.pattern ? ["match", 'needs a "pattern"'] : undefined;
    }
    case "tests":
      if (measuresCoverage(spec)) {
        return spec.coverage ? undefined : ["coverage", "is missing: name the lcov or Cobertura file"];
      }
      return spec.junit ? undefined : ["junit", "is missing: name the JUnit XML file that the command writes"];
    case "diff": {
      const [first, second] = (["pattern", "rule", "rubric"] as const).filter((key) => spec[key]);
      if (second) return [second, `cannot be used with "${first}"`];
      if (!first && (spec.measure ?? "matches") === "matches") {
        return ["measure", 'needs something to count: a measure such as "lines", a "pattern", a "rule" or a "rubric"'];
      }
      const fits = !first || !spec.measure || (first !== "rubric" && spec.measure === "matches");
      return fits ? undefined : ["measure", `cannot be "${spec.measure}" when there is a "${first}"`];
    }
    default:
      return spec.command || spec.files ? undefined : ["command", 'is missing: give a "command" or "files" to show'];
  }
}
