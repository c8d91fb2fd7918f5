import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { createMonitor } from "deeploop/monitor";
import { checkStyle } from "../typescript/style.ts";

const MAX_ATTEMPTS = 10;

const State = Annotation.Root({
  topic: Annotation,
  draft: Annotation,
  issues: Annotation,
  attempts: Annotation,
  counts: Annotation,
  best: Annotation,
  stop: Annotation,
});

export function buildGraph(llm) {
  const write = async ({ topic, draft, issues, attempts = 0 }) => ({
    draft: await llm(draft ? `Revise this:\n${draft}\n${issues.join("\n")}` : `Announce ${topic}.`),
    attempts: attempts + 1,
  });
  // The state holds plain numbers and the monitor is rebuilt from them, so checkpoints and concurrent runs are safe.
  const review = ({ draft, counts: earlier = [], best }) => {
    const issues = checkStyle(draft);
    const counts = [...earlier, issues.length];
    const monitor = createMonitor();
    const reading = counts.map((count) => monitor.observe(count)).at(-1);
    return { issues, counts, stop: reading.stop, best: reading.best.step === reading.step ? { draft, issues } : best };
  };
  const route = ({ stop, attempts }) => (stop || attempts >= MAX_ATTEMPTS ? "finish" : "write");

  return new StateGraph(State)
    .addNode("write", write)
    .addNode("review", review)
    .addNode("finish", ({ best }) => best)
    .addEdge(START, "write")
    .addEdge("write", "review")
    .addConditionalEdges("review", route)
    .addEdge("finish", END)
    .compile();
}
