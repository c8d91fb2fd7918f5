import Table from "cli-table3";
import { oneLine, plural } from "../../../base/format.ts";
import type { AgentLoop, ScanReport, Stop, Weakness } from "../../../scan/types.ts";

const STOPS: Record<Stop, string> = {
  check: "check",
  model: "model's word",
  monitor: "monitor",
  cap: "cap",
  none: "nothing",
};
const WEAKNESSES: Record<Weakness, string> = {
  boolean: "weak: pass or fail",
  "self-graded": "weak: a model grades",
  none: "weak: no check",
};

export function formatScan({ files, loops, skipped }: ScanReport): string {
  const table = new Table({
    head: ["Place", "Kind", "Stops on", "Verifier and error signal"],
    style: { head: [], border: [] },
  });
  table.push(...loops.map(rowOf));
  const weak = loops.filter((loop) => loop.weak_verifier).length;
  const counts = `: ${loops.filter((loop) => loop.cap).length} with a fixed cap, ${weak} with a weak verifier`;
  return [
    ...(loops.length > 0 ? [table.toString()] : []),
    ...skipped.map(({ path, reason }) => `Skipped ${oneLine(path, 300)}: ${reason}`),
    `${plural(loops.length, "agent loop")} in ${plural(files, "file")}${loops.length > 0 ? counts : ""}.`,
  ].join("\n");
}

function rowOf(loop: AgentLoop): string[] {
  const { cap, verifier, weak_verifier: weakness, nested_in: outer } = loop;
  const value = cap?.value == null || String(cap.value) === cap.expression ? "" : ` = ${cap.value}`;
  const cell = (limit: number, ...lines: (string | null | undefined | false)[]) =>
    lines.flatMap((line) => (line ? [oneLine(line, limit)] : [])).join("\n");
  return [
    cell(
      300,
      `${loop.path}:${loop.line}`,
      loop.function && `in ${loop.function}`,
      outer.length > 0 && `inside the loop at line ${outer.at(-1)}`,
    ),
    cell(30, loop.kind, loop.framework),
    cell(36, loop.stop.map((stop) => STOPS[stop]).join(", "), cap ? `${cap.expression}${value}` : "no cap"),
    cell(40, verifier?.name, weakness && WEAKNESSES[weakness], `signal: ${loop.signal ?? "none yet"}`),
  ];
}
