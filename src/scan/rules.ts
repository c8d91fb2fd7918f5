import { join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { DeeploopError } from "../base/errors.ts";
import { packageRoot } from "../base/package.ts";
import { regex } from "../evals/fields.ts";
import { parseDocument } from "../plan/document.ts";
import { MEBIBYTE, readText } from "../store/files.ts";

const LARGEST = MEBIBYTE / 8;
const BUILT_IN = ["frameworks.yaml", "words.yaml"].map((name) => join(packageRoot, "src/scan/rules", name));

// biome-ignore format: one short word each
const WORDS = [
  "model", "ask", "prompt", "accessory", "setting", "revise", "redo", "check", "probe", "make", "keep", "defer",
  "finding", "outcome", "measure", "rubric", "complaint", "reprompt", "tool", "person", "quiet", "round", "item",
  "limit", "backoff",
] as const;

export type Word = (typeof WORDS)[number];

// The patterns of a key are joined into one, in which two groups may not share a name.
const pattern = regex.refine((source) => !/\(\?<[^=!]/.test(source), "may have no named group: write (?:...)");
const patterns = z.array(pattern).default([]);
const wordList = z
  .string()
  .transform((list) => list.trim().split(/,\s+/))
  .pipe(z.array(pattern));
const anyOf = (list: string[], flags = ""): RegExp => new RegExp(list.join("|") || "(?!)", flags);
const wholeWords = pattern.transform((source) => new RegExp(`\\b(?:${source})\\b`));
const wholeName = pattern.transform((source) => new RegExp(`^(?:${source})$`));

const frameworkSchema = z.strictObject({
  name: z.string(),
  mentions: z
    .array(pattern)
    .min(1)
    .transform((list) => anyOf(list, "i")),
  calls: patterns.transform((list) => anyOf(list)),
  command: pattern
    .transform(
      (source) => new RegExp(`^(?:\\S*/|\\$)?(?:${source})(?:_?(?:code|cmd|command|cli|bin|args|path))*(?:\\s|$)`, "i"),
    )
    .optional(),
  agent: z.boolean().default(false),
  graph: z
    .strictObject({
      kind: z.string().default("graph-cycle"),
      create: wholeName,
      node: wholeName,
      edge: wholeName,
      branch: wholeName,
      jump: wholeName.optional(),
      cap: pattern.optional(),
    })
    .optional(),
  loop: z.strictObject({ call: wholeName, cap: wholeName.optional() }).optional(),
});

const rulesSchema = z.strictObject({
  version: z.literal(1),
  frameworks: z.array(frameworkSchema).default([]),
  words: z.strictObject(Object.fromEntries(WORDS.map((word) => [word, wordList.optional()]))).default({}),
  mentions: patterns,
  hints: patterns,
  runners: patterns,
  verifiers: z
    .array(z.strictObject({ command: wholeWords, name: wholeWords.optional(), signal: z.string() }))
    .default([]),
});

export type Framework = z.output<typeof frameworkSchema>;

export interface Rules {
  frameworks: Framework[];
  verifiers: { command: RegExp; name?: RegExp; signal: string }[];
  runners: RegExp;
  /** Matches the text of a file that may call a model. */
  mentions: RegExp;
  /** As `mentions`, but with no bearing on the files that import it. */
  hints: RegExp;
  /** Whether a name, or any text, holds a word of that class. */
  says: (word: Word, name: string) => boolean;
}

/** The built-in rules, with the user's own files taking precedence. */
export function loadRules(ownFiles: string[] = []): Rules {
  const documents = [...ownFiles, ...BUILT_IN].map(readRules);
  const frameworks = documents.flatMap((document) => document.frameworks);
  const words = new Map(
    WORDS.map((word) => {
      const list = anyOf(documents.flatMap((document) => document.words[word] ?? [])).source;
      return [word, new RegExp(`\\b(?:${list})\\b`)];
    }),
  );
  const mentions = [
    ...documents.flatMap((document) => document.mentions),
    ...frameworks.map((one) => one.mentions.source),
  ];
  const split = new Map<string, string>();
  return {
    frameworks,
    verifiers: documents.flatMap((document) => document.verifiers),
    runners: anyOf(documents.flatMap((document) => document.runners)),
    mentions: anyOf(mentions, "i"),
    hints: anyOf(
      documents.flatMap((document) => document.hints),
      "i",
    ),
    says(word, name) {
      const spaced = name.length > 400 && !/[^a-z\d ]/.test(name) ? name : (split.get(name) ?? wordsOf(name));
      if (name.length < 80) split.set(name, spaced);
      return words.get(word)?.test(spaced) ?? false;
    },
  };
}

/** `runUnitTests`, `run_unit_tests` and `RUN-UNIT-TESTS` are all "run unit tests". */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, "$1$2 ")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase();
}

function readRules(file: string): z.output<typeof rulesSchema> {
  const text = readText(file, LARGEST);
  let document: string;
  try {
    document = JSON.stringify(parse(text, { logLevel: "error" }));
  } catch (error) {
    throw new DeeploopError("bad_rules", `${file}: ${(error as Error).message}`);
  }
  return parseDocument(rulesSchema, document, file, "bad_rules");
}
