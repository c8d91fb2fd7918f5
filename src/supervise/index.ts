export { Breaker } from "../breaker/breaker.ts";
export { aiSdk } from "./ai-sdk.ts";
export { allowTool, disallowTool, readAllowlist } from "./allowlist.ts";
export { modelJudge } from "./judge.ts";
export { answerQuestion, listQuestions } from "./questions.ts";
export { listBreakers } from "./records.ts";
export { Supervisor } from "./supervisor.ts";
