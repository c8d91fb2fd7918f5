import { oneLine } from "../base/format.ts";
import { clip, toText } from "../breaker/text.ts";
import type { Step } from "../breaker/types.ts";
import type { Excerpt } from "./types.ts";

const KEPT = 16;
const INPUT_LENGTH = 300;
const OUTPUT_LENGTH = 500;

export function excerptOf({ agent, role, tool, input, output }: Step, step: number): Excerpt {
  const short = (value: unknown, length: number): string => oneLine(clip(toText(value), length), length + 4);
  return {
    step,
    agent: role ?? agent,
    tool: oneLine(tool, 200),
    input: short(input, INPUT_LENGTH),
    output: short(output, OUTPUT_LENGTH),
  };
}

export function withExcerpt(recent: readonly Excerpt[], step: Step, index: number): Excerpt[] {
  return [...recent.slice(1 - KEPT), excerptOf(step, index)];
}
