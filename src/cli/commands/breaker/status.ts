import { oneLine, plural } from "../../../base/format.ts";
import { describeAnswers, describeIncident, describeQuestion } from "../../../supervise/describe.ts";
import { listQuestions } from "../../../supervise/questions.ts";
import { listBreakers } from "../../../supervise/records.ts";
import type { BreakerRecord } from "../../../supervise/types.ts";
import type { Output } from "../../command.ts";

const SHOWN_BREAKERS = 10;
const SHOWN_INCIDENTS = 3;

function describeBreaker({ id, name, mode, alarms, incidents, stopped }: BreakerRecord): string {
  const heading = `${oneLine(name, 80)} (${id}): ${mode}, ${plural(alarms, "alarm")}${stopped ? ", stopped" : ""}`;
  return [heading, ...incidents.slice(-SHOWN_INCIDENTS).map((one) => describeIncident(one).replace(/^/gm, "  "))].join(
    "\n",
  );
}

export async function run(): Promise<Output> {
  const [questions, breakers] = [listQuestions(), listBreakers()];
  const parts = [
    ...questions.map((question) => `${describeQuestion(question)}\n${describeAnswers(question)}`),
    ...breakers.slice(0, SHOWN_BREAKERS).map(describeBreaker),
    ...(breakers.length > SHOWN_BREAKERS ? [`--json lists all ${breakers.length}.`] : []),
  ];
  const text = parts.join("\n\n") || "No breaker has run. Try `deeploop breaker demo`.";
  return { json: { questions, breakers }, text };
}
