import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { checkStyle } from "../typescript/style.ts";

const MAX_ATTEMPTS = 10;

const State = Annotation.Root({ topic: Annotation, draft: Annotation, issues: Annotation, attempts: Annotation });

export function buildGraph(llm) {
  const write = async ({ topic, draft, issues, attempts = 0 }) => ({
    draft: await llm(draft ? `Revise this:\n${draft}\n${issues.join("\n")}` : `Announce ${topic}.`),
    attempts: attempts + 1,
  });
  const review = ({ draft }) => ({ issues: checkStyle(draft) });
  const route = ({ issues, attempts }) => (issues.length === 0 || attempts >= MAX_ATTEMPTS ? END : "write");

  return new StateGraph(State)
    .addNode("write", write)
    .addNode("review", review)
    .addEdge(START, "write")
    .addEdge("write", "review")
    .addConditionalEdges("review", route)
    .compile();
}
