import type { Step } from "./types.ts";

// What a call is for, read from the names that agent frameworks commonly give their tools and arguments.

const READS = /read|view|\bcat\b|get|list|\bls\b|search|grep|glob|find|fetch|open|show|query|look|todo|think|brows/i;
const POLLS = /poll|wait|sleep|status|monitor|(?:bash|task|job)_?output/i;
const HANDS_OFF = /^(?:task|agent)$|hand_?off|transfer_?to|delegate|subagent|send_?message|ask_?agent/i;
const WRITES = new RegExp(
  [
    /\b(?:sed|perl)\s[^|;\n]{0,20}-\w{0,3}i|(?<![\d&=>-])>>?\s{0,2}(?!\/dev\/null)[\w./~"'$-]{0,200}[./][a-z]/,
    /(?:^|[;&|(]\s{0,4}|sudo )(?:tee|patch|mv|cp|rm|mkdir|touch|chmod|ln|kill|edit|create|insert|apply_patch)\s/,
    /\b(?:install|uninstall|restart|migrate)\b|--(?:fix|write)\b|\.write(?:_text|lines|File\w{0,4})?\(/,
    /\bgit (?:apply|checkout|switch|commit|merge|rebase|reset|restore|revert|stash|cherry-pick|pull|bisect|add)\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);
const VIEWS = /(?:^|&&|;)\s{0,4}(?:cat|sed|head|tail|nl|less|awk|grep|rg|open)\s/;
const PATH = /[\w./-]{1,200}\.[a-z]\w{0,5}\b/gi;
const UNIT_SECONDS: Record<string, number> = { m: 60, h: 3600 };

export interface Intent {
  /** Whether the call may alter what later calls see. An unknown tool gets the benefit of the doubt. */
  writes: boolean;
  polls: boolean;
  /** Seconds that the call deliberately waits. */
  wait: number;
  /** The agent that the call hands work to. */
  recipient?: string;
  /** The file that it is about, or "". */
  file: string;
  edit?: { from: string; to: string };
  /** Whether it is one of deeploop's own experiments, whose discard puts the files back. */
  experiment: boolean;
}

export function intentOf({ tool, input }: Step, text: string): Intent {
  const entries = typeof input === "object" && input !== null ? Object.entries(input) : [];
  const field = (name: RegExp): string | undefined => {
    const found = entries.find(([key]) => name.test(key))?.[1];
    return typeof found === "string" || typeof found === "number" ? String(found) : undefined;
  };
  const polls = POLLS.test(tool);
  const shell = /bash|shell|terminal|exec|command|^sh$|^run$/i.test(tool) && !polls;
  const command = shell ? text.replace(/^(?:command|cmd): /gm, "") : "";
  const [from, to] = [field(/^(?:old|search|find|before)/i), field(/^(?:new|replace(?:ment)?$|after)/i)];
  const slept = /\bsleep[ (](\d{1,9}(?:\.\d{1,9})?)([mh]?)/.exec(command);
  const paused = /sleep|wait/i.test(tool) ? Number(/\d{1,9}(?:\.\d{1,9})?/.exec(text)?.[0] ?? 0) : 0;
  const writes = shell ? WRITES.test(command) : !polls && !READS.test(`${tool} ${field(/^command$/) ?? ""}`);
  // A script that is run is not what its output is about.
  const named = !shell || writes || VIEWS.test(command) ? text.slice(0, 400).match(PATH)?.at(-1) : undefined;
  return {
    writes,
    polls: polls || slept !== null,
    wait: slept ? Number(slept[1]) * (UNIT_SECONDS[String(slept[2])] ?? 1) : paused,
    recipient: HANDS_OFF.test(tool) ? (field(/agent|^to$|recipient|coworker|target/i) ?? tool) : undefined,
    file: field(/path$|^file(?:_?name)?$/i) ?? named ?? "",
    edit: from !== undefined && to !== undefined ? { from, to } : undefined,
    experiment: /\bdeeploop["']? try\b/.test(command),
  };
}
