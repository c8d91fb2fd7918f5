import { type Context, Hono } from "hono";
import * as z from "zod";
import { DeeploopError } from "../base/errors.ts";
import type { Repository } from "../git/repository.ts";
import { pauseRun } from "../loop/control.ts";
import { describeOutcome } from "../loop/describe.ts";
import type { Job } from "../loop/job.ts";
import { previewMerge } from "../loop/merge-preview.ts";
import { steer } from "../loop/notes.ts";
import { holderOf, perform, unwrap } from "../loop/perform.ts";
import { resumeRun } from "../loop/resume.ts";
import { assertState } from "../loop/select.ts";
import { statusOf } from "../loop/status.ts";
import { answerCheckpoint } from "../loop/votes/answer.ts";
import { CHOICES } from "../store/checkpoint.ts";
import type { Run } from "../store/run.ts";
import { allowTool, disallowTool } from "../supervise/allowlist.ts";
import { answerQuestion } from "../supervise/questions.ts";
import { ACTIONS } from "../supervise/types.ts";
import type { Env } from "./gate.ts";
import { runNamed } from "./runs.ts";
import { UNTRUSTED } from "./views/phrases.ts";

const reply = z.object({ id: z.string(), choice: z.enum(CHOICES), note: z.string().trim().max(2000).optional() });
const allowance = z.object({ tool: z.string().trim(), project: z.string().startsWith("/", "must be a full path") });

/** What the page's forms do. Each answers with a `message` for the user. */
export function actionRoutes(repository: Repository | undefined): Hono<Env> {
  const app = new Hono<Env>();
  const on = (path: string, act: (context: Context<Env>) => Promise<string>): void => {
    app.post(path, async (context) => context.json({ message: await act(context) }));
  };
  const onRun = (name: string, act: (run: Run, context: Context<Env>) => Promise<string>): void =>
    on(`/runs/:tag/${name}`, (context) => act(runNamed(repository, context.req.param("tag") ?? ""), context));

  onRun("pause", async (run) => {
    assertState(pauseRun(run), "running", "paused");
    return "Paused. An experiment under way is still recorded.";
  });
  onRun("resume", resume);
  onRun("steer", async (run, context) => {
    steer(run, (await fieldsOf(context, z.object({ text: z.string() }))).text);
    return "Every brief will carry that from now on.";
  });
  onRun("finish", async (run) => {
    await carryOut(run, { kind: "finish" });
    return "Finished, with a fresh measurement.";
  });
  onRun("merge", async (run, context) => {
    assertUser(context);
    const { commit, squash } = await fieldsOf(context, z.object({ commit: z.string(), squash: z.stringbool() }));
    const { anchor } = await previewMerge(run, squash);
    if (commit !== anchor) {
      throw new DeeploopError("no_consent", "The run has changed since you were shown it. Review the merge again.");
    }
    return carryOut(run, { kind: "merge", anchor, squash });
  });

  onRun("answer", async (run, context) => {
    assertUser(context);
    const { id, choice, note } = await fieldsOf(context, reply);
    answerCheckpoint(run, id, { choice, note: note || undefined });
    return holderOf(run) ? "Answered." : `Answered. ${howToDrive(run)}`;
  });

  on("/questions/:id", async (context) => {
    assertUser(context);
    const { action, text } = await fieldsOf(
      context,
      z.object({ action: z.enum(ACTIONS), text: z.string().optional() }),
    );
    const { name } = answerQuestion(context.req.param("id") ?? "", { action, ...(action === "prompt" && { text }) });
    return `Answered ${name}: ${action}.`;
  });
  on("/allowlist/add", async (context) => {
    assertUser(context);
    allowTool(await fieldsOf(context, allowance));
    return "That tool may now repeat freely there.";
  });
  on("/allowlist/remove", async (context) => {
    disallowTool(await fieldsOf(context, allowance));
    return "That tool is watched again.";
  });
  return app;
}

async function resume(run: Run): Promise<string> {
  const holder = holderOf(run);
  if (holder?.job.kind === "drive") {
    throw new DeeploopError("busy", "`deeploop run` has not let go of this run yet. Resume when it has stopped.");
  }
  resumeRun(run);
  if (!holder) await carryOut(run, { kind: "recover" });
  const status = statusOf(run);
  if (status.state !== "running") return `It is ${status.state} again. ${status.reason}`;
  return `Resumed. ${howToDrive(run)}`;
}

/** The dashboard cannot wake a model that has stopped. */
function howToDrive(run: Run): string {
  const { resume_command } = statusOf(run);
  return resume_command
    ? `If Claude has stopped, tell it to go on. Its session: ${resume_command}`
    : `To put a model to work on it: deeploop run --tag ${run.tag}`;
}

/** Waits for as long as the job takes. If the page goes away meanwhile, the runner carries on. */
async function carryOut(run: Run, job: Job): Promise<string> {
  const outcome = await perform(run, job);
  if (outcome) unwrap(outcome);
  return outcome ? describeOutcome(outcome) : "It is still being measured.";
}

/** For what needs consent on the command line. The model has seen any link that was printed inside Claude Code. */
function assertUser(context: Context<Env>): void {
  if (!context.var.trusted) throw new DeeploopError("no_consent", UNTRUSTED);
}

async function fieldsOf<Schema extends z.ZodType>(context: Context<Env>, schema: Schema): Promise<z.output<Schema>> {
  const { data, error } = schema.safeParse(await context.req.parseBody());
  if (!error) return data;
  throw new DeeploopError("usage", error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("\n"));
}
