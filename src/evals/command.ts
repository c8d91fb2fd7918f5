import type { CommandResult } from "../shell/command.ts";
import type { CommandSpec } from "./modes.ts";
import { Lines, plain } from "./readers/lines.ts";
import { MetricLines } from "./readers/metric-lines.ts";
import { PatternMatches } from "./readers/pattern.ts";
import { Report } from "./readers/report.ts";
import type { EvalContext, Found, Reader } from "./types.ts";
import { Unreadable } from "./unreadable.ts";

/** Reads a number from a command's output, from a file that it writes, or from the clock. */
export function commandReader(spec: CommandSpec, context: EvalContext): Reader {
  const report = spec.file === undefined ? undefined : new Report(spec.file, context);
  const metrics = new MetricLines(spec.name);
  const matches = spec.pattern === undefined ? undefined : new PatternMatches(spec.pattern);
  const onLine = (line: string): void => {
    metrics.add(line);
    matches?.add(line);
  };
  const needle = matches ? "" : "METRIC";
  const streams = { stdout: new Lines(onLine, needle), stderr: new Lines(onLine, needle) };

  async function read(result: CommandResult): Promise<Found> {
    const whole = report ? report.read().join("\n") : result.stdout;
    if (report && !spec.json_path) streams.stdout.add(Buffer.from(whole));
    streams.stdout.end();
    streams.stderr.end();
    const extras = metrics.others();
    if (spec.wall_time) return { value: result.seconds, extras };
    if (matches) return { value: matches.result(spec.match), extras };
    if (!spec.json_path) return metrics.result(plain(whole));
    if (!report && result.truncated) {
      throw new Unreadable("too_large", 'printed more than 1 MiB of JSON. Have it write a "file" instead');
    }
    const { readJsonPath } = await import("./readers/json-path.ts");
    return { value: readJsonPath(plain(whole), spec.json_path), extras };
  }

  return report ? { reports: [report], read } : { onOutput: (chunk, stream) => streams[stream].add(chunk), read };
}
