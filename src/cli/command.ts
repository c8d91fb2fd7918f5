import type { Command } from "commander";
import type { ConsentRequest } from "../plan/tickets.ts";

/** One use of a command, as parsed. */
export interface Invocation<Options = object> {
  args: string[];
  options: Options & { json?: boolean; yes?: boolean };
  cwd: string;
  /** The Claude Code session that the command runs in, if any. */
  claudeSession: string | undefined;
  /** What the user has just allowed, if the handler asked. */
  consented?: ConsentRequest;
}

/** What a command has to say: `json` with `--json`, else `text`. */
export interface Output {
  json: unknown;
  text: string;
  exitCode?: number;
}

export interface Handler<Options = object> {
  /** What the user must allow first, if anything. Changes nothing: the PreToolUse hook calls it too. */
  consent?(invocation: Invocation<Options>): Promise<ConsentRequest | undefined>;
  /** Undefined when the command has written its own output. */
  run(invocation: Invocation<Options>): Promise<Output | undefined>;
}

/** Gives a command `--json` and a handler that loads only when it is used. */
export type Bind = <Options>(command: Command, load: () => Promise<Handler<Options>>) => void;

/** Declares a group of commands. It imports nothing but types, so that start-up stays cheap. */
export type Register = (program: Command, bind: Bind) => void;
