import { createMonitor } from "deeploop/monitor";
import { checkStyle, type Model } from "./style.ts";

const MAX_ATTEMPTS = 10;

export async function announce(llm: Model, topic: string): Promise<string> {
  const monitor = createMonitor<string>();
  let prompt = `Announce ${topic}.`;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const draft = await llm(prompt);
    const issues = checkStyle(draft);
    if (monitor.observe(issues.length, draft).stop) break;
    prompt = `Revise this:\n${draft}\n${issues.join("\n")}`;
  }
  return monitor.best().attempt;
}
