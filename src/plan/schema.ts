import { posix } from "node:path";
import * as z from "zod";
import { duration } from "../base/duration.ts";
import { guardSchema, metricSchema } from "../evals/schema.ts";

const command = z.string().trim().min(1, "is empty");

/** A path or glob from the root of the checkout, which it may not leave. */
const path = z
  .string()
  .trim()
  .min(1, "is empty")
  .max(1000)
  .transform((written) => posix.normalize(written).replace(/(?<=.)\/$/, ""))
  .refine((normal) => !/^(\/|\.\.(\/|$)|\.(git|deeploop)(\/|$))/i.test(normal), {
    error: "must be a path inside the repository, written from its root",
  })
  .refine((normal) => !normal.startsWith("!"), { error: 'cannot begin with "!"; list exceptions in "protect"' });

const paths = z.array(path).max(1000);

export const planSchema = z.strictObject({
  goal: z.string().trim().min(1, "is empty").max(10_000),
  scope: paths.min(1, "must name at least one path or glob"),
  protect: paths.default([]),
  add: paths.default([]),
  bring: paths.default([]),
  cache: paths.default([]),
  setup: command.optional(),
  build: command.optional(),
  timeout: duration.prefault("30m"),
  metric: metricSchema,
  guards: z
    .array(guardSchema)
    .max(100)
    .refine((guards) => new Set(guards.map(({ name }) => name)).size === guards.length, "two guards share a name")
    .default([]),
  holdout: command.optional(),
  profile: command.optional(),
  notify: command.optional(),
  allow: z.array(command).max(100).default([]),
  convergence: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["thorough", "balanced", "thrifty", "off"]))
    .default("balanced"),
  limits: z
    .strictObject({
      experiments: z.int().positive().default(200),
      time: duration.prefault("8h"),
      tokens: z.int().positive().optional(),
      dollars: z.number().positive().optional(),
    })
    .prefault({}),
});

export type Plan = z.output<typeof planSchema>;
export type Limits = Plan["limits"];
