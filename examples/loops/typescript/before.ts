import { checkStyle, type Model } from "./style.ts";

const MAX_ATTEMPTS = 10;

export async function announce(llm: Model, topic: string): Promise<string> {
  let prompt = `Announce ${topic}.`;
  let draft = "";
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    draft = await llm(prompt);
    const issues = checkStyle(draft);
    if (issues.length === 0) break;
    prompt = `Revise this:\n${draft}\n${issues.join("\n")}`;
  }
  return draft;
}
